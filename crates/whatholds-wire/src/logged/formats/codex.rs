//! Codex's session logs, whose lines wrap the items of OpenAI's Responses API.

use serde_json::Value;
use whatholds_record::Text;

use crate::logged::content::{in_sub_agent, retrieved};
use crate::logged::fields::{Problem, below, field, first_field, has, type_of};
use crate::logged::reader::{Format, Reader};
use crate::transcript::Event;

const SUB_AGENT: &str = "codex sub-agent";

pub(super) struct Codex;

impl Format for Codex {
    fn conversation_from(&self, line: &Value) -> Option<String> {
        (type_of(line) == "session_meta").then(|| below(line, &["payload", "id"]).to_string())
    }

    fn is_message(&self, line: &Value) -> bool {
        let is_line =
            field(line, "payload").is_object() && has(line, "type") && has(line, "timestamp");
        is_line || has(line, "record_type") || is_early_header(line)
    }

    fn message(&self, line: &Value, reader: &mut Reader) -> Result<(), Problem> {
        reader.is_session_log = true;
        let payload = field(line, "payload");
        match type_of(line) {
            "" => reader.system(field(line, "instructions")),
            "session_meta" => {
                if has(field(payload, "source"), "subagent") {
                    reader.notes.insert(SUB_AGENT.to_owned(), Value::Null);
                }
                reader.system(first_field(payload, &["base_instructions", "instructions"]))
            }
            "response_item" if type_of(payload) == "ghost_snapshot" => Ok(()),
            "response_item" => {
                let is_sub_agent = reader.notes.contains_key(SUB_AGENT);
                let change = |event| match event {
                    Event::Result { id, tool, text } => {
                        Some(Event::Result { id, tool, text: without_timing(text) })
                    }
                    event if is_sub_agent => in_sub_agent(event),
                    event => Some(event),
                };
                reader.mapping(change, |reader| reader.message(payload))
            }
            "compacted" => {
                reader.push(retrieved("summary", below(line, &["payload", "message"])));
                Ok(())
            }
            // These repeat the items for the screen, or hold settings.
            "event_msg" | "turn_context" => Ok(()),
            _ => {
                reader.pass_over(line);
                Ok(())
            }
        }
    }
}

/// Codex puts the time that a tool took above its result, which would hide the result's trusted fields.
fn without_timing(text: Text) -> Text {
    let rest = text.strip_prefix("Wall time: ").and_then(|rest| rest.split_once("\nOutput:\n"));
    rest.map(|(_, output)| output.into()).unwrap_or(text)
}

/// Early versions start with this line, and write their items bare.
fn is_early_header(line: &Value) -> bool {
    let keys = ["id", "timestamp", "instructions", "git"];
    has(line, "id")
        && has(line, "timestamp")
        && line.as_object().is_some_and(|all| all.keys().all(|key| keys.contains(&key.as_str())))
}
