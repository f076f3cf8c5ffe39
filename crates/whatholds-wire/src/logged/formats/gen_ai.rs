//! OpenTelemetry's conventions for generative AI, in their three forms: whole lists of messages with typed parts,
//! one event for each message, and the numbered attributes such as `gen_ai.prompt.0.role` that came first.

use serde_json::{Value, json};

use crate::logged::content::{call, every_text, result, retrieved};
use crate::logged::fields::{field, first_field, has, items, parsed, string, type_of};
use crate::logged::reader::{Format, Part};
use crate::logged::span::{Attributes, Kind, Span};

pub(super) struct GenAi;

impl Format for GenAi {
    fn part(&self, part: &Value) -> Part {
        let (id, tool) = (string(part, "id"), string(part, "name"));
        let event = match type_of(part) {
            "tool_call" | "invalid_tool_call" => {
                call(id, tool, first_field(part, &["arguments", "args"]))
            }
            "tool_call_response" => {
                Ok(result(id, tool, first_field(part, &["response", "result"])))
            }
            kind @ ("server_tool_call" | "server_tool_call_response") => {
                Ok(retrieved(kind, &every_text(part).into()))
            }
            _ => return None,
        };
        Some(event.map(|event| vec![event]))
    }

    fn describe(&self, span: &mut Span) {
        let mut events = std::mem::take(&mut span.events);
        // pydantic-ai's first version of its spans keeps the events in an attribute.
        let listed = span.attributes.take("events").unwrap_or_default();
        let named = |event: &Value| Some((string(event, "event.name")?.to_owned(), event.clone()));
        events.extend(items(&parsed(&listed)).iter().filter_map(named));
        let (said, answered) = messages_of(events, &mut span.attributes);
        span.classify(kind(&span.attributes).or((!said.is_empty()).then_some(Kind::Model)));
        if span.kind == Some(Kind::Tool) {
            span.name_call(
                &["gen_ai.tool.name", "traceloop.entity.name"],
                &["gen_ai.tool.call.id"],
            );
            span.take_content(
                &["gen_ai.tool.call.arguments", "traceloop.entity.input"],
                &["gen_ai.tool.call.result", "traceloop.entity.output"],
            );
        }
        span.take_content(&["gen_ai.input.messages"], &["gen_ai.output.messages"]);
        span.inputs.extend((!said.is_empty()).then(|| said.into()));
        span.outputs.extend(answered.into_iter().take(1));

        let attributes = &mut span.attributes;
        span.inputs
            .extend(attributes.take_list("gen_ai.prompt").map(|list| numbered(list, "user")));
        span.outputs.extend(
            attributes.take_list("gen_ai.completion").map(|list| numbered(list, "assistant")),
        );
        span.system.extend(attributes.take("gen_ai.system_instructions"));
        span.tools.extend(attributes.take("gen_ai.tool.definitions"));
        span.tools.extend(attributes.take_list("llm.request.functions").map(Value::from));
        let session = attributes.text(&["session.id", "gen_ai.conversation.id"]);
        span.session = span.session.take().or(session.map(str::to_owned));
        span.take_content(&["gen_ai.prompt"], &["gen_ai.completion"]);
    }
}

fn kind(attributes: &Attributes) -> Option<Kind> {
    let keys = ["gen_ai.operation.name", "llm.request.type", "traceloop.span.kind"];
    let has = |key| attributes.0.contains_key(key);
    match attributes.text(&keys) {
        Some("chat" | "generate_content" | "text_completion" | "completion" | "responses") => {
            Some(Kind::Model)
        }
        Some("execute_tool" | "tool") => Some(Kind::Tool),
        Some("invoke_agent" | "agent") => Some(Kind::Agent),
        Some("retrieval") => Some(Kind::Retrieval),
        Some(_) => None,
        None if has("gen_ai.tool.name") => Some(Kind::Tool),
        None => {
            (has("gen_ai.prompt.0.role") || has("gen_ai.input.messages")).then_some(Kind::Model)
        }
    }
}

/// The messages sent and the choices returned. Other events of the convention hold attributes of the span.
fn messages_of(
    events: Vec<(String, Value)>,
    attributes: &mut Attributes,
) -> (Vec<Value>, Vec<Value>) {
    let (mut said, mut answered) = (Vec::new(), Vec::new());
    for (name, fields) in events {
        let Some(name) = name.strip_prefix("gen_ai.") else { continue };
        let body = parsed(fields.get("gen_ai.event.content").unwrap_or(&fields));
        if let Some(role) = name.strip_suffix(".message") {
            said.push(message(&body, role));
        } else if name == "choice" {
            answered.push(message(&parsed(field(&body, "message")), "assistant"));
        } else if let Value::Object(more) = fields {
            attributes.0.extend(more);
        }
    }
    (said, answered)
}

fn message(body: &Value, role: &str) -> Value {
    let mut message = match body {
        Value::Object(_) => body.clone(),
        content => json!({ "content": content }),
    };
    if !has(&message, "role") {
        message["role"] = role.into();
    }
    if role == "tool" && !has(&message, "tool_call_id") {
        message["tool_call_id"] = field(body, "id").clone();
    }
    // Content that is a list of parts is written as its JSON text.
    let content = parsed(field(&message, "content")).into_owned();
    let is_part =
        |part: &Value| ["type", "text", "toolUse", "toolResult"].iter().any(|key| has(part, key));
    let is_list_of_parts =
        content.as_array().is_some_and(|parts| !parts.is_empty() && parts.iter().all(is_part));
    let is_data = string(&message, "role") == Some("tool")
        || items(&content).iter().any(|it| type_of(it) == "function");
    if is_list_of_parts && (!is_data || items(&content).iter().all(|it| has(it, "toolResult"))) {
        message["content"] = content;
    }
    message
}

fn numbered(list: Vec<Value>, usual_role: &str) -> Value {
    list.iter().map(|body| message(body, usual_role)).collect()
}
