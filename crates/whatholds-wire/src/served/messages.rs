//! A reply in Anthropic's Messages API.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::request::Request;
use super::turn::{Body, Turn, halves};

#[derive(Serialize)]
struct Message<'a> {
    #[serde(flatten)]
    envelope: Value,
    content: Vec<Block<'a>>,
}

/// `input` is raw, so that a repeated key survives.
#[derive(Serialize)]
struct Block<'a> {
    #[serde(flatten)]
    keys: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a RawValue>,
}

pub(super) fn reply(request: &Request, turn: &Turn, id: &str) -> Body {
    let stop = if turn.calls.is_empty() { "end_turn" } else { "tool_use" };
    let envelope = |stop: Option<&str>| {
        json!({
            "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": request.model, "stop_reason": stop,
            "stop_sequence": null, "usage": { "input_tokens": request.text.len() / 4, "output_tokens": 1 },
        })
    };
    let tool_use = |place, name: &str| json!({ "type": "tool_use", "id": format!("toolu_{}", Turn::call_id(id, place)), "name": name });
    let text = Some(&turn.text).filter(|text| turn.calls.is_empty() || !text.is_empty());
    let calls = turn.calls.iter().enumerate();
    if !request.streams {
        let said =
            text.map(|text| Block { keys: json!({ "type": "text", "text": text }), input: None });
        let calls = calls.map(|(place, (name, arguments))| Block {
            keys: tool_use(place, name),
            input: serde_json::from_str(arguments).ok(),
        });
        return Body::json(&Message {
            envelope: envelope(Some(stop)),
            content: said.into_iter().chain(calls).collect(),
        });
    }
    let mut blocks: Vec<(Value, Vec<Value>)> = Vec::new();
    let chunks =
        turn.chunks().into_iter().map(|chunk| json!({ "type": "text_delta", "text": chunk }));
    blocks.extend(text.map(|_| (json!({ "type": "text", "text": "" }), chunks.collect())));
    for (place, (name, arguments)) in calls {
        let mut block = tool_use(place, name);
        block["input"] = json!({});
        let pieces = halves(arguments)
            .into_iter()
            .map(|piece| json!({ "type": "input_json_delta", "partial_json": piece }));
        blocks.push((block, pieces.collect()));
    }
    let mut begun = envelope(None);
    begun["content"] = json!([]);
    let mut events = vec![json!({ "type": "message_start", "message": begun })];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
        events.extend(
            deltas.into_iter().map(
                |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            ),
        );
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let delta = json!({ "stop_reason": stop, "stop_sequence": null });
    events
        .push(json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": 1 } }));
    events.push(json!({ "type": "message_stop" }));
    Body::events(&events, "")
}
