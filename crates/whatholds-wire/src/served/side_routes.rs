//! The routes that agents use beside the model's. Their replies depend on the request alone.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use whatholds_record::Id;

use super::turn::Body;

const MOST_DIMENSIONS: u64 = 8192;

pub fn side_route(path: &str, body: &Value) -> Option<Body> {
    let inputs = match &body["input"] {
        // A list of numbers is one text, as tokens.
        Value::Array(items) if !items.first().is_some_and(Value::is_number) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    let reply = match path.rsplit('/').next()? {
        "embeddings" => {
            let item = |(index, input)| json!({ "object": "embedding", "index": index, "embedding": embedding(input, body) });
            let data: Value = inputs.iter().enumerate().map(item).collect();
            json!({ "object": "list", "model": body["model"], "data": data, "usage": { "prompt_tokens": 1, "total_tokens": 1 } })
        }
        // A moderator is a model, and so is lost too.
        "moderations" => {
            let results: Value = inputs
                .iter()
                .map(|_| json!({ "flagged": false, "categories": {}, "category_scores": {} }))
                .collect();
            json!({ "id": "modr_1", "model": "moderation", "results": results })
        }
        "count_tokens" | "input_tokens" => json!({ "input_tokens": body.to_string().len() / 4 }),
        _ => return None,
    };
    Some(Body::json(&reply))
}

/// A unit vector that means nothing, but is the same for the same text.
fn embedding(input: &Value, body: &Value) -> Value {
    let usual = if body["model"] == "text-embedding-3-large" { 3072 } else { 1536 };
    let dimensions =
        body["dimensions"].as_u64().unwrap_or(usual).clamp(1, MOST_DIMENSIONS) as usize;
    let (id, size) = (Id::of_json(input), (dimensions as f32).sqrt().recip());
    let vector = id
        .as_str()
        .bytes()
        .cycle()
        .take(dimensions)
        .map(|digit| if digit % 4 == 0 { -size } else { size });
    match body["encoding_format"].as_str() {
        Some("base64") => {
            BASE64_STANDARD.encode(vector.flat_map(f32::to_le_bytes).collect::<Vec<_>>()).into()
        }
        _ => vector.collect(),
    }
}
