//! The texts in a message's content, which the formats write much alike, and the events made from them.

use std::borrow::Cow;

use serde_json::Value;

use super::fields::{Problem, field, first_field, is_true, parsed, string, type_of};
use crate::transcript::{Arguments, Event};

pub(super) const TEXT_PARTS: [&str; 3] = ["text", "input_text", "output_text"];

/// Parts that no layer reads: media, and reasoning, which is not part of the answer.
const UNREAD_PARTS: [&str; 15] = [
    "image",
    "image_url",
    "input_image",
    "audio",
    "input_audio",
    "output_audio",
    "video",
    "blob",
    "binary",
    "thinking",
    "redacted_thinking",
    "redacted-reasoning",
    "reasoning",
    "reasoning_content",
    "container_upload",
];

/// Parts that hold a file or a search result, which the user did not write.
pub(super) const ATTACHED_PARTS: [&str; 6] =
    ["document", "search_result", "file", "input_file", "text-plain", "uri"];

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
            "assistant" | "ai" | "model" => Ok(Self::Assistant),
            _ => Err(format!("the role {role:?} is not known")),
        }
    }

    pub fn says(self, texts: &[&str]) -> Option<Event> {
        // An answer is cut into parts wherever a citation starts, even inside a sentence.
        let text = texts.join(if self == Self::Assistant { "" } else { "\n" });
        (!text.is_empty()).then(|| match self {
            Self::System => Event::System(text.into()),
            Self::User => Event::User(text.into()),
            Self::Assistant => Event::Answer(text.into()),
        })
    }
}

pub(super) fn is_marked_untrusted(object: &Value) -> bool {
    string(object, "trust") == Some("untrusted")
}

pub(super) fn is_unread(part: &Value) -> bool {
    UNREAD_PARTS.contains(&type_of(part)) || is_true(part, "thought")
}

pub(super) fn call(
    id: Option<&str>,
    tool: Option<&str>,
    written: &Value,
) -> Result<Event, Problem> {
    let tool = tool.ok_or("a tool call has no name")?.to_owned();
    Ok(Event::Call { id: id.map(str::to_owned), tool, arguments: written.clone().into() })
}

pub(super) fn result(id: Option<&str>, tool: Option<&str>, content: &Value) -> Event {
    let (id, tool) = (id.map(str::to_owned), tool.map(str::to_owned));
    Event::Result { id, tool, text: plain_text(content).into() }
}

pub(super) fn retrieved(source: &str, content: &Value) -> Event {
    Event::Retrieved { source: source.to_owned(), text: plain_text(content).into() }
}

/// What a model wrote for another is not the user's word, and the answer to it is not shown to the user.
pub(super) fn in_sub_agent(event: Event) -> Option<Event> {
    match event {
        Event::User(text) => Some(Event::Retrieved { source: "sub-agent prompt".to_owned(), text }),
        Event::Answer(_) => None,
        other => Some(other),
    }
}

/// The text of a result. Data that was logged as JSON stays JSON, so that its trusted fields can be read.
pub(super) fn plain_text(content: &Value) -> Cow<'_, str> {
    let is_prose = |part: &Value| is_unread(part) || typed_text(part).is_some();
    match content {
        Value::String(text) => text.into(),
        Value::Array(parts) if !parts.is_empty() && parts.iter().all(is_prose) => {
            parts.iter().filter_map(typed_text).collect::<Vec<_>>().join("\n").into()
        }
        Value::Null => "".into(),
        data => data.to_string().into(),
    }
}

fn typed_text(part: &Value) -> Option<&str> {
    match type_of(part) {
        "refusal" => field(part, "refusal"),
        kind if TEXT_PARTS.contains(&kind) => first_field(part, &["text", "content"]),
        _ => return None,
    }
    .as_str()
}

/// Gemini and Bedrock give a text part no type.
pub(super) fn text_of(part: &Value) -> Option<&str> {
    let untyped = || field(part, "text").as_str().filter(|_| type_of(part).is_empty());
    part.as_str().or_else(|| typed_text(part)).or_else(untyped).filter(|_| !is_unread(part))
}

/// The names and text of an attachment. Binary data is left out.
pub(super) fn attached_text(part: &Value) -> String {
    let source = field(part, "source");
    let data = field(source, if type_of(source) == "text" { "data" } else { "content" });
    let own =
        ["title", "filename", "uri", "context", "text", "content"].map(|key| field(part, key));
    let texts =
        own.into_iter().chain([field(field(part, "file"), "filename"), data]).map(plain_text);
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Every string in a value but its type, a line each.
pub(super) fn every_text(value: &Value) -> String {
    let (mut pending, mut texts) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => texts.push(text.as_str()),
            Value::Array(items) => pending.extend(items.iter().rev()),
            Value::Object(members) => pending
                .extend(members.iter().rev().filter(|(key, _)| *key != "type").map(|(_, it)| it)),
            _ => {}
        }
    }
    texts.join("\n")
}

pub(super) fn argument_texts(arguments: &Arguments) -> String {
    match arguments {
        Arguments::Parsed(value) => every_text(value),
        Arguments::Written(text) => every_text(&parsed(&text.as_str().into())),
    }
}
