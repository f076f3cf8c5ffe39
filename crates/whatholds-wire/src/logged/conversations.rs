//! Parts the messages of a log that mixes several conversations.

use std::collections::HashMap;

use serde_json::Value;

use super::fields::{field, first_field};

const KEYS: [&str; 8] = [
    "session_id",
    "sessionId",
    "conversation_id",
    "conversationId",
    "thread_id",
    "threadId",
    "chat_id",
    "chatId",
];

/// The conversation that a message or a request says it belongs to.
pub(super) fn id_of(value: &Value) -> Option<String> {
    let ids = [value, field(value, "metadata")].map(|holder| first_field(holder, &KEYS));
    ids.into_iter().find(|id| !id.is_null()).map(Value::to_string)
}

/// Each conversation's messages with their numbers in the log, in the order that the conversations began.
/// A message that names none belongs with the one before it.
pub(super) fn split(
    messages: &[Value],
    starts: impl Fn(&Value) -> Option<String>,
) -> Vec<Vec<(usize, &Value)>> {
    let (mut places, mut conversations) = (HashMap::new(), vec![Vec::new()]);
    let mut place = 0;
    for (index, message) in messages.iter().enumerate() {
        if let Some(id) = id_of(message).or_else(|| starts(message)) {
            let next = places.len();
            place = *places.entry(id).or_insert(next);
        }
        conversations.resize_with(conversations.len().max(place + 1), Vec::new);
        conversations[place].push((index + 1, message));
    }
    conversations
}
