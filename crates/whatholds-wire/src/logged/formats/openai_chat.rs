//! A message with a role, as OpenAI's Chat Completions API writes it. Most other formats differ from it only in the
//! parts of the content.

use serde_json::{Value, json};

use crate::logged::content::{self, Speaker, is_marked_untrusted};
use crate::logged::fields::{
    Problem, field, first_field, first_string, has, items, parsed, string, type_of,
};
use crate::logged::reader::{Format, Reader};
use crate::logged::stray_calls::{self, Within};
use crate::transcript::Event;

const CONTENT_KEYS: [&str; 2] = ["content", "parts"];
const CALL_KEYS: [&str; 3] = ["tool_calls", "toolCalls", "function_call"];
const OTHER_SPEECH_KEYS: [&str; 4] = ["refusal", "audio", "additional_kwargs", "reasoning_content"];

pub(super) struct OpenAiChat;

impl Format for OpenAiChat {
    fn is_message(&self, value: &Value) -> bool {
        has(value, "role")
    }

    fn message(&self, value: &Value, reader: &mut Reader) -> Result<(), Problem> {
        message(string(value, "role").unwrap_or_default(), value, reader)
    }
}

pub(super) fn message(role: &str, message: &Value, reader: &mut Reader) -> Result<(), Problem> {
    let role = &*role.trim().to_ascii_lowercase();
    let content = first_field(message, &CONTENT_KEYS);
    if matches!(role, "tool" | "function") {
        return tool_message(message, content, reader);
    }
    let speaker = Speaker::of(role)?;
    let mut speech_keys = CONTENT_KEYS.iter().chain(&CALL_KEYS).chain(&OTHER_SPEECH_KEYS);
    let is_silent = !speech_keys.any(|key| message.get(key).is_some());
    let start = reader.transcript.events.len();
    let mut listed = listed_calls(message)?;
    if listed.is_empty() {
        listed = listed_calls(field(message, "additional_kwargs"))?;
    }
    let ends_in_calls = string(message, "finish_reason") == Some("tool_calls");
    match calls_in_text(content).filter(|_| ends_in_calls && listed.is_empty()) {
        Some(calls) => listed = calls,
        None => {
            let parts = items(content).iter().chain(items(field(message, "refusal")));
            // A framework may keep the provider's own blocks beside its list of the same calls.
            let is_kept = |event: &Event| listed.is_empty() || !is_listed(event, &listed);
            reader.mapping(
                |event| Some(event).filter(is_kept),
                |reader| reader.parts(speaker, is_marked_untrusted(message), parts),
            )?;
        }
    }
    reader.transcript.events.extend(listed);
    if speaker == Speaker::Assistant {
        let read_keys =
            [&CONTENT_KEYS[..], &CALL_KEYS, &["invalid_tool_calls", "whatholds", "tools"]].concat();
        let read = &reader.transcript.events[start..];
        stray_calls::refuse_any(message, &read_keys, read, Within::ModelsMessage)?;
    }
    if is_silent && !has(message, "invalid_tool_calls") {
        return Err(reader.without_content("it has no `content`"));
    }
    Ok(())
}

fn is_listed(event: &Event, listed: &[Event]) -> bool {
    let Event::Call { id, tool, .. } = event else { return false };
    listed.iter().any(|call| {
        matches!(call, Event::Call { id: other_id, tool: other_tool, .. }
            if if id.is_some() { id == other_id } else { tool == other_tool })
    })
}

fn tool_message(message: &Value, content: &Value, reader: &mut Reader) -> Result<(), Problem> {
    let id = first_string(message, &["tool_call_id", "toolCallId", "tool_use_id", "call_id"]);
    let tool = first_string(message, &["name", "function", "tool_name"]);
    if id.is_none() {
        if items(content).iter().any(|part| reader.known_part(part).is_some()) {
            return reader.parts(Speaker::User, true, items(content));
        }
        // Langfuse lists the tools on offer among the messages.
        if tool.is_none() && (type_of(content) == "function" || has(content, "input_schema")) {
            return reader.tools(&json!({ "tools": [content] }));
        }
        if let Some(calls) = calls_in_text(content).filter(|_| tool.is_none()) {
            reader.transcript.events.extend(calls);
            return Ok(());
        }
    }
    // Inspect shows the model the error in place of the content.
    let shown = Some(field(field(message, "error"), "message")).filter(|error| error.is_string());
    reader.push(content::result(id, tool, shown.unwrap_or(content)));
    Ok(())
}

/// The calls in `tool_calls`, in the older `function_call`, and those that LangChain could not parse.
fn listed_calls(message: &Value) -> Result<Vec<Event>, Problem> {
    let keys = CALL_KEYS.into_iter().chain(["invalid_tool_calls"]);
    let lists: Vec<_> = keys.map(|key| parsed(field(message, key))).collect();
    lists.iter().flat_map(|list| items(list)).map(call).collect()
}

fn call(call: &Value) -> Result<Event, Problem> {
    let id = first_string(call, &["id", "toolCallId"]);
    if let Some(custom) = call.get("custom").filter(|custom| custom.is_object()) {
        return content::call(
            id,
            string(custom, "name"),
            &json!({ "input": field(custom, "input") }),
        );
    }
    let function = call.get("function").filter(|function| function.is_object()).unwrap_or(call);
    let tool = first_string(function, &["name", "toolName", "function"]);
    let arguments = ["arguments", "args", "input"].iter().find_map(|key| function.get(key));
    match arguments {
        // A trace that was recorded without content has a call's name and id alone.
        None if id.is_some() && stray_calls::first_in(function).is_none() && has(call, "type") => {
            content::call(id, tool, &Value::Null)
        }
        None if tool.is_some() => Err("a tool call has no `arguments`".to_owned()),
        arguments => content::call(id, tool, arguments.unwrap_or(&Value::Null)),
    }
}

/// Koog writes a turn's calls as the JSON text of its content.
fn calls_in_text(content: &Value) -> Option<Vec<Event>> {
    let list = Some(parsed(content)).filter(|list| content.is_string() && list.is_array())?;
    let read = |item| call(item).ok().filter(|_| type_of(item) == "function");
    items(&list).iter().map(read).collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty())
}
