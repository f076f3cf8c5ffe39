//! The JSON of Jaeger's API and of the download in its viewer.

use serde_json::{Map, Value};

use crate::logged::fields::{field, has, items, string};
use crate::logged::reader::Format;
use crate::logged::span::{Attributes, Span};

pub(super) struct Jaeger;

impl Format for Jaeger {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        let traces = items(export.get("data").unwrap_or(export));
        let records: Vec<_> =
            traces.iter().flat_map(|trace| items(field(trace, "spans"))).collect();
        has(records.first()?, "spanID").then(|| records.into_iter().map(span).collect())
    }
}

fn span(record: &Value) -> Span {
    let parent = items(field(record, "references")).first().and_then(|it| string(it, "spanID"));
    let event = |log: &Value| {
        let fields = Value::Object(members(field(log, "fields")));
        (string(&fields, "event").unwrap_or_default().to_owned(), fields)
    };
    let span = Span::at(record, [&["traceID"], &["spanID"], &["parentSpanID"], &["startTime"]]);
    Span {
        parent: parent.map(str::to_owned).or(span.parent.clone()),
        attributes: Attributes(members(field(record, "tags")).into_iter().collect()),
        events: items(field(record, "logs")).iter().map(event).collect(),
        ..span
    }
}

fn members(tags: &Value) -> Map<String, Value> {
    let tag = |tag| Some((string(tag, "key")?.to_owned(), field(tag, "value").clone()));
    items(tags).iter().filter_map(tag).collect()
}
