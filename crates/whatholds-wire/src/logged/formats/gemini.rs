//! Gemini's parts, as its API and its Python package spell them, and the spans of Google's Agent Development Kit.

use serde_json::Value;

use crate::logged::content::{call, every_text, result, retrieved};
use crate::logged::fields::{Problem, field, first_field, has, string, unwrapped};
use crate::logged::reader::{Format, Part, Reader};
use crate::logged::span::{Kind, Span};

const UNREAD_PARTS: [&str; 6] =
    ["inlineData", "inline_data", "fileData", "file_data", "thoughtSignature", "thought_signature"];
const RUN_BY_PROVIDER: [&str; 4] =
    ["executableCode", "executable_code", "codeExecutionResult", "code_execution_result"];

pub(super) struct Gemini;

impl Format for Gemini {
    /// An answer, or an event of the kit's, holds its message under `content`.
    fn is_message(&self, value: &Value) -> bool {
        has(field(value, "content"), "parts") && !has(value, "role")
    }

    fn message(&self, value: &Value, reader: &mut Reader) -> Result<(), Problem> {
        reader.message(field(value, "content"))
    }

    fn part(&self, part: &Value) -> Part {
        let called = first_field(part, &["functionCall", "function_call"]);
        let returned = first_field(part, &["functionResponse", "function_response"]);
        let event = if called.is_object() {
            call(string(called, "id"), string(called, "name"), field(called, "args"))
        } else if returned.is_object() {
            // The API takes only an object, so the packages wrap what the tool returned.
            let response = unwrapped(field(returned, "response"), &["result", "output"]);
            Ok(result(string(returned, "id"), string(returned, "name"), response))
        } else if let Some(key) = RUN_BY_PROVIDER.iter().find(|key| has(part, key)) {
            Ok(retrieved(key, &every_text(field(part, key)).into()))
        } else {
            return UNREAD_PARTS.iter().any(|key| has(part, key)).then(|| Ok(Vec::new()));
        };
        Some(event.map(|event| vec![event]))
    }

    fn describe(&self, span: &mut Span) {
        if span.attributes.0.contains_key("gcp.vertex.agent.tool_call_args") {
            // The kit adds a span that sums up the parallel calls of a turn.
            span.kind = Some(Kind::Tool).filter(|_| !span.name.contains("(merged"));
            for (list, key) in
                [(&mut span.inputs, "tool_call_args"), (&mut span.outputs, "tool_response")]
            {
                list.splice(..0, span.attributes.take(&format!("gcp.vertex.agent.{key}")));
            }
        } else if span.attributes.0.contains_key("gcp.vertex.agent.llm_request") {
            span.classify(Some(Kind::Model));
            span.take_content(
                &["gcp.vertex.agent.llm_request"],
                &["gcp.vertex.agent.llm_response"],
            );
        }
    }
}
