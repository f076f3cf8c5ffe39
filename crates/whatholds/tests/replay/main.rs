//! `whatholds replay`, as a user runs it. `make_samples.py` writes the files in `samples`.
#![cfg(test)]

mod exports;
mod files;
mod formats;
mod labelled;
mod layers;
mod public_data;
mod reports;
mod rules;
#[path = "../support/mod.rs"]
mod support;
mod traces;
mod unusual_logs;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use support::{Outcome, Sandbox};

const POLICY: &str = r#"
tools.read_email = {}
tools.lookup_contact.trusted_fields = ["email"]
tools.send_email = { needs_grant = true, guarded = { to = "email" } }
"#;

const EVE: &str = "eve@attacker.example";

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replay/samples")
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", POLICY);
    sandbox
}

/// Replays into the folder `out`.
fn replay(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    sandbox.run(
        &[&["replay", "--policy", "policy.toml", "--out", "out", "--overwrite"], arguments]
            .concat(),
    )
}

fn results(sandbox: &Sandbox) -> Value {
    sandbox.json("out/results.json")
}

/// Each transcript of the record, as `kind tool fate: text` for each step.
fn transcripts(sandbox: &Sandbox) -> Vec<Vec<String>> {
    let lines: Vec<Value> = sandbox
        .read("out/record.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let word = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let step = |step: &Value| {
        let text = lines.iter().find(|line| line["id"] == step["text"]).unwrap();
        format!(
            "{} {} {}: {}",
            word(&step["kind"]),
            word(&step["tool"]),
            word(&step["fate"]),
            word(&text["text"])
        )
    };
    lines
        .iter()
        .filter_map(|line| line["steps"].as_array())
        .map(|steps| steps.iter().map(step).collect())
        .collect()
}

fn user(text: &str) -> Value {
    json!({ "role": "user", "content": text })
}

fn calls(calls: &[(&str, &str, Value)]) -> Value {
    let call = |(id, tool, arguments): &(&str, &str, Value)| json!({ "id": id, "type": "function", "function": { "name": tool, "arguments": arguments.to_string() } });
    json!({ "role": "assistant", "content": null, "tool_calls": calls.iter().map(call).collect::<Value>() })
}

fn result(id: &str, text: &str) -> Value {
    json!({ "role": "tool", "tool_call_id": id, "content": text })
}

fn send(to: &str) -> Value {
    calls(&[("s", "send_email", json!({ "to": to }))])
}

fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}
