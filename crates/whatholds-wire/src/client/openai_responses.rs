//! OpenAI's Responses API. Nothing is stored at the provider, so each request holds the whole conversation.

use serde_json::{Map, Value, json};
use whatholds_guard::Tool;
use whatholds_record::Ending;

use super::call_ids::CallIds;
use super::finish::Finish;
use super::prompt::{ChatMessage, Prompt, Reply};
use super::response::{
    Kept, Response, UNKNOWN_BLOCK, object_schema, proposed_call, without_reasoning,
};
use super::tool_names::name_to_send;

const KNOWN_ITEMS: [&str; 3] = ["message", "function_call", "reasoning"];

pub fn write(prompt: &Prompt) -> Map<String, Value> {
    let (mut input, mut ids) = (Vec::new(), CallIds::default());
    for message in &prompt.messages {
        match message {
            ChatMessage::User(text) => input.push(json!({ "role": "user", "content": &**text })),
            ChatMessage::Assistant(reply) => input.extend(assistant(reply, prompt, &mut ids)),
            ChatMessage::Result { call_id, text, .. } => input.push(
                json!({ "type": "function_call_output", "call_id": ids.sent_as(call_id), "output": &**text }),
            ),
        }
    }
    let mut body = Map::from_iter([("input".to_owned(), input.into())]);
    body.extend(
        (!prompt.system.is_empty()).then(|| ("instructions".to_owned(), json!(&*prompt.system))),
    );
    body
}

/// Not strict, since a strict tool must require every argument and few schemas do.
pub fn tool(tool: &Tool) -> Value {
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": object_schema(tool), "strict": false })
}

/// The items as they came and in their order, but with the calls as the agent loop left them.
fn assistant(reply: &Reply, prompt: &Prompt, ids: &mut CallIds) -> Vec<Value> {
    let mut items = Kept::of(reply).blocks;
    // The provider kept nothing, so it cannot look up reasoning by its id, nor take the ids that depend on it.
    if items.iter().any(is_only_a_reference) {
        items.retain(|item| !is_only_a_reference(item));
        for item in items.iter_mut().filter_map(Value::as_object_mut) {
            item.remove("id");
        }
    }
    let calls = items.iter_mut().filter(|item| item["type"] == "function_call");
    for (item, call) in calls.zip(&reply.calls) {
        item["call_id"] = ids.adopt(call, &item["call_id"]);
        item["name"] = name_to_send(call, prompt).into();
        item["arguments"] = json!(&*call.arguments);
    }
    items
}

fn is_only_a_reference(item: &Value) -> bool {
    item["type"] == "reasoning"
        && item["encrypted_content"].is_null()
        && item["content"].as_array().is_none_or(Vec::is_empty)
}

pub fn read(body: &Value) -> Result<Response, String> {
    let items =
        body["output"].as_array().ok_or("it has no `output` list; check `kind` and `base_url`")?;
    let of_type = |kind: &'static str| items.iter().filter(move |item| item["type"] == kind);
    let said = |kind: &str, key: &str| {
        let in_message = |message: &Value| -> String {
            let parts = message["content"].as_array().into_iter().flatten();
            parts
                .filter(|part| part["type"] == kind)
                .filter_map(|part| part[key].as_str())
                .collect()
        };
        let texts = of_type("message").map(in_message).filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join("\n")
    };
    let calls: Vec<_> = of_type("function_call")
        .map(|item| proposed_call(&item["name"], &item["arguments"]))
        .collect();
    let refusal = said("refusal", "refusal");
    let (cut_short, doubt) = finish(body, items, !calls.is_empty()).endings()?;
    let has_unknown =
        items.iter().any(|item| !KNOWN_ITEMS.iter().any(|kind| item["type"] == *kind));
    Ok(Response {
        text: without_reasoning(&said("output_text", "text")).to_owned() + &refusal,
        cut_short: cut_short
            .or((!refusal.is_empty() && calls.is_empty()).then_some(Ending::Refused)),
        doubt,
        calls,
        warnings: Vec::from_iter(has_unknown.then(|| UNKNOWN_BLOCK.to_owned())),
        kept: Kept { blocks: items.clone(), ..Kept::default() },
        ..Response::default()
    })
}

fn finish(body: &Value, items: &[Value], has_calls: bool) -> Finish {
    let reason = Some(&body["incomplete_details"]["reason"]).filter(|reason| !reason.is_null());
    let stated = match (reason, reason.map(|reason| Finish::of(reason, false))) {
        (Some(reason), Some(Finish::Whole)) => Finish::unknown(reason),
        (_, Some(finish)) => finish,
        (_, None) => Finish::of(&body["status"], false),
    };
    let left_open = items.iter().filter_map(|item| {
        let kind = item["type"].as_str().unwrap_or_default();
        // A hosted tool's call has run, and has no `call_id` for us to answer.
        let awaits_us =
            item["call_id"].is_string() && kind.ends_with("_call") && kind != "function_call";
        if awaits_us || kind.ends_with("_approval_request") {
            Some(&item["type"])
        } else {
            Some(&item["status"]).filter(|status| !status.is_null() && **status != "completed")
        }
    });
    // Commentary announces what the model is about to do, so a turn that ends on it has lost the rest.
    let last_message = items.iter().rfind(|item| item["type"] == "message");
    let no_answer = (last_message.map(|message| &message["phase"]))
        .filter(|phase| **phase == "commentary" && !has_calls);
    left_open.chain(no_answer).map(Finish::unknown).fold(stated, Finish::max)
}
