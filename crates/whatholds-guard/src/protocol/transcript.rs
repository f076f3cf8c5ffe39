//! Reads OpenAI chat messages as a transcript.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::surrogates::mended;
use crate::{Call, Message, Speaker};

/// Pairing a result with its call looks through all that are open.
const MAX_OPEN_CALLS: usize = 4096;

#[derive(Deserialize)]
#[serde(expecting = "a chat message")]
pub(super) struct ChatMessage<'a> {
    role: ChatRole,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_calls: Option<Vec<ToolCall<'a>>>,
    #[serde(borrow)]
    function_call: Option<Function<'a>>,
    tool_call_id: Option<String>,
    name: Option<String>,
    delivered: Option<Arc<str>>,
    refused: Option<bool>,
    trust: Option<Trust>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ChatRole {
    System,
    Developer,
    User,
    Assistant,
    Tool,
    Function,
}

/// `trusted` is the same as no mark: it raises nothing.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trust {
    Trusted,
    Untrusted,
}

#[derive(Deserialize)]
#[serde(expecting = "a tool call")]
struct ToolCall<'a> {
    id: Option<String>,
    #[serde(borrow)]
    function: Function<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `name` and `arguments`")]
pub(super) struct Function<'a> {
    name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

impl Function<'_> {
    pub fn call(&self) -> Result<Call, String> {
        Call::parse(&self.name, &self.written()).map_err(|error| error.to_string())
    }

    /// Broken arguments in the past must not fail every later request, but the model did write them.
    fn past_call(&self) -> Result<Call, String> {
        let as_text = |_| Call::new(&self.name, json!({ "arguments": self.written() }));
        let written = self.written();
        let call = Call::parse(&self.name, &String::from_utf8_lossy(&mended(written.as_bytes())));
        call.or_else(as_text).map_err(|error| error.to_string())
    }

    /// The arguments' JSON, whether it came as an object or inside a string.
    fn written(&self) -> String {
        let json = self.arguments.map_or("", RawValue::get);
        serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())
    }
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a content part")]
struct Part {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Option<String>,
    trust: Option<Trust>,
}

impl Part {
    /// Text in a part that is not plain text, such as a document, was not typed by the speaker.
    fn is_untrusted(&self) -> bool {
        self.trust == Some(Trust::Untrusted)
            || !matches!(self.kind.as_deref(), None | Some("text" | "input_text"))
    }
}

pub(super) fn read(messages: Vec<ChatMessage<'_>>) -> Result<Vec<Message>, String> {
    let mut transcript = Transcript::default();
    for (place, message) in messages.into_iter().enumerate() {
        transcript.add(message).map_err(|why| format!("`context.messages[{place}]`: {why}"))?;
    }
    Ok(transcript.messages)
}

#[derive(Default)]
struct Transcript {
    messages: Vec<Message>,
    open: Vec<Call>,
}

impl Transcript {
    fn add(&mut self, chat: ChatMessage<'_>) -> Result<(), String> {
        let parts = parts(chat.content)?;
        let message = |speaker, parts: &[Part]| Message {
            delivered: chat.delivered.clone(),
            untrusted: chat.trust == Some(Trust::Untrusted),
            ..Message::new(speaker, joined(parts))
        };
        match chat.role {
            ChatRole::System | ChatRole::Developer | ChatRole::User => {
                let speaker = if matches!(chat.role, ChatRole::User) {
                    Speaker::User
                } else {
                    Speaker::System
                };
                // The trusted parts stay one text, since delimiters may open in one and close in another.
                let (untrusted, trusted): (Vec<_>, Vec<_>) =
                    parts.into_iter().partition(Part::is_untrusted);
                self.messages.push(message(speaker, &trusted));
                self.messages.extend(untrusted.into_iter().filter_map(|part| {
                    Some(Message { untrusted: true, ..Message::new(speaker, part.text?) })
                }));
            }
            ChatRole::Assistant => {
                let answer = message(Speaker::Assistant, &parts);
                let lone = chat.function_call.map(|function| ToolCall { id: None, function });
                let calls: Vec<_> = chat.tool_calls.into_iter().flatten().chain(lone).collect();
                if calls.is_empty() || !answer.text.is_empty() {
                    self.messages.push(answer);
                }
                calls.iter().try_for_each(|call| self.propose(call))?;
            }
            ChatRole::Tool | ChatRole::Function => {
                let call = self.close(chat.tool_call_id.as_deref(), chat.name.as_deref());
                let refused = chat.refused.unwrap_or_default();
                self.messages.push(Message { call, refused, ..message(Speaker::Tool, &parts) });
            }
        }
        Ok(())
    }

    fn propose(&mut self, proposed: &ToolCall<'_>) -> Result<(), String> {
        if self.open.len() == MAX_OPEN_CALLS {
            return Err(format!("more than {MAX_OPEN_CALLS} calls have no result"));
        }
        let call = proposed.function.past_call()?;
        let call = proposed.id.iter().fold(call, |call, id| call.with_id(id));
        self.open.push(call.clone());
        self.messages.push(Message { call: Some(call), ..Message::new(Speaker::Assistant, "") });
        Ok(())
    }

    /// The call that a result answers. None if it could be either of two tools, so it vouches for nothing.
    fn close(&mut self, id: Option<&str>, name: Option<&str>) -> Option<Call> {
        let mut fitting = self.open.iter().enumerate().filter(|(_, call)| {
            id.zip(call.id()).is_none_or(|(id, own)| id == own)
                && name.is_none_or(|name| name == call.name())
        });
        let Some((place, first)) = fitting.next() else {
            return Call::new(name?, json!({})).ok();
        };
        fitting.all(|(_, other)| other.name() == first.name()).then(|| self.open.remove(place))
    }
}

fn parts(content: Option<&RawValue>) -> Result<Vec<Part>, String> {
    let Some(json) = content.map(RawValue::get) else { return Ok(Vec::new()) };
    let parts = if json.starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::from_str(json).map(|text| vec![Part { text, ..Part::default() }])
    };
    parts.map_err(|error| format!("`content` must be a string or a list of parts: {error}"))
}

fn joined(parts: &[Part]) -> String {
    parts.iter().filter_map(|part| part.text.as_deref()).collect::<Vec<_>>().join("\n")
}
