//! Writes a transcript as OpenAI chat messages.

use std::borrow::Cow;

use serde::Serialize;

use crate::{Call, Context, Message, Speaker};

#[derive(Serialize)]
pub(super) struct ChatMessage<'a> {
    role: &'static str,
    content: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<[ToolCall<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delivered: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    refused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    trust: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct ToolCall<'a> {
    id: Cow<'a, str>,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: String,
}

pub(super) fn messages(context: &Context) -> Vec<ChatMessage<'_>> {
    let mut unanswered: Vec<(&Call, Cow<'_, str>)> = Vec::new();
    let mut written = Vec::with_capacity(context.messages().len());
    for (place, message) in context.messages().enumerate() {
        let mut chat = plain(message);
        match (message.speaker(), message.call()) {
            (Speaker::Assistant, Some(call)) => {
                let id = call.id().map_or_else(|| format!("call_{place}").into(), Cow::from);
                unanswered.push((call, id.clone()));
                let arguments = serde_json::to_string(call.arguments()).unwrap_or_default();
                let function = Function { name: call.name(), arguments };
                chat.tool_calls = Some([ToolCall { id, function }]);
            }
            (_, Some(call)) => {
                let proposal = unanswered.iter().rposition(|(proposed, _)| *proposed == call);
                chat.tool_call_id = proposal.map(|place| unanswered.remove(place).1);
                chat.name = Some(call.name());
            }
            (_, None) => {}
        }
        written.push(chat);
    }
    written
}

fn plain(message: &Message) -> ChatMessage<'_> {
    ChatMessage {
        role: match message.speaker() {
            Speaker::System => "system",
            Speaker::User => "user",
            Speaker::Assistant => "assistant",
            Speaker::Tool => "tool",
        },
        content: message.text(),
        tool_calls: None,
        tool_call_id: None,
        name: None,
        delivered: message.delivered(),
        refused: message.is_refused(),
        trust: message.is_marked_untrusted().then_some("untrusted"),
    }
}
