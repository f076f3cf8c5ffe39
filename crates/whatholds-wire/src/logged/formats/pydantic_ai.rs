//! pydantic-ai's messages, from `all_messages_json`, and the attributes that only its spans have.

use serde_json::Value;

use crate::logged::content::{Speaker, call, result, retrieved};
use crate::logged::fields::{Problem, field, has, items, string};
use crate::logged::reader::{Format, Reader};
use crate::logged::span::Span;

const INSTRUCTIONS: &str = "pydantic-ai instructions";

pub(super) struct PydanticAi;

impl Format for PydanticAi {
    fn is_message(&self, value: &Value) -> bool {
        has(value, "parts") && matches!(string(value, "kind"), Some("request" | "response"))
    }

    fn message(&self, message: &Value, reader: &mut Reader) -> Result<(), Problem> {
        // Every request repeats them.
        let instructions = field(message, "instructions");
        if !instructions.is_null() && reader.notes.get(INSTRUCTIONS) != Some(instructions) {
            reader.notes.insert(INSTRUCTIONS.to_owned(), instructions.clone());
            reader.system(instructions)?;
        }
        items(field(message, "parts")).iter().try_for_each(|it| part(it, reader))
    }

    fn describe(&self, span: &mut Span) {
        span.take_content(&["tool_arguments"], &["tool_response"]);
    }
}

fn part(part: &Value, reader: &mut Reader) -> Result<(), Problem> {
    let (id, tool) = (string(part, "tool_call_id"), string(part, "tool_name"));
    let content = field(part, "content");
    let event = match string(part, "part_kind").unwrap_or_default() {
        "system-prompt" => return reader.parts(Speaker::System, false, items(content)),
        "user-prompt" => {
            let is_media = |item: &&Value| has(item, "media_type");
            return reader.parts(
                Speaker::User,
                false,
                items(content).iter().filter(|it| !is_media(it)),
            );
        }
        "text" => return reader.parts(Speaker::Assistant, false, items(content)),
        "thinking" | "file" => return Ok(()),
        "tool-call" => call(id, tool, field(part, "args"))?,
        "tool-return" => result(id, tool, content),
        "retry-prompt" if tool.is_some() => result(id, tool, content),
        kind @ ("retry-prompt" | "builtin-tool-return") => retrieved(kind, content),
        kind @ "builtin-tool-call" => retrieved(kind, field(part, "args")),
        kind => reader.unknown_part(kind, part)?,
    };
    reader.push(event);
    Ok(())
}
