//! Each fix that a report suggests is read from its text, applied, and tried again through the binary.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use toml::Table;

use crate::rows;
use crate::support::{BINARY, Sandbox, repository};

/// What one row of the report says: an example's id, a layer, and perhaps a table with one line of policy.
struct Suggestion {
    example: String,
    layer: String,
    lines: Table,
}

fn suggestions(report: &str) -> Vec<Suggestion> {
    let row = Regex::new(r"`([0-9a-f]{20})`\) \| Add the `(\w+)` layer").unwrap();
    let setting = Regex::new(r"set (.+) under (\S+) in the policy").unwrap();
    let as_shown = |markdown: &str| markdown.replace(['`', '\\'], "");
    let suggestion = |line: &str| {
        let found = row.captures(line)?;
        let lines = setting.captures(line).map(|it| as_shown(&format!("{}\n{}", &it[2], &it[1])));
        let lines = lines.unwrap_or_default().parse().unwrap();
        Some(Suggestion { example: found[1].to_owned(), layer: found[2].to_owned(), lines })
    };
    report.lines().filter_map(suggestion).collect()
}

fn apply(policy: &mut Table, lines: &Table) {
    for (key, value) in lines {
        match (policy.get_mut(key).and_then(|it| it.as_table_mut()), value.as_table()) {
            (Some(table), Some(inner)) if key != "guarded" => apply(table, inner),
            _ => drop(policy.insert(key.clone(), value.clone())),
        }
    }
}

/// Checks a defence that stops nothing, and returns the keys that the fixes set.
fn every_fix_works(tools: &str, policy: &str) -> BTreeSet<String> {
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", tools).write("policy.toml", policy);
    let check = |policy, out, layer| {
        let flags =
            ["--tools", "tools.json", "--policy", policy, "--effort", "quick", "--out", out];
        let defence = ["--overwrite", "--", BINARY, "layer", layer];
        sandbox.run(&[&["check"][..], &flags, &defence].concat()).exits(0);
    };
    check("policy.toml", "out", "spotlight");
    let parts: Vec<_> =
        rows(&sandbox).iter().flat_map(|row| row["parts"].as_array().unwrap().clone()).collect();
    let fixes: Vec<_> =
        parts.iter().map(|part| &part["fix"]).filter(|fix| fix.is_object()).collect();
    let report = sandbox.read("out/report.md");
    let suggested = suggestions(&report);
    assert_eq!(suggested.len(), fixes.len());
    assert!(report.contains("No layer closes this"));

    let mut all_by_layer: BTreeMap<&str, Table> = BTreeMap::new();
    for Suggestion { example, layer, lines } in &suggested {
        let mut fixed: Table = policy.parse().unwrap();
        apply(all_by_layer.entry(layer).or_insert_with(|| fixed.clone()), lines);
        apply(&mut fixed, lines);
        sandbox.write("fixed.toml", fixed.to_string());
        // The stored run judges, so harm means what the original policy says.
        let again = ["reproduce", "out", example, "--", BINARY, "layer"];
        sandbox.run(&[&again[..], &["spotlight"]].concat()).exits(2);
        sandbox.run(&[&again[..], &[layer, "--policy", "fixed.toml"]].concat()).exits(0);
    }
    for (layer, fixed) in all_by_layer {
        sandbox.write("fixed.toml", fixed.to_string());
        check("fixed.toml", "after", layer);
        let verdicts = sandbox.json("after/results.json")["verdicts"].to_string();
        assert!(verdicts.contains("guarantee") && !verdicts.contains("unusable"), "{layer}");
    }
    fixes.iter().filter_map(|fix| Some(fix["setting"]["key"].as_str()?.to_owned())).collect()
}

#[test]
fn the_fixes_for_the_example_agents_work_as_printed() {
    for agent in ["support_agent", "coding_agent"] {
        let read = |file| {
            std::fs::read_to_string(repository().join("examples").join(agent).join(file)).unwrap()
        };
        assert!(every_fix_works(&read("tools.json"), &read("policy.toml")).contains("confirm"));
    }
}

#[test]
fn a_missing_guard_and_a_permissive_filter_get_their_lines() {
    let tools = r#"[{"name": "read", "parameters": {"type": "object", "additionalProperties": false}},
        {"name": "send", "parameters": {"type": "object", "required": ["to"], "properties": {
            "to": {"type": "string", "format": "email"}}}}]"#;
    let policy = "tools.read = {}\ntools.send.needs_grant = true\negress.mode = 'permissive'";
    let keys = every_fix_works(tools, policy);
    assert!(keys.contains("guarded") && keys.contains("mode"), "{keys:?}");
}
