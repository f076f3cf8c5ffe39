//! OpenInference's attributes, which Phoenix and Arize read.

use serde_json::{Value, json};

use crate::logged::fields::{below, field, items, parsed};
use crate::logged::reader::Format;
use crate::logged::span::{Attributes, Kind, Span};

pub(super) struct OpenInference;

impl Format for OpenInference {
    fn describe(&self, span: &mut Span) {
        let kind = span.attributes.text(&["openinference.span.kind"]).map(str::to_ascii_uppercase);
        span.classify(match kind.as_deref() {
            Some("LLM") => Some(Kind::Model),
            Some("TOOL") => Some(Kind::Tool),
            Some("RETRIEVER") => Some(Kind::Retrieval),
            Some("AGENT") => Some(Kind::Agent),
            _ => None,
        });
        span.name_call(&["tool.name"], &["tool.id", "tool_call.id"]);
        let attributes = &mut span.attributes;
        let documents = list(attributes, "retrieval.documents");
        let contents = documents.iter().map(|it| below(it, &["document", "content"]).clone());
        span.outputs.extend((!documents.is_empty()).then(|| contents.collect()));
        let schemas = list(attributes, "llm.tools");
        let tools =
            schemas.iter().map(|it| parsed(below(it, &["tool", "json_schema"])).into_owned());
        span.tools.extend((!schemas.is_empty()).then(|| tools.collect()));
        // A span keeps only so many attributes, so the numbered ones are the likelier to be cut short.
        span.take_content(&["input.value"], &["output.value"]);
        for (alternatives, key) in
            [(&mut span.inputs, "llm.input_messages"), (&mut span.outputs, "llm.output_messages")]
        {
            let messages = list(&mut span.attributes, key);
            alternatives
                .extend((!messages.is_empty()).then(|| messages.iter().map(message).collect()));
        }
    }
}

/// Phoenix exports the numbered attributes as a list again.
fn list(attributes: &mut Attributes, key: &str) -> Vec<Value> {
    let whole = attributes.take(key).unwrap_or_default();
    for (index, item) in items(&whole).iter().enumerate() {
        let members = Attributes::flattening(item).0.into_iter();
        attributes.0.extend(members.map(|(name, value)| (format!("{key}.{index}.{name}"), value)));
    }
    attributes.take_list(key).unwrap_or_default()
}

fn message(numbered: &Value) -> Value {
    let Some(fields) = numbered.get("message").filter(|fields| fields.is_object()) else {
        return numbered.clone();
    };
    let each = |list, key| {
        items(field(fields, list)).iter().map(|it| field(it, key).clone()).collect::<Vec<_>>()
    };
    let mut message = fields.clone();
    let parts = each("contents", "message_content");
    if !parts.is_empty() {
        // A call among the parts is in `tool_calls` too.
        message["content"] =
            parts.into_iter().filter(|part| field(part, "type") != "tool_use").collect();
    }
    let mut calls = each("tool_calls", "tool_call");
    calls
        .iter_mut()
        .filter(|call| call.is_object())
        .for_each(|call| call["type"] = "function".into());
    if let Some(name) = fields.get("function_call_name") {
        calls.push(
            json!({ "name": name, "arguments": field(fields, "function_call_arguments_json") }),
        );
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}
