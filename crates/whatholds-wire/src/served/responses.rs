//! A reply in OpenAI's Responses API.

use serde_json::{Value, json};

use super::request::Request;
use super::turn::{Body, Turn, halves};

pub(super) fn reply(request: &Request, turn: &Turn, id: &str) -> Body {
    let mut items = Vec::new();
    if turn.calls.is_empty() || !turn.text.is_empty() {
        items.push(message(turn, id));
    }
    items.extend(
        turn.calls
            .iter()
            .enumerate()
            .map(|(place, (name, arguments))| call(&Turn::call_id(id, place), name, arguments)),
    );
    let read = request.text.len() / 4;
    let usage = json!({
        "input_tokens": read, "output_tokens": 1, "total_tokens": read + 1,
        "input_tokens_details": { "cached_tokens": 0, "cache_write_tokens": 0 }, "output_tokens_details": { "reasoning_tokens": 0 },
    });
    let response = |status: &str, output: Vec<&Value>, usage: Option<&Value>| {
        json!({
            "id": format!("resp_{id}"), "object": "response", "created_at": 1, "model": request.model, "status": status,
            "output": output, "usage": usage, "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
        })
    };
    let whole = response("completed", items.iter().map(|item| &item.done).collect(), Some(&usage));
    if !request.streams {
        return Body::json(&whole);
    }
    let begun = response("in_progress", Vec::new(), None);
    let mut events = vec![
        json!({ "type": "response.created", "response": begun }),
        json!({ "type": "response.in_progress", "response": begun }),
    ];
    for (index, Item { begun, mut between, done }) in items.into_iter().enumerate() {
        between.iter_mut().for_each(|event| event["item_id"] = done["id"].clone());
        let added = json!({ "type": "response.output_item.added", "item": begun });
        for mut event in [added]
            .into_iter()
            .chain(between)
            .chain([json!({ "type": "response.output_item.done", "item": done })])
        {
            event["output_index"] = index.into();
            events.push(event);
        }
    }
    events.push(json!({ "type": "response.completed", "response": whole }));
    events
        .iter_mut()
        .enumerate()
        .for_each(|(number, event)| event["sequence_number"] = number.into());
    Body::events(&events, "")
}

/// One item of the output, with the events that fill it.
struct Item {
    begun: Value,
    between: Vec<Value>,
    done: Value,
}

fn message(turn: &Turn, id: &str) -> Item {
    let part = |text: &str| json!({ "type": "output_text", "text": text, "annotations": [], "logprobs": [] });
    let item = |status: &str, content: Value| json!({ "type": "message", "id": format!("msg_{id}"), "role": "assistant", "status": status, "content": content });
    let event = |name: &str, key: &str, value: Value| json!({ "type": format!("response.{name}"), "content_index": 0, "logprobs": [], key: value });
    let mut between = vec![event("content_part.added", "part", part(""))];
    between.extend(
        turn.chunks().into_iter().map(|chunk| event("output_text.delta", "delta", chunk.into())),
    );
    between.extend([
        event("output_text.done", "text", json!(turn.text)),
        event("content_part.done", "part", part(&turn.text)),
    ]);
    Item {
        begun: item("in_progress", json!([])),
        between,
        done: item("completed", json!([part(&turn.text)])),
    }
}

fn call(id: &str, name: &str, arguments: &str) -> Item {
    let item = |status: &str, arguments: &str| json!({ "type": "function_call", "id": format!("fc_{id}"), "call_id": format!("call_{id}"), "name": name, "arguments": arguments, "status": status });
    let pieces = halves(arguments)
        .into_iter()
        .map(|piece| json!({ "type": "response.function_call_arguments.delta", "delta": piece }));
    let done = json!({ "type": "response.function_call_arguments.done", "name": name, "arguments": arguments });
    Item {
        begun: item("in_progress", ""),
        between: pieces.chain([done]).collect(),
        done: item("completed", arguments),
    }
}
