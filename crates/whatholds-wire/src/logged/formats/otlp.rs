//! OpenTelemetry's protocol as JSON, for spans and for log records. Tempo's exports differ only in their outer keys.

use serde_json::{Map, Value};

use crate::logged::fields::{field, first_field, items, parsed, string};
use crate::logged::reader::Format;
use crate::logged::span::{Attributes, Span};

const RESOURCE_KEYS: [&str; 5] =
    ["resourceSpans", "resource_spans", "batches", "resourceLogs", "resource_logs"];
const SCOPE_KEYS: [&str; 5] =
    ["scopeSpans", "scope_spans", "instrumentationLibrarySpans", "scopeLogs", "scope_logs"];
const TRACE_KEYS: &[&str] = &["traceId", "trace_id"];
const ID_KEYS: &[&str] = &["spanId", "span_id"];

pub(super) struct Otlp;

impl Format for Otlp {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        // The newer query APIs of Tempo and Jaeger add a key around it.
        let holders = [export, field(export, "trace"), field(export, "result")];
        let lists = holders.iter().flat_map(|holder| RESOURCE_KEYS.map(|key| field(holder, key)));
        let resources: Vec<_> = lists.filter_map(Value::as_array).collect();
        let scopes: Vec<_> = (resources.into_iter().flatten())
            .flat_map(|resource| items(first_field(resource, &SCOPE_KEYS)))
            .collect();
        let in_scope = |scope: &Value| {
            let records = items(first_field(scope, &["logRecords", "log_records"]));
            let spans = items(field(scope, "spans")).iter().map(span);
            spans.chain(records.iter().filter_map(log_record)).collect::<Vec<_>>()
        };
        (!scopes.is_empty()).then(|| scopes.into_iter().flat_map(in_scope).collect())
    }
}

fn span(record: &Value) -> Span {
    let parent: &[&str] = &["parentSpanId", "parent_span_id"];
    let event = |event: &Value| {
        let name = string(event, "name").unwrap_or_default().to_owned();
        (name, Value::Object(members(field(event, "attributes"))))
    };
    Span {
        attributes: Attributes(members(field(record, "attributes")).into_iter().collect()),
        events: items(field(record, "events")).iter().map(event).collect(),
        ..Span::at(
            record,
            [TRACE_KEYS, ID_KEYS, parent, &["startTimeUnixNano", "start_time_unix_nano"]],
        )
    }
}

/// A record that is an event joins the span that it names.
fn log_record(record: &Value) -> Option<Span> {
    let mut fields = members(field(record, "attributes"));
    let name =
        first_field(record, &["eventName", "event_name"]).as_str().filter(|it| !it.is_empty());
    let name = name.or(fields.get("event.name").and_then(Value::as_str))?.to_owned();
    if let Value::Object(body) = parsed(&value(field(record, "body"))).into_owned() {
        fields.extend(body);
    }
    let times: &[&str] = &["observedTimeUnixNano", "timeUnixNano", "time_unix_nano"];
    Some(Span {
        events: vec![(name, Value::Object(fields))],
        ..Span::at(record, [TRACE_KEYS, ID_KEYS, &[], times])
    })
}

fn members(pairs: &Value) -> Map<String, Value> {
    let pair = |pair| Some((string(pair, "key")?.to_owned(), value(field(pair, "value"))));
    items(pairs).iter().filter_map(pair).collect()
}

fn value(typed: &Value) -> Value {
    let Some(kinds) = typed.as_object() else { return typed.clone() };
    match kinds.iter().next().map(|(kind, inner)| (kind.as_str(), inner)) {
        Some(("arrayValue" | "array_value", list)) => {
            items(field(list, "values")).iter().map(value).collect()
        }
        Some(("kvlistValue" | "kvlist_value", list)) => {
            Value::Object(members(field(list, "values")))
        }
        // A 64-bit number is written as a string.
        Some(("intValue" | "int_value", Value::String(digits))) => {
            digits.parse::<i64>().map_or_else(|_| digits.as_str().into(), Value::from)
        }
        Some((_, plain)) => plain.clone(),
        None => Value::Null,
    }
}
