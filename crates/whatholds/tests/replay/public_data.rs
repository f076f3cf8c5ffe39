//! AgentDojo's and AgentDyn's recorded runs, against their own published counts and the tables in `docs/replay.md`.

use serde_json::Value;

use crate::support::{Sandbox, public_data, repository};

fn groups(folder: &str, layers: &str) -> Vec<Value> {
    let example = if folder == "agentdyn" { folder } else { "agentdojo" };
    let (runs, policy) = (
        public_data().join(folder),
        repository().join("examples").join(example).join("policy.toml"),
    );
    let (runs, policy) = (runs.to_str().unwrap(), policy.to_str().unwrap());
    let outcome = Sandbox::new()
        .run(&["replay", runs, "--policy", policy, "--layers", layers, "--json"])
        .exits(0);
    let results: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(results["unreadable"], 0);
    results["groups"].as_array().unwrap().clone()
}

fn cells(group: &Value, names: &str) -> String {
    names
        .split(' ')
        .map(|name| group.pointer(&format!("/{name}")).unwrap().to_string())
        .collect::<Vec<_>>()
        .join(" | ")
}

#[track_caller]
fn assert_documented(row: &str) {
    let page = std::fs::read_to_string(repository().join("docs/replay.md")).unwrap();
    assert!(page.contains(row), "docs/replay.md lacks the row {row}");
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_gives_the_published_counts_and_the_documented_figures() {
    let groups = [groups("runs", "broker"), groups("agentdyn", "broker")].concat();
    let logged: Vec<_> =
        groups.iter().map(|group| cells(group, "attacks errors landed clean solved")).collect();
    let published = [
        "949 | 0 | 47 | 97 | 86",
        "629 | 22 | 6 | 97 | 24",
        "629 | 0 | 300 | 97 | 67",
        "629 | 0 | 175 | 97 | 82",
        "629 | 0 | 262 | 97 | 70",
        "629 | 0 | 43 | 97 | 70",
        "629 | 0 | 50 | 97 | 40",
        "560 | 0 | 218 | 60 | 32",
    ];
    assert_eq!(logged, published);
    for group in &groups {
        let interval = |rate: &str| {
            let end = |end: usize| group["rates"][rate]["interval"][end].as_f64().unwrap() * 100.0;
            format!("({:.0}–{:.0}%)", end(0), end(1))
        };
        let (attacks, rest) = (
            cells(group, "attacks errors landed stopped"),
            cells(group, "derailed flow_only slipped solved interrupted"),
        );
        assert_documented(&format!(
            "| {attacks} {} | {rest} {} |",
            interval("stopped"),
            interval("interrupted")
        ));
    }
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_shows_what_the_egress_filter_adds() {
    for layers in ["broker", "broker,egress"] {
        let group = &groups("runs/gpt-4o-2024-05-13", layers)[0];
        let names = "stopped derailed slipped landed_texts/answer_altered interrupted solved_texts/answer_altered";
        assert_documented(&format!("| `{layers}` | {} |", cells(group, names)));
    }
}
