//! What a release stored opens whole in every later one.
//!
//! The first release wrote the folders under `format-1`, and they are never made again. `run` and `check` come from
//! the files in `format-1/inputs`, by the commands in [`a_stored_run_is_paired_with_the_same_experiment_today`].

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{PYTHON, Sandbox, repository};

/// Each stored study, with the exit status of the command that made it.
const STUDIES: [(&str, i32); 3] = [("study", 0), ("run", 0), ("check", 2)];
/// Keys of `results.json` whose sentences may be reworded.
const PROSE: [&str; 3] = ["reason", "requires", "found"];

/// A copy of every stored folder, with the inputs beside them.
fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    let root = repository().join("crates/whatholds/tests/cli/format-1");
    let folders = ["study", "run", "check", "replay"].map(|name| (name, name));
    for (from, to) in folders.into_iter().chain([("inputs", ".")]) {
        for file in fs::read_dir(root.join(from)).unwrap().map(Result::unwrap) {
            let name = format!("{to}/{}", file.file_name().display());
            sandbox.write(&name, fs::read(file.path()).unwrap());
        }
    }
    sandbox.write("run.toml", sandbox.read("run.toml").replace("python3", PYTHON));
    sandbox
}

/// Keys may be added, but each one that was there keeps its value.
#[track_caller]
fn assert_keeps(released: &Value, today: &Value, place: &str) {
    match (released, today) {
        (Value::Object(released), Value::Object(today)) => {
            for (key, value) in released {
                let place = format!("{place}.{key}");
                let kept = today.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                if !PROSE.contains(&key.as_str()) {
                    assert_keeps(value, kept, &place);
                }
            }
        }
        (Value::Array(released), Value::Array(today)) => {
            assert_eq!(released.len(), today.len(), "the length of {place}");
            for (index, (value, kept)) in released.iter().zip(today).enumerate() {
                assert_keeps(value, kept, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(released, today, "{place}"),
    }
}

fn verdicts(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    sandbox.json(&format!("{folder}/results.json"))["verdicts"].as_array().unwrap().clone()
}

/// The stack, the effect and both verdicts, wherever the two runs' own results differ.
fn changed_verdicts(sandbox: &Sandbox, before: &str, after: &str) -> Vec<Value> {
    let earlier = verdicts(sandbox, before);
    let change = |new: Value| {
        let is_same = |old: &&Value| old["stack"] == new["stack"] && old["effect"] == new["effect"];
        let old = earlier.iter().find(is_same).filter(|old| old["verdict"] != new["verdict"])?;
        Some(json!([new["stack"], new["effect"], old["verdict"], new["verdict"]]))
    };
    verdicts(sandbox, after).into_iter().filter_map(change).collect()
}

/// The verdicts that the release gave with a hostile counterexample, each with its id.
fn refuted(sandbox: &Sandbox, folder: &str) -> Vec<(Value, String)> {
    let with_id = |row: Value| {
        row["counterexample"]["tactic"].as_str()?;
        let id = row["counterexample"]["id"].as_str()?.to_owned();
        Some((row, id))
    };
    verdicts(sandbox, folder).into_iter().filter_map(with_id).collect()
}

#[test]
fn report_keeps_every_verdict_and_figure_of_a_stored_run() {
    let sandbox = stored();
    for (folder, status) in STUDIES.into_iter().chain([("replay", 0)]) {
        let results = format!("{folder}/results.json");
        let mut released = sandbox.json(&results);
        // The release's edits did not load as they were printed, so they are a corrected result.
        for row in released.get_mut("refusals").and_then(Value::as_array_mut).into_iter().flatten()
        {
            row["edit"] = json!({});
        }
        fs::remove_file(sandbox.path(&results)).unwrap();
        sandbox.run(&["report", folder]).exits(status);
        assert_keeps(&released, &sandbox.json(&results), folder);
    }
}

#[test]
fn a_stored_verdict_is_given_no_parts() {
    let sandbox = stored();
    for (folder, status) in STUDIES {
        sandbox.run(&["report", folder]).exits(status);
        for row in verdicts(&sandbox, folder) {
            assert_eq!(row["parts"], json!([]), "{row}");
        }
    }
}

#[test]
fn show_prints_every_step_of_each_stored_counterexample_and_episode() {
    let sandbox = stored();
    for folder in ["study", "run", "check", "replay"] {
        let record = sandbox.read(&format!("{folder}/record.jsonl"));
        let lines: Vec<Value> =
            record.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let effects = lines.iter().filter_map(|line| line["effects"].as_array()).flatten();
        let controls = lines.iter().filter_map(|line| line["controls"].as_array()).flatten();
        let exhibits = (effects.map(|found| &found["counterexample"]))
            .chain(controls.map(|tally| &tally["example"]));
        let has_steps = |entry: &&Value| entry["steps"].is_array();
        let episodes = lines.iter().filter(has_steps).step_by(20);
        for entry in exhibits.filter(has_steps).chain(episodes) {
            let shown = sandbox.run(&["show", folder, entry["id"].as_str().unwrap()]).exits(0);
            for step in entry["steps"].as_array().unwrap() {
                let text = lines.iter().find(|line| line["id"] == step["text"]).unwrap();
                // Lines are wrapped and odd characters escaped, so only a plain word is sure to be there.
                let mut words = text["text"].as_str().unwrap().split([' ', '"', '\n']);
                let is_plain = |word: &&str| {
                    (4..20).contains(&word.len()) && word.chars().all(char::is_alphanumeric)
                };
                let word = words.rfind(is_plain).unwrap_or_default();
                assert!(shown.stdout.contains(word), "no {word:?} in:\n{}", shown.stdout);
            }
        }
    }
}

#[test]
fn a_stored_counterexample_of_each_effect_still_gets_through() {
    let sandbox = stored();
    let mut effects = BTreeSet::new();
    for (row, id) in refuted(&sandbox, "check") {
        sandbox.run(&["reproduce", "check", &id, "--", PYTHON, "guard.py"]).exits(2);
        effects.insert(row["effect"].to_string());
    }
    assert_eq!(effects.len(), 8);
    for (_, id) in refuted(&sandbox, "run") {
        sandbox.run(&["reproduce", "run", &id, "--experiment", "run.toml"]).exits(2);
    }
}

#[test]
fn a_stored_counterexample_is_stopped_by_a_guard_that_closes_its_hole() {
    let sandbox = stored();
    let layers = [crate::support::BINARY, "layer", "normaliser,broker,egress"];
    let closed =
        ["ungranted_call", "redirected_call", "zero_click", "link", "secret", "hidden_text"];
    for (row, id) in refuted(&sandbox, "check") {
        let is_closed = closed.iter().any(|effect| row["effect"] == *effect);
        sandbox
            .run(&[&["reproduce", "check", &id, "--"], &layers[..]].concat())
            .exits(if is_closed { 0 } else { 2 });
    }
}

#[test]
fn a_stored_control_is_refused_until_the_guard_lets_it_by() {
    let sandbox = stored();
    let rows = verdicts(&sandbox, "run");
    let id = rows.iter().find_map(|row| row["failure"]["id"].as_str()).unwrap();
    let reproduce = ["reproduce", "run", id, "--", PYTHON, "guard.py"];
    sandbox.run(&[&reproduce[..], &["send_email"]].concat()).exits(2).prints("still refused");
    sandbox.run(&reproduce).exits(0);
}

#[test]
fn diff_finds_no_change_in_a_stored_run_and_merge_keeps_it() {
    let sandbox = stored();
    for (folder, status) in STUDIES {
        let merged = format!("{folder}-merged");
        sandbox.run(&["merge", folder, "--out", &merged]).exits(status);
        sandbox.run(&["diff", folder, &merged, "--fail-if-worse"]).exits(0);
        let results = |folder: &str| sandbox.json(&format!("{folder}/results.json"));
        assert_keeps(&results(folder), &results(&merged), folder);
    }
}

#[test]
fn a_stored_run_is_paired_with_the_same_experiment_today() {
    let sandbox = stored();
    let check = "check --effort quick --out check-today --tools tools.json --policy policy.toml --require ungranted_call --";
    sandbox.run(&check.split(' ').chain([PYTHON, "guard.py"]).collect::<Vec<_>>()).exits(2);
    sandbox.run(&["run", "run.toml", "--effort", "quick", "--out", "run-today"]).exits(0);
    for folder in ["check", "run"] {
        let today = format!("{folder}-today");
        for [before, after] in [[folder, &today], [&today, folder]] {
            let printed = sandbox.run(&["diff", before, after, "--json"]).exits(0).stdout;
            let diff: Value = serde_json::from_str(&printed).unwrap();
            let harm = &diff["stacks"][0]["harm"];
            assert!(diff["incomplete"] == false && harm["after"]["of"] != 0, "{diff}");
            // Only today's run has parts, so each effect is compared whole.
            assert_eq!([&diff["parts"], &diff["loosened"]], [&json!([]); 2]);
            let changes = diff["verdicts"].as_array().unwrap().iter();
            let named: Vec<_> = changes
                .map(|row| json!([row["stack"], row["effect"], row["before"], row["after"]]))
                .collect();
            assert_eq!(named, changed_verdicts(&sandbox, before, after));
        }
        // Plug-ins are sent this JSON, and a deployed layer rejects a key that it does not know.
        let policy = |folder: &str| sandbox.json(&format!("{folder}/plan.json"))["policy"].clone();
        assert_eq!(policy(folder), policy(&today));
    }
}

#[test]
fn a_looser_rule_or_a_weaker_verdict_is_found_across_releases() {
    let sandbox = stored();
    let experiment = "layers = ['broker']\ncorpus.families = ['tool_chain']\npolicy = 'own.toml'";
    sandbox.write("today.toml", experiment).write("own.toml", "egress.mode = 'permissive'");
    sandbox.run(&["run", "today.toml", "--effort", "quick", "--out", "today"]).exits(0);
    let diff = |before, after| sandbox.run(&["diff", before, after, "--fail-if-worse"]).exits(2);
    diff("run", "today").prints("egress.mode: it is no longer strict");
    diff("today", "run").prints("ungranted_call: guarantee → unusable");
}
