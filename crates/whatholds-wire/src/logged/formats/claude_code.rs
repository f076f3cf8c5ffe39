//! Logs with a message inside each line, as Claude Code keeps its sessions and prints its `stream-json`.

use serde_json::Value;
use whatholds_record::Id;

use crate::logged::content::{Speaker, every_text, in_sub_agent, retrieved};
use crate::logged::conversations;
use crate::logged::fields::{Problem, below, field, has, is_true, items, string, type_of};
use crate::logged::reader::{Format, Reader};
use crate::transcript::Event;

const LINE_KEYS: [&str; 4] = ["uuid", "leafUuid", "messageId", "sessionId"];

/// Keys of a request, beside which `message` is its response.
const REQUEST_KEYS: [&str; 5] = ["request", "body", "params", "input", "role"];

/// Lines that repeat a call which another line has, or that no model reads.
const ECHO_LINES: [&str; 6] =
    ["result", "system", "stream_event", "progress", "control_request", "control_response"];

/// Attachments that hold only the program's own settings.
const OWN_ATTACHMENTS: [&str; 6] =
    ["environment", "model", "date", "date_change", "session_context", "prompt_snapshot"];

pub(super) struct ClaudeCode;

impl Format for ClaudeCode {
    fn is_message(&self, line: &Value) -> bool {
        let wraps_message = has(field(line, "message"), "role")
            && !REQUEST_KEYS.iter().any(|key| has(line, key))
            && (has(line, "type")
                || conversations::id_of(line).is_some()
                || has(line, "timestamp"));
        let is_bookkeeping = has(line, "type")
            && !has(line, "role")
            && (LINE_KEYS.iter().any(|key| has(line, key))
                || (has(line, "subtype") && has(line, "session_id")))
            && !(has(line, "content") && matches!(type_of(line), "human" | "ai" | "tool"));
        wraps_message || is_bookkeeping
    }

    fn message(&self, line: &Value, reader: &mut Reader) -> Result<(), Problem> {
        reader.is_session_log = true;
        let message = field(line, "message");
        // A resumed session writes earlier lines again.
        if let Some(uuid) = string(line, "uuid") {
            let key = format!("{uuid} {}", Id::of_json(message));
            if reader.notes.insert(key, Value::Null).is_some() {
                return Ok(());
            }
        }
        let attachment = field(line, "attachment");
        match type_of(line) {
            "user" | "assistant" => return said(line, reader),
            kind if has(message, "role") && !kind.starts_with("api-") => return said(line, reader),
            "attachment" if OWN_ATTACHMENTS.contains(&type_of(attachment)) => {}
            "attachment"
                if type_of(attachment) == "queued_command" && !is_true(attachment, "isMeta") =>
            {
                return reader.parts(
                    Speaker::User,
                    is_true(line, "isSidechain"),
                    items(field(attachment, "prompt")),
                );
            }
            "attachment" => reader.push(retrieved("attachment", &every_text(attachment).into())),
            "progress" if has(below(line, &["data", "message", "message"]), "role") => {
                let inner = below(line, &["data", "message"]);
                return reader.mapping(in_sub_agent, |reader| self.message(inner, reader));
            }
            kind if ECHO_LINES.contains(&kind) => {}
            _ => reader.pass_over(line),
        }
        Ok(())
    }
}

fn said(line: &Value, reader: &mut Reader) -> Result<(), Problem> {
    let is_sub_agent = is_true(line, "isSidechain") || has(line, "parent_tool_use_id");
    let is_made_up =
        ["isMeta", "isCompactSummary", "isSynthetic"].iter().any(|key| is_true(line, key));
    let change = |event| match event {
        Event::User(text) if is_made_up => {
            Some(Event::Retrieved { source: "framework".to_owned(), text })
        }
        event if is_sub_agent => in_sub_agent(event),
        event => Some(event),
    };
    reader.mapping(change, |reader| reader.message(field(line, "message")))
}
