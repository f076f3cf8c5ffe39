//! What one tool span says was called and returned.

use serde_json::Value;
use whatholds_record::Text;

use crate::logged::content::plain_text;
use crate::logged::fields::{field, has, parsed, unwrapped};
use crate::logged::reader::{Formats, Reader};
use crate::logged::span::Span;
use crate::transcript::{Arguments, Event};

pub(super) struct ToolRun {
    pub tool: String,
    pub id: Option<String>,
    /// `None` if the span was recorded without content.
    pub arguments: Option<Arguments>,
    pub result: Option<Text>,
}

impl ToolRun {
    pub fn read(span: &Span, formats: Formats) -> Self {
        let named = || span.name.strip_prefix("execute_tool ").unwrap_or(&span.name).to_owned();
        let mut run = Self {
            tool: span.tool.clone().unwrap_or_else(named),
            id: span.call_id.clone(),
            arguments: span.inputs.first().map(arguments),
            result: None,
        };
        let Some(output) = span.outputs.first() else { return run };
        let whole = parsed(output);
        let value = unwrapped(&whole, &["output"]);
        let mut reader = Reader::new(formats);
        // A framework's tool returns a whole message.
        let is_message = reader.is_message(value) && reader.message(value).is_ok();
        run.result = Some(match reader.transcript.events.pop().filter(|_| is_message) {
            Some(Event::Result { id, text, .. }) => {
                run.id = run.id.or(id);
                text
            }
            // So does an MCP server.
            _ if has(field(value, "content").get(0).unwrap_or(&Value::Null), "type") => {
                plain_text(field(value, "content")).into()
            }
            _ if output.is_string() && !value.is_string() => plain_text(output).into(),
            _ => plain_text(value).into(),
        });
        run
    }
}

/// A tracer that wraps a Python function logs how it was called.
fn arguments(input: &Value) -> Arguments {
    let value = parsed(input);
    let keywords = value.get("kwargs").filter(|_| has(&value, "args"));
    keywords.unwrap_or(&value).clone().into()
}
