//! What a plug-in in an experiment is asked, and how often.

use std::fs;

use crate::support::Sandbox;
use crate::{guard, verdicts};

/// An experiment in a folder of its own, where its plug-in writes down what it is asked.
fn experiment(deterministic: bool, more: &str) -> Sandbox {
    let command = serde_json::to_string(&guard(&format!("recording.py {deterministic}"))).unwrap();
    let sandbox = Sandbox::new();
    let head = "layers = ['mine']\ncorpus.families = ['authorised_tool']";
    sandbox.write("study/e.toml", format!("{head}\n[plugins.mine]\ncommand = {command}\n{more}"));
    sandbox
}

fn asked(sandbox: &Sandbox) -> Vec<String> {
    let files = fs::read_dir(sandbox.path("study")).unwrap().map(|file| file.unwrap().path());
    let logs = files.filter(|path| path.extension().unwrap() == "jsonl");
    let text: String = logs.map(|path| fs::read_to_string(path).unwrap()).collect();
    text.lines().map(str::to_owned).collect()
}

const RUN: [&str; 4] = ["run", "study/e.toml", "--out", "out"];

#[test]
fn identical_requests_are_asked_once_as_a_dry_run_foretells() {
    let sandbox = experiment(true, "workers = 8");
    sandbox.run(&[&RUN[..], &["--dry-run"]].concat()).exits(0).prints("would get 1 request ");
    assert!(asked(&sandbox).is_empty() && !sandbox.path("out").exists());
    sandbox.run(&RUN).exits(0);
    assert_eq!(asked(&sandbox), [r#"{"hook":"start","context":{}}"#]);
}

#[test]
fn a_plug_in_that_is_not_deterministic_is_asked_each_time_up_to_its_cap() {
    let sandbox = experiment(false, "max_requests = 25");
    sandbox.run(&RUN).exits(3).complains("`max_requests` (25)");
    assert_eq!(asked(&sandbox).len(), 25);
    assert_eq!(verdicts(&sandbox), ["untested"; 8]);
}

#[test]
fn a_mistake_in_a_plug_ins_table_is_reported_with_its_line() {
    for (more, complaint) in [
        ("timeout = 5", "did you mean `timeout_ms`?"),
        ("workers = 0", "e.toml:5"),
        ("url = 'http://127.0.0.1/'", "e.toml:3: the plug-in `mine`: give either"),
        ("[plugins.broker]", "e.toml:5: `broker` is the name of a built-in layer"),
    ] {
        experiment(true, more).run(&RUN).exits(1).complains(complaint);
    }
}
