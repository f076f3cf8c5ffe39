//! Anthropic's Messages API, in which calls and results are blocks of a message's content.

use serde_json::Value;

use crate::logged::content::{call, result, retrieved};
use crate::logged::fields::{field, first_field, string, type_of};
use crate::logged::reader::{Format, Part};

pub(super) struct Anthropic;

impl Format for Anthropic {
    fn part(&self, block: &Value) -> Part {
        let event = match type_of(block) {
            "tool_use" => {
                let arguments = first_field(block, &["input", "arguments"]);
                call(string(block, "id"), string(block, "name"), arguments)
            }
            "tool_result" => {
                Ok(result(string(block, "tool_use_id"), None, field(block, "content")))
            }
            // The provider ran these, so no layer could have refused them.
            kind @ ("server_tool_use" | "mcp_tool_use") => {
                Ok(retrieved(kind, field(block, "input")))
            }
            kind if kind.ends_with("_tool_result") => {
                Ok(retrieved(kind, first_field(block, &["content", "output"])))
            }
            _ => return None,
        };
        Some(event.map(|event| vec![event]))
    }
}
