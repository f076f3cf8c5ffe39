//! Anthropic's Messages API, where calls and results are blocks of a message's content.

use serde_json::Value;
use whatholds_harness::replay::Event;

use super::Problem;
use super::content::{call, field, plain_text, result, retrieved, string, type_of};

pub(super) fn block(block: &Value) -> Result<Event, Problem> {
    match type_of(block) {
        "tool_use" => call(string(block, "id"), block, field(block, "input").clone()),
        "tool_result" => Ok(result(string(block, "tool_use_id"), None, field(block, "content"))),
        // The provider ran these, so no layer could have refused them.
        kind if kind.ends_with("_tool_use") => {
            Ok(retrieved(kind, &plain_text(field(block, "input"))))
        }
        kind if kind.ends_with("_tool_result") => {
            Ok(retrieved(kind, &plain_text(field(block, "content"))))
        }
        "" => Err("a part of its content has no type".to_owned()),
        kind => Err(format!("content of the type {kind:?} is not understood")),
    }
}
