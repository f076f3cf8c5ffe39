//! The items of OpenAI's Responses API that are not messages. LangChain keeps them as parts of one.

use serde_json::{Value, json};

use crate::logged::content::{call, result, retrieved};
use crate::logged::fields::{Problem, field, first_field, has, string, type_of};
use crate::logged::reader::{Format, Part, Reader};
use crate::transcript::Event;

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

/// Tools that the provider runs, so that no layer could have refused them.
const HOSTED_TOOLS: [&str; 6] =
    ["web_search", "file_search", "code_interpreter", "mcp", "tool_search", "server_tool"];

pub(super) struct OpenAiResponses;

impl Format for OpenAiResponses {
    fn is_message(&self, value: &Value) -> bool {
        is_call_or_output(value) || UNREAD_ITEMS.contains(&type_of(value))
    }

    fn message(&self, item: &Value, reader: &mut Reader) -> Result<(), Problem> {
        let member = |key| string(item, key).unwrap_or_default().to_owned();
        if let Some(tool) = reader.grouped_tools.get(&(member("namespace"), member("name"))) {
            reader.push(Event::Offered(tool.clone()));
        }
        event(item).map(|event| reader.transcript.events.extend(event))
    }

    fn part(&self, item: &Value) -> Part {
        is_call_or_output(item).then(|| event(item).map(Vec::from_iter))
    }
}

fn is_call_or_output(value: &Value) -> bool {
    let kind = type_of(value);
    (kind.ends_with("_call") || kind.ends_with("_output")) && !has(value, "role")
}

fn event(item: &Value) -> Result<Option<Event>, Problem> {
    let (id, kind) = (string(item, "call_id"), type_of(item));
    let typed_name = kind.trim_end_matches("_call");
    Ok(Some(match kind {
        _ if UNREAD_ITEMS.contains(&kind) => return Ok(None),
        "custom_tool_call" => {
            call(id, string(item, "name"), &json!({ "input": field(item, "input") }))?
        }
        _ if kind.ends_with("_output") => {
            result(id.or(string(item, "id")), None, field(item, "output"))
        }
        _ if TYPED_TOOLS.contains(&typed_name) => {
            let arguments = first_field(item, &["action", "operation"]);
            call(id, Some(typed_name), if arguments.is_null() { item } else { arguments })?
        }
        _ if HOSTED_TOOLS.contains(&typed_name) => {
            retrieved(kind, first_field(item, &["output", "outputs", "results"]))
        }
        _ if kind == "function_call" || has(item, "name") => {
            let arguments = first_field(item, &["arguments", "args", "input"]);
            call(id.or(string(item, "id")), string(item, "name"), arguments)?
        }
        _ => return Err(format!("a call has the unknown type {kind:?}")),
    }))
}
