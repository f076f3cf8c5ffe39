//! LangChain's messages, from `messages_to_dict`, `dumpd` or `model_dump`.

use crate::transcript::Event;
use serde_json::Value;

use super::content::{self, Speaker, field, is_marked_untrusted, items, string, type_of};
use super::{Problem, openai_chat};

const KINDS: [&str; 6] = ["system", "human", "ai", "tool", "function", "chat"];

/// A provider's own blocks for the calls that `tool_calls` also lists.
const CALL_PARTS: [&str; 5] =
    ["tool_use", "tool_call", "invalid_tool_call", "function_call", "custom_tool_call"];

/// The message's kind and its fields, if it is one of LangChain's.
pub(super) fn unwrap(value: &Value) -> Option<(&'static str, &Value)> {
    let (name, fields) = match value.get("kwargs") {
        Some(fields) => (items(field(value, "id")).last()?.as_str()?, fields),
        None => (type_of(value), value.get("data").unwrap_or(value)),
    };
    let name = name.trim_end_matches("Chunk").trim_end_matches("Message");
    let kind = KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(name))?;
    fields.get("content").map(|_| (kind, fields))
}

pub(super) fn message(kind: &str, fields: &Value, events: &mut Vec<Event>) -> Result<(), Problem> {
    let role = string(fields, "role").unwrap_or(kind);
    if !matches!(role, "ai" | "assistant") {
        return openai_chat::message(role, fields, events);
    }
    let calls: Vec<_> = ["tool_calls", "invalid_tool_calls"]
        .iter()
        .flat_map(|key| items(field(fields, key)))
        .collect();
    let parts = items(field(fields, "content")).iter();
    let parts = parts.filter(|part| calls.is_empty() || !CALL_PARTS.contains(&type_of(part)));
    content::read(Speaker::Assistant, is_marked_untrusted(fields), parts, events)?;
    if calls.is_empty() {
        return openai_chat::calls(field(fields, "additional_kwargs"), events);
    }
    for call in calls {
        events.push(content::call(string(call, "id"), call, field(call, "args").clone())?);
    }
    Ok(())
}
