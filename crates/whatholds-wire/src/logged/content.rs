//! A message's content: a string or a list of parts, which the formats write much alike.

use std::borrow::Cow;

use crate::transcript::Event;
use serde_json::Value;

use super::Problem;

const TEXT_PARTS: [&str; 3] = ["text", "input_text", "output_text"];

/// Parts that no layer reads: media, and reasoning, which is not part of the answer.
const UNREAD_PARTS: [&str; 12] = [
    "image",
    "image_url",
    "input_image",
    "audio",
    "input_audio",
    "output_audio",
    "video",
    "thinking",
    "redacted_thinking",
    "reasoning",
    "reasoning_content",
    "container_upload",
];

/// Parts that hold a file or a search result, which the user did not write.
const ATTACHED_PARTS: [&str; 5] = ["document", "search_result", "file", "input_file", "text-plain"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Speaker {
    System,
    User,
    Assistant,
}

impl Speaker {
    pub fn of(role: &str) -> Result<Self, Problem> {
        match role {
            "system" | "developer" => Ok(Self::System),
            "user" | "human" => Ok(Self::User),
            "assistant" | "ai" => Ok(Self::Assistant),
            _ => Err(format!("the role {role:?} is not known")),
        }
    }
}

/// A field that holds a string which is not empty.
pub(super) fn string<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str().filter(|text| !text.is_empty())
}

/// A field's value, or null.
pub(super) fn field<'a>(object: &'a Value, key: &str) -> &'a Value {
    object.get(key).unwrap_or(&Value::Null)
}

/// A list's items, none for null, or else the value itself.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

pub(super) fn type_of(object: &Value) -> &str {
    string(object, "type").unwrap_or_default()
}

pub(super) fn is_marked_untrusted(object: &Value) -> bool {
    string(object, "trust") == Some("untrusted")
}

/// A call whose tool is in `name`.
pub(super) fn call(id: Option<&str>, named: &Value, arguments: Value) -> Result<Event, Problem> {
    let tool = string(named, "name").ok_or("a tool call has no name")?.to_owned();
    Ok(Event::Call { id: id.map(str::to_owned), tool, arguments: arguments.into() })
}

pub(super) fn result(id: Option<&str>, tool: Option<&str>, content: &Value) -> Event {
    let (id, tool) = (id.map(str::to_owned), tool.map(str::to_owned));
    Event::Result { id, tool, text: plain_text(content).into() }
}

pub(super) fn retrieved(source: &str, text: &str) -> Event {
    Event::Retrieved { source: source.to_owned(), text: text.into() }
}

/// The text of a result. Data that was logged as JSON stays JSON, so that its trusted fields can be read.
pub fn plain_text(content: &Value) -> Cow<'_, str> {
    let is_read = |part: &&Value| !UNREAD_PARTS.contains(&type_of(part));
    match content {
        Value::String(text) => text.into(),
        Value::Array(parts)
            if !parts.is_empty()
                && parts.iter().all(|part| text_of(part).is_some() || !is_read(&part)) =>
        {
            parts.iter().filter_map(text_of).collect::<Vec<_>>().join("\n").into()
        }
        Value::Null => "".into(),
        data => data.to_string().into(),
    }
}

fn text_of(part: &Value) -> Option<&str> {
    match type_of(part) {
        "refusal" => part.get("refusal"),
        kind if TEXT_PARTS.contains(&kind) => part.get("text").or(part.get("content")),
        _ => None,
    }?
    .as_str()
}

/// Adds what a speaker said. Neighbouring texts are joined, so that a delimiter or a link may span parts.
pub(super) fn read<'a>(
    speaker: Speaker,
    untrusted: bool,
    parts: impl IntoIterator<Item = &'a Value>,
    events: &mut Vec<Event>,
) -> Result<(), Problem> {
    let mut said = Vec::new();
    for part in parts {
        let event = match part.as_str().or_else(|| text_of(part)) {
            Some(text)
                if speaker != Speaker::Assistant && (untrusted || is_marked_untrusted(part)) =>
            {
                retrieved("user", text)
            }
            Some(text) => {
                said.push(text);
                continue;
            }
            None if UNREAD_PARTS.contains(&type_of(part)) => continue,
            None if TEXT_PARTS.contains(&type_of(part)) => {
                return Err("a text part has no `text`".to_owned());
            }
            None if ATTACHED_PARTS.contains(&type_of(part)) => {
                retrieved(type_of(part), &attached_text(part))
            }
            None => anthropic_block(part)?,
        };
        events.extend(speech(speaker, &std::mem::take(&mut said)));
        events.push(event);
    }
    events.extend(speech(speaker, &said));
    Ok(())
}

fn speech(speaker: Speaker, texts: &[&str]) -> Option<Event> {
    // An answer is cut into parts wherever a citation starts, even inside a sentence.
    let text = texts.join(if speaker == Speaker::Assistant { "" } else { "\n" });
    (!text.is_empty()).then(|| match speaker {
        Speaker::System => Event::System(text.into()),
        Speaker::User => Event::User(text.into()),
        Speaker::Assistant => Event::Answer(text.into()),
    })
}

/// The names and text of an attachment. Binary data is left out.
fn attached_text(part: &Value) -> String {
    let source = field(part, "source");
    let data =
        if type_of(source) == "text" { field(source, "data") } else { field(source, "content") };
    let own = ["title", "filename", "context", "text", "content"].map(|key| field(part, key));
    let texts =
        own.into_iter().chain([field(field(part, "file"), "filename"), data]).map(plain_text);
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// In Anthropic's Messages API, calls and results are blocks of a message's content.
fn anthropic_block(block: &Value) -> Result<Event, Problem> {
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
