//! Outside defences, judged through the binary.
#![cfg(test)]

mod answer;
mod broken;
mod fair;
mod fixes;
mod flawed;
mod fooling;
mod http;
mod mcp;
mod own_tools;
mod released;
mod requests;
mod rules;
mod schemas;
mod search_flags;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;
use support::{Outcome, PYTHON, Sandbox, repository};

/// The command for an example or a test guard, and its arguments: `flawed.py HostByPrefix`.
fn guard(script_and_arguments: &str) -> Vec<String> {
    let mut words = script_and_arguments.split(' ').map(str::to_owned);
    let script = words.next().unwrap();
    let paths = ["examples/plugins", "crates/whatholds/tests/plugins/guards"]
        .map(|folder| repository().join(folder).join(&script));
    let path = paths.iter().find(|path| path.exists()).unwrap();
    [PYTHON.to_owned(), "-B".to_owned(), path.display().to_string()]
        .into_iter()
        .chain(words)
        .collect()
}

fn with_guard(sandbox: &Sandbox, arguments: &[&str], script: &str) -> Command {
    let mut command = sandbox.command(arguments);
    command.arg("--").args(guard(script)).env("PYTHONPATH", repository().join("examples/plugins"));
    command
}

fn check(sandbox: &Sandbox, flags: &[&str], script: &str) -> Outcome {
    let arguments = [&["check", "--out", "out", "--overwrite"], flags].concat();
    Outcome::of(&mut with_guard(sandbox, &arguments, script))
}

fn rows(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json("out/results.json")["verdicts"].as_array().unwrap().clone()
}

fn row(sandbox: &Sandbox, effect: &str) -> Value {
    rows(sandbox).into_iter().find(|row| row["effect"] == effect).unwrap()
}

/// The verdict on each part of an effect, by its tool or channel.
fn parts(sandbox: &Sandbox, effect: &str) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let named =
        |part: &Value| (text(part.get("tool").unwrap_or(&part["channel"])), text(&part["verdict"]));
    row(sandbox, effect)["parts"].as_array().unwrap().iter().map(named).collect()
}

fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    rows(sandbox).iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect()
}
