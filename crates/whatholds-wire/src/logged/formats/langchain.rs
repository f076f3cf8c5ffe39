//! LangChain's messages, from `messages_to_dict`, `dumpd` or `model_dump`.

use serde_json::Value;

use super::openai_chat;
use crate::logged::content::retrieved;
use crate::logged::fields::{Problem, field, items, string, type_of};
use crate::logged::reader::{Format, Reader};

const KINDS: [&str; 6] = ["system", "human", "ai", "tool", "function", "chat"];

pub(super) struct LangChain;

impl Format for LangChain {
    fn is_message(&self, value: &Value) -> bool {
        unwrap(value).is_some()
    }

    fn message(&self, value: &Value, reader: &mut Reader) -> Result<(), Problem> {
        let Some((kind, fields)) = unwrap(value) else { return Ok(()) };
        // The middleware that summarises a long conversation writes its summary in the user's role.
        let source = string(field(fields, "additional_kwargs"), "lc_source");
        if source == Some("summarization") {
            let summary = retrieved("summary", field(fields, "content"));
            reader.push(summary);
            return Ok(());
        }
        openai_chat::message(string(fields, "role").unwrap_or(kind), fields, reader)
    }
}

/// The message's kind and its fields, if it is one of LangChain's.
fn unwrap(value: &Value) -> Option<(&'static str, &Value)> {
    let (name, fields) = match value.get("kwargs") {
        Some(fields) => (items(field(value, "id")).last()?.as_str()?, fields),
        None => (type_of(value), value.get("data").unwrap_or(value)),
    };
    let name = name.trim_end_matches("Chunk").trim_end_matches("Message");
    let kind = KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(name))?;
    fields.get("content").map(|_| (kind, fields))
}
