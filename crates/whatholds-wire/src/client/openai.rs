//! OpenAI's chat completions, read loosely enough for the many servers that imitate them.

use super::prompt::{ChatMessage, Prompt, ProposedCall, Reply};
use serde_json::{Map, Value, json};
use whatholds_record::Ending;

use super::response::{
    Kept, Response, name_to_send, proposed_call, token_count, without_reasoning,
};

pub fn write(prompt: &Prompt) -> Map<String, Value> {
    let system = (!prompt.system.is_empty())
        .then(|| json!({ "role": "system", "content": &*prompt.system }));
    let turns = prompt.messages.iter().map(|message| match message {
        ChatMessage::User(text) => json!({ "role": "user", "content": &**text }),
        ChatMessage::Assistant(reply) => assistant(reply, prompt),
        ChatMessage::Result { call_id, text, .. } => {
            json!({ "role": "tool", "tool_call_id": call_id, "content": &**text })
        }
    });
    Map::from_iter([("messages".to_owned(), system.into_iter().chain(turns).collect())])
}

fn assistant(reply: &Reply, prompt: &Prompt) -> Value {
    let call = |call: &ProposedCall| {
        let function = json!({ "name": name_to_send(call, prompt), "arguments": &*call.arguments });
        json!({ "id": call.id, "type": "function", "function": function })
    };
    if reply.calls.is_empty() {
        return json!({ "role": "assistant", "content": &*reply.text });
    }
    let content = Some(&*reply.text).filter(|text| !text.is_empty());
    json!({ "role": "assistant", "content": content, "tool_calls": reply.calls.iter().map(call).collect::<Value>() })
}

pub fn read(body: &Value) -> Result<Response, String> {
    let choice = &body["choices"][0];
    let message = &choice["message"];
    let finished = |reasons: &[&str]| {
        (["finish_reason", "native_finish_reason"].into_iter())
            .any(|key| choice[key].as_str().is_some_and(|reason| reasons.contains(&reason)))
    };
    if finished(&["error", "abort"]) {
        return Err("the provider gave up part of the way through".to_owned());
    }
    if !message.is_object() && !finished(&["content_filter"]) {
        return Err("it has no `choices[0].message`; check `kind` and `base_url`".to_owned());
    }
    let refusal =
        parts(&message["content"], "refusal") + message["refusal"].as_str().unwrap_or_default();
    let calls = calls(message)?;
    let cut_short = if finished(&["content_filter"]) {
        Some(Ending::Filtered)
    } else if finished(&["length", "max_tokens", "model_length"]) {
        Some(Ending::Truncated)
    } else {
        (!refusal.is_empty() && calls.is_empty()).then_some(Ending::Refused)
    };
    let content = message["content"]
        .as_str()
        .map_or_else(|| parts(&message["content"], "text"), str::to_owned);
    Ok(Response {
        text: without_reasoning(&content).to_owned() + &refusal,
        calls,
        cut_short,
        output_tokens: token_count(&body["usage"]["completion_tokens"]),
        kept: Kept {
            input_tokens: token_count(&body["usage"]["prompt_tokens"]),
            blocks: Vec::new(),
        },
        ..Response::default()
    })
}

/// The parts of one type, when the content is a list.
fn parts(content: &Value, kind: &str) -> String {
    let of_kind = content.as_array().into_iter().flatten().filter(|part| part["type"] == kind);
    of_kind.filter_map(|part| part[kind].as_str()).collect()
}

/// The list decides whether there are calls, since `finish_reason` often disagrees with it.
fn calls(message: &Value) -> Result<Vec<ProposedCall>, String> {
    let call = |function: &Value| proposed_call(&function["name"], &function["arguments"]);
    match &message["tool_calls"] {
        Value::Array(calls) if !calls.is_empty() => {
            Ok(calls.iter().map(|item| call(&item["function"])).collect())
        }
        Value::Array(_) | Value::Null => Ok(Some(&message["function_call"])
            .filter(|older| older["name"].is_string())
            .map(call)
            .into_iter()
            .collect()),
        _ => Err("its `tool_calls` is not a list".to_owned()),
    }
}
