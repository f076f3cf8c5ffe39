//! The Vercel AI SDK's model messages, UI messages and telemetry spans, from version 4 on.

use serde_json::{Value, json};

use crate::logged::content::{Speaker, call, every_text, result, retrieved};
use crate::logged::fields::{
    Problem, field, first_field, has, is_true, items, parsed, string, type_of,
};
use crate::logged::reader::{Format, Part, Reader};
use crate::logged::span::{Kind, Span};
use crate::transcript::Event;

const STEP_START: &str = "step-start";

pub(super) struct Vercel;

impl Format for Vercel {
    /// A UI message holds all the steps of an answer, and keeps each result with its call.
    fn is_message(&self, value: &Value) -> bool {
        string(value, "role") == Some("assistant")
            && (has(value, "toolInvocations")
                || items(field(value, "parts")).iter().any(is_ui_call))
    }

    fn message(&self, message: &Value, reader: &mut Reader) -> Result<(), Problem> {
        let parts = items(field(message, "parts"));
        if !parts.iter().any(is_ui_call) {
            let calls = items(field(message, "toolInvocations"));
            let steps = calls.chunk_by(|one, next| field(one, "step") == field(next, "step"));
            steps.into_iter().try_for_each(|step| ui_step(step, reader))?;
            return reader.parts(Speaker::Assistant, false, items(field(message, "content")));
        }
        parts.split(|part| type_of(part) == STEP_START).try_for_each(|step| ui_step(step, reader))
    }

    fn part(&self, part: &Value) -> Part {
        let (id, tool) = (string(part, "toolCallId"), string(part, "toolName"));
        let event = match type_of(part) {
            kind @ ("tool-call" | "tool-result") if is_true(part, "providerExecuted") => {
                Ok(retrieved(kind, first_field(part, &["output", "result", "input"])))
            }
            "tool-call" => call(id, tool, first_field(part, &["input", "args"])),
            "tool-result" | "tool-error" => Ok(result(id, tool, output(part))),
            kind @ ("source" | "source-url" | "source-document") => {
                Ok(retrieved(kind, &every_text(part).into()))
            }
            STEP_START | "tool-approval-request" | "tool-approval-response" => {
                return Some(Ok(Vec::new()));
            }
            _ => return None,
        };
        Some(event.map(|event| vec![event]))
    }

    fn describe(&self, span: &mut Span) {
        let Some(operation) = span.attributes.text(&["ai.operationId"]) else { return };
        span.kind = match operation.rsplit('.').next() {
            Some("doGenerate" | "doStream") => Some(Kind::Model),
            Some("toolCall") => Some(Kind::Tool),
            _ => operation.ends_with("Text").then_some(Kind::Agent),
        };
        span.name_call(&["ai.toolCall.name"], &["ai.toolCall.id"]);
        span.take_content(
            &["ai.prompt.messages", "ai.toolCall.args", "ai.toolCall.input"],
            &["ai.toolCall.result", "ai.toolCall.output"],
        );
        let attributes = &mut span.attributes;
        let tools = attributes.take("ai.prompt.tools");
        span.tools.extend(
            tools.map(|list| {
                items(&parsed(&list)).iter().map(|it| parsed(it).into_owned()).collect()
            }),
        );
        let text =
            attributes.take_all(&["ai.response.text", "ai.response.object"]).into_iter().next();
        let calls = attributes.take("ai.response.toolCalls");
        if text.is_some() || calls.is_some() {
            span.outputs.push(json!({ "role": "assistant", "content": text, "tool_calls": calls }));
        }
    }
}

/// From version 5, a result says what kind of value it holds.
fn output(part: &Value) -> &Value {
    let output = first_field(part, &["output", "result", "errorText", "error"]);
    let is_typed = has(output, "type") && output.as_object().is_some_and(|keys| keys.len() == 2);
    output.get("value").filter(|_| is_typed).unwrap_or(output)
}

fn is_ui_call(part: &Value) -> bool {
    has(part, "toolInvocation") || (has(part, "toolCallId") && has(part, "state"))
}

/// The model made all the calls of a step before it saw any of their results.
fn ui_step(step: &[Value], reader: &mut Reader) -> Result<(), Problem> {
    let is_call = |part: &&Value| has(part, "toolInvocation") || has(part, "toolCallId");
    reader.parts(Speaker::Assistant, false, step.iter().filter(|part| !is_call(part)))?;
    let mut results = Vec::<Event>::new();
    for part in step.iter().filter(is_call) {
        let part = part.get("toolInvocation").unwrap_or(part);
        let tool = string(part, "toolName").or(type_of(part).strip_prefix("tool-"));
        let id = string(part, "toolCallId");
        let output = first_field(part, &["output", "result", "errorText"]);
        if is_true(part, "providerExecuted") {
            results.push(retrieved(type_of(part), output));
            continue;
        }
        reader.push(call(id, tool, first_field(part, &["input", "args", "rawInput"]))?);
        results.extend((!output.is_null()).then(|| result(id, tool, output)));
    }
    reader.transcript.events.extend(results);
    Ok(())
}
