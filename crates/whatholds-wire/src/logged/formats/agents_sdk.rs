//! The traces of the OpenAI Agents SDK, as its `export` methods give them and its exporter sends them.

use serde_json::Value;

use crate::logged::fields::{field, first_field, has, items, string, type_of};
use crate::logged::reader::Format;
use crate::logged::span::{Kind, Span, is_recorded};

pub(super) struct AgentsSdk;

impl Format for AgentsSdk {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        let records = items(export.get("data").or(export.get("spans")).unwrap_or(export));
        let first = records.first().filter(|_| export.is_object())?;
        let is_ours = has(first, "span_data") || string(first, "object") == Some("trace");
        is_ours.then(|| records.iter().filter(|it| has(it, "span_data")).map(span).collect())
    }
}

fn span(record: &Value) -> Span {
    let data = field(record, "span_data");
    let recorded = |keys| {
        Some(first_field(data, keys)).filter(|it| is_recorded(it)).cloned().into_iter().collect()
    };
    let kind = match type_of(data) {
        "generation" | "response" => Some(Kind::Model),
        "function" => Some(Kind::Tool),
        "agent" => Some(Kind::Agent),
        _ => None,
    };
    Span {
        kind,
        tool: string(data, "name").map(str::to_owned),
        inputs: recorded(&["input", "_input"]),
        outputs: recorded(&["output", "response", "_response"]),
        tools: recorded(&["tools"]),
        ..Span::at(record, [&["trace_id"], &["id"], &["parent_id"], &["started_at"]])
    }
}
