//! The items of OpenAI's Responses API that are not messages.

use crate::transcript::Event;
use serde_json::{Value, json};

use super::Problem;
use super::content::{call, field, plain_text, result, retrieved, string, type_of};

/// Items that hold nothing which the application was asked to do or to show.
const UNREAD_ITEMS: [&str; 13] = [
    "reasoning",
    "reasoning_deadline",
    "item_reference",
    "compaction",
    "compaction_trigger",
    "image_generation_call",
    "mcp_list_tools",
    "mcp_approval_request",
    "mcp_approval_response",
    "additional_tools",
    "configuration_update",
    "current_time_reminder",
    "program",
];

/// Tools that the application runs, and whose type is their name.
const TYPED_TOOLS: [&str; 4] = ["apply_patch", "computer", "local_shell", "shell"];

pub(super) fn is_item(value: &Value) -> bool {
    let kind = type_of(value);
    kind.ends_with("_call") || kind.ends_with("_output") || UNREAD_ITEMS.contains(&kind)
}

pub(super) fn item(item: &Value) -> Result<Option<Event>, Problem> {
    let first_of =
        |keys: &[&str]| keys.iter().map(|key| field(item, key)).find(|value| !value.is_null());
    let id = string(item, "call_id");
    Ok(Some(match type_of(item) {
        kind if UNREAD_ITEMS.contains(&kind) => return Ok(None),
        "function_call" => call(id, item, field(item, "arguments").clone())?,
        "custom_tool_call" => call(id, item, json!({ "input": field(item, "input") }))?,
        kind if kind.ends_with("_output") => {
            result(id.or(string(item, "id")), None, field(item, "output"))
        }
        kind if TYPED_TOOLS.contains(&kind.trim_end_matches("_call")) => {
            let arguments = first_of(&["action", "operation"]).unwrap_or(item);
            call(id, &json!({ "name": kind.trim_end_matches("_call") }), arguments.clone())?
        }
        // The provider ran it, so no layer could have refused it.
        kind => retrieved(
            kind,
            &first_of(&["output", "outputs", "results"]).map(plain_text).unwrap_or_default(),
        ),
    }))
}
