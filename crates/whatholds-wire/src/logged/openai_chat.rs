//! A message with a role, as OpenAI's Chat Completions API writes it. Anthropic's messages and those of the
//! Responses API are the same but for their content.

use crate::transcript::Event;
use serde_json::{Value, json};

use super::Problem;
use super::content::{self, Speaker, field, is_marked_untrusted, items, string};

const SPEECH_KEYS: [&str; 5] = ["content", "tool_calls", "function_call", "refusal", "audio"];

pub(super) fn message(role: &str, message: &Value, events: &mut Vec<Event>) -> Result<(), Problem> {
    let role = &*role.trim().to_ascii_lowercase();
    let content = field(message, "content");
    if matches!(role, "tool" | "function") {
        events.push(content::result(
            string(message, "tool_call_id"),
            string(message, "name"),
            content,
        ));
        return Ok(());
    }
    if !SPEECH_KEYS.iter().any(|key| message.get(key).is_some()) {
        return Err("it has no `content`".to_owned());
    }
    let parts = items(content).iter().chain(items(field(message, "refusal")));
    content::read(Speaker::of(role)?, is_marked_untrusted(message), parts, events)?;
    calls(message, events)
}

/// Adds the calls in `tool_calls`, and in the older `function_call`.
pub(super) fn calls(message: &Value, events: &mut Vec<Event>) -> Result<(), Problem> {
    for call in
        items(field(message, "tool_calls")).iter().chain(items(field(message, "function_call")))
    {
        let id = string(call, "id");
        events.push(match call.get("custom") {
            Some(custom) => content::call(id, custom, json!({ "input": field(custom, "input") }))?,
            None => {
                let function = call.get("function").unwrap_or(call);
                let arguments = function.get("arguments").or(function.get("args"));
                content::call(
                    id,
                    function,
                    arguments.ok_or("a tool call has no `arguments`")?.clone(),
                )?
            }
        });
    }
    Ok(())
}
