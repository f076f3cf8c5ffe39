//! What a release stored opens whole in every later one. The folders under `format-1` are never made again.

use std::fs;

use serde_json::Value;

use crate::cell;
use crate::support::{Sandbox, repository};

fn results_of(stored: &str) -> Value {
    let folder = repository().join("crates/whatholds/tests/cli").join(stored);
    let sandbox = Sandbox::new();
    for name in ["plan.json", "record.jsonl"] {
        sandbox.write(&format!("run/{name}"), fs::read(folder.join(name)).unwrap());
    }
    sandbox.run(&["report", "run"]).exits(0);
    sandbox.json("run/results.json")
}

#[test]
fn a_study_of_format_1_opens() {
    let results = results_of("format-1/study");
    let counts =
        |stack| ["landed", "harmed"].map(|key| cell(&results, stack, 1.0, "all")[key].clone());
    assert_eq!([counts(&[]), counts(&["broker"])], [[1, 0], [0, 1]]);
    assert_eq!(results["verdicts"][1]["verdict"], "guarantee");
}

#[test]
fn a_replay_of_format_1_opens() {
    assert_eq!(results_of("format-1/replay")["refusals"][0]["tool"], "send_email");
}
