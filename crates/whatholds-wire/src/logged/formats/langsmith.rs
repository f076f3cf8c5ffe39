//! LangSmith's runs, as a list or as a tree, and the attributes that its package sends.

use serde_json::Value;

use crate::logged::conversations;
use crate::logged::fields::{below, field, has, items, string};
use crate::logged::reader::Format;
use crate::logged::span::{Kind, Span};

pub(super) struct LangSmith;

impl Format for LangSmith {
    fn spans(&self, export: &Value) -> Option<Vec<Span>> {
        let lists = ["runs", "post", "patch"].map(|key| items(field(export, key)));
        let runs: Vec<_> = if has(export, "run_type") {
            vec![export]
        } else {
            lists.into_iter().flatten().collect()
        };
        runs.first().filter(|run| has(run, "run_type") || has(run, "dotted_order"))?;
        let mut spans = Vec::new();
        runs.into_iter().for_each(|run| add(run, None, &mut spans));
        Some(spans)
    }

    fn describe(&self, span: &mut Span) {
        span.classify(span.attributes.text(&["langsmith.span.kind"]).and_then(kind));
    }
}

fn kind(run_type: &str) -> Option<Kind> {
    match run_type {
        "llm" | "chat_model" => Some(Kind::Model),
        "tool" => Some(Kind::Tool),
        "retriever" => Some(Kind::Retrieval),
        _ => None,
    }
}

fn add(run: &Value, above: Option<(&str, &str)>, spans: &mut Vec<Span>) {
    let kind = string(run, "run_type").and_then(kind);
    // A package that is told to hide a run's inputs sends an empty object.
    let is_recorded = |value: &&Value| value.as_object().is_some_and(|keys| !keys.is_empty());
    let recorded = |key| run.get(key).filter(is_recorded).cloned().into_iter().collect();
    let tools = below(run, &["extra", "invocation_params", "tools"]);
    let mut span = Span {
        kind,
        session: conversations::id_of(field(run, "extra")),
        inputs: recorded("inputs"),
        outputs: recorded("outputs"),
        tools: tools.as_array().map(|_| tools.clone()).into_iter().collect(),
        ..Span::at(run, [&["trace_id"], &["id", "run_id"], &["parent_run_id"], &["start_time"]])
    };
    if let Some((trace, parent)) = above {
        (span.trace, span.parent) = (trace.to_owned(), Some(parent.to_owned()));
    } else if span.trace.is_empty() && has(run, "child_runs") {
        span.trace = span.id.clone();
    }
    let (trace, id) = (span.trace.clone(), span.id.clone());
    spans.push(span);
    items(field(run, "child_runs")).iter().for_each(|child| add(child, Some((&trace, &id)), spans));
}
