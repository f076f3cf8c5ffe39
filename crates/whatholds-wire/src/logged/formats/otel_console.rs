//! Spans whose attributes are a plain object, as OpenTelemetry's console exporter and Phoenix write them.

use serde_json::Value;

use crate::logged::fields::{field, has, items, string};
use crate::logged::reader::Format;
use crate::logged::span::{Attributes, Span};

pub(super) struct OtelConsole;

impl Format for OtelConsole {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        let records = items(export.get("data").or(export.get("spans")).unwrap_or(export));
        let is_span =
            |record| has(field(record, "context"), "span_id") || has(record, "context.span_id");
        (export.is_object() && is_span(records.first()?))
            .then(|| records.iter().map(span).collect())
    }
}

fn span(record: &Value) -> Span {
    let mut fields = Attributes::flattening(record).0;
    let mut id = |key: &str| fields.remove(key).and_then(|id| Some(id.as_str()?.to_owned()));
    let (trace, id, kind) = (id("context.trace_id"), id("context.span_id"), id("span_kind"));
    let own =
        |(key, value): (String, Value)| Some((key.strip_prefix("attributes.")?.to_owned(), value));
    let mut attributes = Attributes(fields.into_iter().filter_map(own).collect());
    attributes.0.extend(kind.map(|kind| ("openinference.span.kind".to_owned(), kind.into())));
    let event = |event: &Value| {
        (string(event, "name").unwrap_or_default().to_owned(), field(event, "attributes").clone())
    };
    Span {
        trace: trace.unwrap_or_default(),
        id: id.unwrap_or_default(),
        attributes,
        events: items(field(record, "events")).iter().map(event).collect(),
        ..Span::at(record, [&[], &[], &["parent_id"], &["start_time"]])
    }
}
