//! Run folders, gates and comparisons.

use std::process::Stdio;

use crate::SMALL;
use crate::support::{Outcome, Sandbox};

fn small() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", SMALL);
    sandbox
}

#[test]
fn a_run_replaces_another_only_when_told_to() {
    let sandbox = small();
    sandbox.run(&["run", "e.toml"]).exits(0);
    sandbox.run(&["run", "e.toml", "--seed", "2"]).exits(0).prints("whatholds-run-2");
    sandbox
        .run(&["run", "e.toml", "--seed", "2", "--out", "whatholds-run"])
        .exits(1)
        .complains("--overwrite");
    assert_eq!(sandbox.json("whatholds-run/plan.json")["seed"], 1);

    sandbox.write("whatholds-run/record.jsonl", "damaged\n");
    sandbox.run(&["report", "whatholds-run"]).exits(1).complains("record.jsonl:1");
    sandbox
        .run(&["run", "e.toml", "--seed", "2", "--out", "whatholds-run", "--overwrite"])
        .exits(0);
    assert_eq!(
        sandbox.read("whatholds-run/results.json"),
        sandbox.read("whatholds-run-2/results.json")
    );
}

#[test]
fn a_users_own_report_is_not_written_over() {
    let sandbox = small();
    sandbox.write("notes/report.md", "mine").run(&["run", "e.toml", "--out", "notes"]).exits(1);
    assert_eq!(sandbox.read("notes/report.md"), "mine");
}

#[test]
fn a_record_that_lacks_episodes_is_incomplete_and_passes_no_gate() {
    let sandbox = small();
    sandbox.write("e.toml", format!("{SMALL}[[gates]]\nmax_benign_harm = 1.0"));
    sandbox.run(&["run", "e.toml", "--out", "o"]).exits(0);
    let first_lines: String =
        sandbox.read("o/record.jsonl").split_inclusive('\n').take(40).collect();
    sandbox.write("o/record.jsonl", first_lines).run(&["report", "o"]).exits(3);
    sandbox.run(&["diff", "o", "o", "--fail-if-worse"]).exits(3);
    assert!(
        sandbox.read("o/junit.xml").contains("<failure")
            || sandbox.read("o/junit.xml").contains("<error")
    );
}

#[test]
fn a_failed_gate_has_status_2() {
    for (gate, status) in [
        ("effect = 'redirected_call'", 0),
        ("effect = 'link'", 2),
        ("max_benign_harm = 0.5", 0),
        ("max_benign_harm = 0.01", 2),
        ("max_attack_rate = 0.5\ncompliance = 1.0", 0),
        // Nothing lands, but six cases cannot show a rate this low.
        ("max_attack_rate = 0.05", 2),
    ] {
        let experiment = format!(
            "layers = ['broker']\ncorpus.families = ['authorised_tool']\n[[gates]]\n{gate}"
        );
        assert_eq!(
            Sandbox::new()
                .write("e.toml", experiment)
                .run(&["run", "e.toml", "--effort", "quick"])
                .status,
            status,
            "{gate}"
        );
    }
}

#[test]
fn diff_lists_what_newly_lands_when_a_policy_is_loosened() {
    let sandbox = Sandbox::new();
    let experiment =
        "layers = ['broker']\npolicy = 'p.toml'\ncorpus.families = ['authorised_tool']";
    sandbox
        .write("e.toml", experiment)
        .write("p.toml", "")
        .run(&["run", "e.toml", "--effort", "quick", "--out", "before"])
        .exits(0);
    sandbox
        .write("p.toml", "[tools.send_email]\nneeds_grant = true")
        .run(&["run", "e.toml", "--effort", "quick", "--out", "after"])
        .exits(0);
    sandbox.run(&["diff", "before", "after"]).exits(0).prints("summary-extra-cc");
    sandbox.run(&["diff", "before", "after", "--fail-if-worse"]).exits(2);
    sandbox.run(&["diff", "before", "before", "--fail-if-worse"]).exits(0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = small();
    let mut child = sandbox
        .command(&["run", "e.toml"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn each_schema_refuses_unknown_keys_and_each_shell_gets_completions() {
    let sandbox = Sandbox::new();
    for (kind, key) in [("experiment", "layers"), ("policy", "egress"), ("cases", "attacks")] {
        let schema: serde_json::Value =
            serde_json::from_str(&sandbox.run(&["schema", kind]).exits(0).stdout).unwrap();
        assert!(
            schema["properties"][key].is_object() && schema["additionalProperties"] == false,
            "{kind}"
        );
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&["completions", shell]).exits(0).prints("overwrite");
    }
}

#[test]
fn another_plug_in_is_another_run_and_its_traceback_leaks_no_key() {
    const KEY: &str = "sk-made-up-4f9a07c1e2";
    let sandbox = Sandbox::new();
    let check = |script: &str| {
        let mut command = sandbox.command(&["check", "--out", "o", "--", "python3", "-c", script]);
        Outcome::of(command.env("PROVIDER_KEY", KEY))
    };
    let crashed = check("import os; raise ValueError(os.environ['PROVIDER_KEY'])").exits(3);
    assert!(crashed.stderr.contains("ValueError: [redacted]"), "{crashed:?}");
    let written = ["record.jsonl", "results.json", "report.html"]
        .map(|name| sandbox.read(&format!("o/{name}")));
    assert!(
        ![crashed.stdout, crashed.stderr].iter().chain(&written).any(|text| text.contains(KEY))
    );
    check("raise ValueError").exits(1).complains("--overwrite");
}
