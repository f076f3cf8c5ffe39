//! A reply in OpenAI's chat completions.

use serde_json::{Value, json};

use super::request::Request;
use super::turn::{Body, Turn, halves};

pub(super) fn reply(request: &Request, turn: &Turn, id: &str) -> Body {
    let finish = if turn.calls.is_empty() { "stop" } else { "tool_calls" };
    let usage = json!({ "prompt_tokens": request.text.len() / 4, "completion_tokens": 1, "total_tokens": request.text.len() / 4 + 1 });
    let envelope = |object: &str, choice: Value, usage: &Value| json!({ "id": format!("chatcmpl_{id}"), "object": object, "created": 1, "model": request.model, "choices": [choice], "usage": usage });
    let call = |place: usize, name: &str, arguments: &str| json!({ "id": format!("call_{}", Turn::call_id(id, place)), "type": "function", "function": { "name": name, "arguments": arguments } });
    let calls = turn.calls.iter().enumerate();
    if !request.streams {
        let mut message = json!({ "role": "assistant", "content": turn.text, "refusal": null });
        if !turn.calls.is_empty() {
            message["content"] = json!(Some(&turn.text).filter(|text| !text.is_empty()));
            message["tool_calls"] =
                calls.map(|(place, (name, arguments))| call(place, name, arguments)).collect();
        }
        return Body::json(&envelope(
            "chat.completion",
            json!({ "index": 0, "message": message, "finish_reason": finish }),
            &usage,
        ));
    }
    let mut deltas = vec![json!({ "role": "assistant", "content": "" })];
    deltas.extend(turn.chunks().into_iter().map(|chunk| json!({ "content": chunk })));
    for (place, (name, arguments)) in calls {
        let mut opening = call(place, name, "");
        opening["index"] = place.into();
        let pieces = halves(arguments)
            .into_iter()
            .map(|piece| json!({ "index": place, "function": { "arguments": piece } }));
        deltas.extend(
            [opening].into_iter().chain(pieces).map(|piece| json!({ "tool_calls": [piece] })),
        );
    }
    let chunk = |delta: Value, finish: Option<&str>, usage: &Value| {
        envelope(
            "chat.completion.chunk",
            json!({ "index": 0, "delta": delta, "finish_reason": finish }),
            usage,
        )
    };
    let mut events: Vec<_> =
        deltas.into_iter().map(|delta| chunk(delta, None, &Value::Null)).collect();
    events.push(chunk(json!({}), Some(finish), &usage));
    Body::events(&events, "data: [DONE]\n\n")
}
