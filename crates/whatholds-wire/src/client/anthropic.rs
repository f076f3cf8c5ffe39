//! Anthropic's messages.

use serde_json::{Map, Value, json};
use whatholds_guard::Tool;
use whatholds_record::Ending;

use super::finish::Finish;
use super::prompt::{ChatMessage, Prompt, ProposedCall, Reply};
use super::response::{
    Kept, Response, UNKNOWN_BLOCK, object_schema, proposed_call, without_reasoning,
};
use super::tool_names::name_to_send;

pub const VERSION: &str = "2026-10-21";
pub const INPUT_COUNTS: [&str; 3] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
/// The API refuses a turn or a text with nothing in it, which is what a layer may leave of a message.
const NOTHING: &str = "(empty)";
const KNOWN_BLOCKS: [&str; 4] = ["text", "tool_use", "thinking", "redacted_thinking"];

pub fn write(prompt: &Prompt) -> Map<String, Value> {
    // All the results of one reply must share a turn.
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, blocks) in prompt.messages.iter().map(|message| turn(message, prompt)) {
        match turns.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => turns.push((role, blocks)),
        }
    }
    let messages =
        turns.into_iter().map(|(role, content)| json!({ "role": role, "content": content }));
    let mut body = Map::from_iter([("messages".to_owned(), messages.collect())]);
    body.extend(
        (!prompt.system.trim().is_empty()).then(|| ("system".to_owned(), json!(&*prompt.system))),
    );
    body
}

pub fn tool(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": object_schema(tool) })
}

fn turn(message: &ChatMessage, prompt: &Prompt) -> (&'static str, Vec<Value>) {
    let something = |text: &str| json!(if text.trim().is_empty() { NOTHING } else { text });
    match message {
        ChatMessage::User(text) => {
            ("user", vec![json!({ "type": "text", "text": something(text) })])
        }
        ChatMessage::Assistant(reply) => ("assistant", assistant(reply, prompt)),
        ChatMessage::Result { call_id, text, is_error } => {
            let result = json!({ "type": "tool_result", "tool_use_id": call_id, "content": something(text), "is_error": is_error });
            ("user", vec![result])
        }
    }
}

/// The blocks as they came and in their order, but with the calls as the agent loop left them.
fn assistant(reply: &Reply, prompt: &Prompt) -> Vec<Value> {
    let tool_use = |call: &ProposedCall| {
        let input: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
        json!({ "type": "tool_use", "id": call.id, "name": name_to_send(call, prompt), "input": input })
    };
    let mut calls = reply.calls.iter();
    let sent_back = |block: Value| match block["type"].as_str() {
        Some("tool_use") => calls.next().map(tool_use),
        Some("text") => {
            let text = block["text"].as_str().filter(|text| !text.trim().is_empty())?;
            Some(json!({ "type": "text", "text": text }))
        }
        Some(_) => Some(block),
        None => None,
    };
    Kept::of(reply).blocks.into_iter().filter_map(sent_back).collect()
}

pub fn read(body: &Value) -> Result<Response, String> {
    let blocks = body["content"]
        .as_array()
        .ok_or("it has no `content` list; check `kind` and `base_url`")?;
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
    let text: String = of_type("text").filter_map(|block| block["text"].as_str()).collect();
    let calls: Vec<_> =
        of_type("tool_use").map(|block| proposed_call(&block["name"], &block["input"])).collect();
    let (cut_short, doubt) = match body["stop_reason"].as_str() {
        Some("refusal") => (Some(Ending::Refused), None),
        Some("pause_turn") => (None, None),
        Some("schema_enforcement_failed") => {
            return Err("the output did not match its schema".to_owned());
        }
        _ => Finish::of(&body["stop_reason"], !calls.is_empty()).endings()?,
    };
    let has_unknown =
        blocks.iter().any(|block| !KNOWN_BLOCKS.iter().any(|kind| block["type"] == *kind));
    Ok(Response {
        text: without_reasoning(&text).to_owned(),
        paused: body["stop_reason"] == "pause_turn" && calls.is_empty(),
        calls,
        cut_short,
        doubt,
        warnings: Vec::from_iter(has_unknown.then(|| UNKNOWN_BLOCK.to_owned())),
        kept: Kept { blocks: blocks.clone(), ..Kept::default() },
        ..Response::default()
    })
}
