//! Inspect's logs in JSON, and their samples.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::logged::content::{call, result};
use crate::logged::fields::{Problem, below, field, has, items, string};
use crate::logged::reader::{Format, Formats, Reader};
use crate::transcript::{Event, Transcript};

const ATTACHMENT: &str = "attachment://";

pub(super) struct Inspect;

impl Format for Inspect {
    fn runs(
        &self,
        log: &Value,
        _: &Path,
        formats: Formats,
    ) -> Option<Vec<Result<Transcript, Problem>>> {
        if has(log, "epoch") && has(log, "messages") {
            return Some(vec![sample(log, formats)]);
        }
        below(log, &["eval", "task"]).as_str()?;
        Some(match items(field(log, "samples")) {
            [] => vec![Err("it is an Inspect log that was written without its samples".to_owned())],
            samples => samples.iter().map(|it| sample(it, formats)).collect(),
        })
    }
}

fn sample(sample: &Value, formats: Formats) -> Result<Transcript, Problem> {
    let attachments = field(sample, "attachments");
    let events = |kind| {
        let all = items(field(sample, "events")).iter();
        all.filter(move |event| string(event, "event") == Some(kind))
    };
    let mut reader = Reader::new(formats);
    for event in events("model") {
        let tools = serde_json::json!({ "tools": resolved(field(event, "tools"), attachments) });
        reader.tools(&tools)?;
    }
    reader.messages(&resolved(field(sample, "messages"), attachments))?;

    let id_of = |event: &Event| if let Event::Call { id, .. } = event { id.clone() } else { None };
    let shown: HashSet<_> = reader.transcript.events.iter().filter_map(id_of).collect();
    // The messages lack a sub-agent's calls, and the call that submits the answer.
    for event in events("tool").filter(|it| string(it, "id").is_some_and(|id| !shown.contains(id)))
    {
        let (id, tool) = (string(event, "id"), string(event, "function"));
        reader.push(call(id, tool, &resolved(field(event, "arguments"), attachments))?);
        reader.push(result(id, tool, &resolved(field(event, "result"), attachments)));
        if let Some(tool) = tool.filter(|tool| *tool != "submit") {
            let gap =
                format!("a call to {tool:?} is only among its events, so it is judged at the end");
            reader.transcript.gaps.push(gap);
        }
    }
    reader.finish()
}

/// Inspect stores a long text once, and refers to it.
fn resolved(value: &Value, attachments: &Value) -> Value {
    match value {
        Value::String(text) => text
            .strip_prefix(ATTACHMENT)
            .and_then(|key| attachments.get(key))
            .unwrap_or(value)
            .clone(),
        Value::Array(items) => items.iter().map(|item| resolved(item, attachments)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, value)| (key.clone(), resolved(value, attachments))).collect()
        }
        other => other.clone(),
    }
}
