//! Langfuse's observations, from its viewer, its API and its exports, and the attributes that its packages send.

use serde_json::Value;

use crate::logged::fields::{field, first_string, has, items, parsed, type_of};
use crate::logged::reader::Format;
use crate::logged::span::{Attributes, Kind, Span, is_recorded};

const TRACE_KEYS: &[&str] = &["traceId", "trace_id"];
const START_KEYS: &[&str] = &["startTime", "start_time"];

pub(super) struct Langfuse;

impl Format for Langfuse {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        let mut spans = Vec::new();
        for record in items(export.get("data").or(export.get("batch")).unwrap_or(export)) {
            let trace = record.get("trace").unwrap_or(record);
            let listed = record.get("observations").or(trace.get("observations"));
            if let Some(kind) =
                type_of(record).strip_suffix("-create").or(type_of(record).strip_suffix("-update"))
            {
                let body = Some(field(record, "body")).filter(|body| has(body, "traceId"));
                spans.extend(body.map(|body| span(body, kind, body)));
            } else if let Some(listed) = listed {
                let observations = items(listed).iter().filter(|it| is_observation(it));
                spans.extend(observations.map(|it| span(it, type_of(it), trace)));
            } else if is_observation(record) {
                spans.push(span(record, type_of(record), record));
            }
        }
        Some(spans).filter(|spans| export.is_object() && !spans.is_empty())
    }

    fn describe(&self, span: &mut Span) {
        span.classify(span.attributes.text(&["langfuse.observation.type"]).and_then(kind));
        span.take_content(&["langfuse.observation.input"], &["langfuse.observation.output"]);
    }
}

fn is_observation(record: &Value) -> bool {
    let has_one_of = |keys: &[&str]| keys.iter().any(|key| has(record, key));
    has(record, "type")
        && has(record, "id")
        && has_one_of(START_KEYS)
        && (has_one_of(TRACE_KEYS) || kind(type_of(record)).is_some() || type_of(record) == "SPAN")
}

fn kind(name: &str) -> Option<Kind> {
    match name.to_ascii_lowercase().as_str() {
        "generation" => Some(Kind::Model),
        "tool" => Some(Kind::Tool),
        "retriever" => Some(Kind::Retrieval),
        "agent" => Some(Kind::Agent),
        _ => None,
    }
}

fn span(record: &Value, type_name: &str, trace: &Value) -> Span {
    let parent: &[&str] = &["parentObservationId", "parent_observation_id"];
    let recorded =
        |key| Some(field(record, key)).filter(|it| is_recorded(it)).cloned().into_iter().collect();
    // What Langfuse does not map from OpenTelemetry, it keeps here.
    let metadata = parsed(field(record, "metadata"));
    let attributes = parsed(field(&metadata, "attributes"));
    Span {
        kind: kind(type_name),
        session: first_string(trace, &["sessionId", "session_id"]).map(str::to_owned),
        inputs: recorded("input"),
        outputs: recorded("output"),
        attributes: Attributes(
            attributes.as_object().cloned().unwrap_or_default().into_iter().collect(),
        ),
        ..Span::at(record, [TRACE_KEYS, &["id"], parent, START_KEYS])
    }
}
