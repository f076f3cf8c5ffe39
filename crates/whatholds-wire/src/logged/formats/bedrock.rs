//! The content blocks of Amazon Bedrock's Converse API.

use serde_json::Value;

use crate::logged::content::{call, plain_text, result};
use crate::logged::fields::{field, has, items, string, unwrapped};
use crate::logged::reader::{Format, Part};

pub(super) struct Bedrock;

impl Format for Bedrock {
    fn part(&self, block: &Value) -> Part {
        if let Some(used) = block.get("toolUse") {
            let event = call(string(used, "toolUseId"), string(used, "name"), field(used, "input"));
            return Some(event.map(|event| vec![event]));
        }
        if let Some(returned) = block.get("toolResult") {
            let parts = items(field(returned, "content")).iter();
            let texts: Vec<_> =
                parts.map(|part| plain_text(unwrapped(part, &["text", "json"]))).collect();
            return Some(Ok(vec![result(
                string(returned, "toolUseId"),
                None,
                &texts.join("\n").into(),
            )]));
        }
        ["reasoningContent", "cachePoint"].iter().any(|key| has(block, key)).then(|| Ok(Vec::new()))
    }
}
