//! OpenAI's chat completions, read loosely enough for the many servers that imitate them.

use serde_json::{Map, Value, json};
use whatholds_record::Ending;

use super::call_ids::CallIds;
use super::finish::Finish;
use super::prompt::{ChatMessage, Prompt, ProposedCall, Reply};
use super::response::{Kept, Response, proposed_call, without_reasoning};
use super::tool_names::name_to_send;

const MESSAGE_KEYS: [&str; 4] = ["role", "content", "tool_calls", "function_call"];
const CALL_KEYS: [&str; 4] = ["id", "type", "function", "index"];

pub fn write(prompt: &Prompt) -> Map<String, Value> {
    write_turns(prompt, |reply| Kept::of(reply).message)
}

/// With only the text and the calls of each earlier reply.
pub fn write_without_state(prompt: &Prompt) -> Map<String, Value> {
    write_turns(prompt, |_| None)
}

fn write_turns(
    prompt: &Prompt,
    as_it_came: impl Fn(&Reply) -> Option<Map<String, Value>>,
) -> Map<String, Value> {
    let system = (!prompt.system.is_empty())
        .then(|| json!({ "role": "system", "content": &*prompt.system }));
    let mut ids = CallIds::default();
    let turns = prompt.messages.iter().map(|message| match message {
        ChatMessage::User(text) => json!({ "role": "user", "content": &**text }),
        ChatMessage::Assistant(reply) => {
            assistant(reply, as_it_came(reply).unwrap_or_default(), prompt, &mut ids)
        }
        ChatMessage::Result { call_id, text, .. } => {
            json!({ "role": "tool", "tool_call_id": ids.sent_as(call_id), "content": &**text })
        }
    });
    Map::from_iter([("messages".to_owned(), system.into_iter().chain(turns).collect())])
}

/// Lays the calls, as the agent loop left them, over whatever is kept of the provider's message.
fn assistant(
    reply: &Reply,
    mut message: Map<String, Value>,
    prompt: &Prompt,
    ids: &mut CallIds,
) -> Value {
    let given_calls = message.remove("tool_calls").unwrap_or_default();
    let call = |(index, call): (usize, &ProposedCall)| {
        let given = &given_calls[index];
        let mut sent = Value::Object(given.as_object().cloned().unwrap_or_default());
        sent["id"] = ids.adopt(call, &given["id"]);
        sent["type"] = "function".into();
        sent["function"] =
            json!({ "name": name_to_send(call, prompt), "arguments": &*call.arguments });
        sent
    };
    let text = Some(&*reply.text).filter(|text| !text.is_empty() || reply.calls.is_empty());
    message.remove("function_call");
    message.insert("role".to_owned(), "assistant".into());
    message.entry("content").or_insert_with(|| json!(text));
    if !reply.calls.is_empty() {
        message.insert("tool_calls".to_owned(), reply.calls.iter().enumerate().map(call).collect());
    }
    message.into()
}

pub fn read(body: &Value) -> Result<Response, String> {
    let choice = &body["choices"][0];
    let message = &choice["message"];
    let calls = calls(message)?;
    let finish_of = |word| Finish::of(word, !calls.is_empty());
    // A gateway may call a reply whole although the provider behind it did not.
    let native = Some(&choice["native_finish_reason"]).filter(|word| !word.is_null());
    let finish =
        native.into_iter().map(finish_of).fold(finish_of(&choice["finish_reason"]), Finish::max);
    if !message.is_object() && (finish == Finish::Whole || choice["finish_reason"].is_null()) {
        return Err("it has no `choices[0].message`; check `kind` and `base_url`".to_owned());
    }
    let (cut_short, doubt) = finish.endings()?;
    let refusal =
        parts(&message["content"], "refusal") + message["refusal"].as_str().unwrap_or_default();
    let content = message["content"]
        .as_str()
        .map_or_else(|| parts(&message["content"], "text"), str::to_owned);
    let text = without_reasoning(&content).to_owned();
    let has_state = message["content"].is_array() || text != content || has_own_keys(message);
    Ok(Response {
        text: text + &refusal,
        cut_short: cut_short
            .or((!refusal.is_empty() && calls.is_empty()).then_some(Ending::Refused)),
        doubt,
        calls,
        kept: Kept {
            message: message.as_object().filter(|_| has_state).cloned(),
            ..Kept::default()
        },
        ..Response::default()
    })
}

/// Whether the provider added something of its own, such as `reasoning_content` or a call's `extra_content`.
fn has_own_keys(message: &Value) -> bool {
    let adds_to = |known: &[&str], object: &Value| {
        object.as_object().into_iter().flatten().any(|(key, value)| {
            let is_blank = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
            !is_blank && !known.contains(&key.as_str())
        })
    };
    let mut calls = message["tool_calls"].as_array().into_iter().flatten();
    adds_to(&MESSAGE_KEYS, message) || calls.any(|call| adds_to(&CALL_KEYS, call))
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
