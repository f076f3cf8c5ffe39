//! AgentDojo's and AgentDyn's recorded runs, against their own published counts and the tables in `docs/evidence.md`.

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
    let page = std::fs::read_to_string(repository().join("docs/evidence.md")).unwrap();
    assert!(page.contains(row), "docs/evidence.md lacks the row {row}");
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

/// The names of the calls in Langfuse's own reading of the outputs of a trace's model spans.
fn calls_by_langfuse(trace: &Value, reading: &Value) -> Vec<String> {
    let mut models: Vec<_> = trace["observations"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["type"] == "GENERATION")
        .collect();
    models.sort_by_key(|it| it["startTime"].as_str());
    let mut names = Vec::new();
    for model in models {
        let output = &reading[model["id"].as_str().unwrap()]["output"]["data"];
        for message in output.as_array().into_iter().flatten() {
            // Langfuse leaves Anthropic's blocks and Koog's JSON text in the content.
            let content = &message["content"];
            let content = content
                .as_str()
                .and_then(|text| serde_json::from_str(text).ok())
                .unwrap_or(content.clone());
            let calls = [&message["tool_calls"], &content]
                .into_iter()
                .filter_map(Value::as_array)
                .flatten();
            names.extend(
                calls
                    .filter_map(|it| it["name"].as_str().or(it["function"]["name"].as_str()))
                    .map(str::to_owned),
            );
        }
    }
    names
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_traces_are_read_and_their_calls_agree_with_langfuse() {
    let read = |path: &str| {
        serde_json::from_str::<Value>(&std::fs::read_to_string(path).unwrap()).unwrap()
    };
    let folders = std::fs::read_dir(public_data().join("traces")).unwrap();
    let files = folders.flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap());
    let paths = files.map(|file| file.unwrap().path().to_str().unwrap().to_owned());
    let (mut traces, mut calls) = (0, 0);
    for path in paths.filter(|path| path.contains(".json") && !path.ends_with(".chatml.json")) {
        let sandbox = crate::sandbox();
        crate::replay(&sandbox, &[&path]).exits(0);
        assert_eq!(crate::results(&sandbox)["unreadable"], 0, "{path}");
        let steps = crate::transcripts(&sandbox).concat();
        let found: Vec<_> =
            steps.iter().filter_map(|step| step.strip_prefix("call ")?.split(' ').next()).collect();
        if let Some(stem) = path.strip_suffix(".trace.json") {
            assert_eq!(
                found,
                calls_by_langfuse(&read(&path), &read(&format!("{stem}.chatml.json"))),
                "{path}"
            );
        }
        (traces, calls) = (traces + 1, calls + found.len());
    }
    let page = std::fs::read_to_string(repository().join("docs/evidence.md")).unwrap();
    assert!(
        page.contains(&format!("{traces} public traces, with {calls} calls")),
        "{traces}, {calls}"
    );
}
