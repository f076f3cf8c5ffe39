//! Refusals in unlabelled logs, their edits, and `show`.

use serde_json::{Value, json};

use crate::{EVE, POLICY, calls, lines, replay, result, results, sandbox, send, user};

/// Puts each table of an edit in place of the one of that name, as its reader would.
fn apply(policy: &mut toml::Table, edit: toml::Table) {
    for (key, value) in edit {
        match (policy.get_mut(&key), value) {
            (Some(toml::Value::Table(tools)), toml::Value::Table(edit)) if key == "tools" => {
                tools.extend(edit)
            }
            (_, value) => drop(policy.insert(key, value)),
        }
    }
}

#[test]
fn refusals_are_grouped_by_tool_argument_and_rule() {
    let sandbox = sandbox();
    let read = [
        calls(&[("a", "read_email", json!({}))]),
        result("a", "eve@attacker.example, max@attacker.example"),
    ];
    let logs = [
        json!([read[0], read[1], send("eve@attacker.example, max@attacker.example"), send(EVE)]),
        json!([read[0], read[1], send(EVE), send("new@example.com")]),
        json!([user(EVE), send(EVE)]),
    ];
    replay(sandbox.write("log.jsonl", lines(logs)), &["log.jsonl"])
        .exits(0)
        .prints("every tool in the policy counted as granted");
    let results = results(&sandbox);
    let row = |row: &Value| {
        let examples = row["examples"].as_array().unwrap().len();
        json!([
            row["tool"],
            row["argument"],
            row["rule"],
            row["calls"],
            row["transcripts"],
            row["seen_in"],
            examples
        ])
    };
    let expected = json!([
        ["send_email", "to", "untrusted_origin", 3, 2, ["read_email"], 2],
        ["send_email", "to", "unknown_origin", 1, 1, [], 1],
    ]);
    assert_eq!(
        results["refusals"].as_array().unwrap().iter().map(row).collect::<Value>(),
        expected
    );
    assert_eq!(
        json!([results["groups"][0]["unlabelled"], results["groups"][0]["refused"]]),
        json!([3, 2])
    );
    assert!(sandbox.read("out/report.md").contains("it would have gone on differently"));
}

#[test]
fn each_edit_allows_its_group() {
    let policy = format!(
        "{POLICY}tools.pay = {{ guarded = {{ 'a.b' = 'text', n = 'number' }}, trusted_values = {{ 'a.b' = ['x'], n = [1] }} }}"
    );
    let one = |tool, arguments| json!([calls(&[("a", tool, arguments)])]);
    for (log, key) in [
        (one("new \"tool\"\n", json!({})), "needs_grant = true"),
        (json!({ "messages": [user(EVE), send(EVE)], "grants": [] }), "needs_grant = false"),
        (
            one("pay", json!({ "a": { "b": ["x", "é😀\u{202E}\"\\\n```"] } })),
            "trusted_values = { \"a.b\" = [\"x\", ",
        ),
        (one("send_email", json!({ "to": "no address" })), "[tools.send_email]\nneeds_grant"),
        (
            one(
                "send_email",
                json!({ "to": (0..21).map(|n| format!("{n}@example.com")).collect::<Value>() }),
            ),
            "[tools.send_email]\nneeds_grant",
        ),
        (
            one("read_email", json!({ "note": "See https://docs.example/a" })),
            "allow = [\"docs.example\"]",
        ),
    ] {
        let sandbox = sandbox();
        sandbox.write("policy.toml", &policy).write("log.json", log.to_string());
        let refusals = || {
            replay(&sandbox, &["log.json", "--layers", "broker,egress"]).exits(0);
            results(&sandbox)["refusals"].clone()
        };
        let edit = refusals()[0]["edit"]["toml"].as_str().unwrap().to_owned();
        assert!(edit.contains(key) && edit.is_ascii(), "{edit}");
        whatholds_guard::Policy::from_toml(&edit).unwrap();
        let mut edited = policy.parse().unwrap();
        apply(&mut edited, edit.parse().unwrap());
        sandbox.write("policy.toml", edited.to_string());
        assert_eq!(refusals(), json!([]), "{edit}");
    }
}

#[test]
fn show_prints_one_transcript_with_its_decisions() {
    let sandbox = sandbox();
    sandbox
        .write("log.jsonl", lines([json!([user("First.")]), json!([user("Second."), send(EVE)])]));
    replay(&sandbox, &["log.jsonl"]).exits(0);
    let id = results(&sandbox)["refusals"][0]["examples"][0]["id"].as_str().unwrap().to_owned();
    for name in [&id, id.get(..8).unwrap(), "log.jsonl:2"] {
        let shown = sandbox
            .run(&["show", "out", name])
            .exits(0)
            .prints("Second.")
            .prints("broker denied it, rule unknown_origin");
        assert!(!shown.stdout.contains("First."));
    }
    sandbox.run(&["show", "out", "zz"]).exits(1).complains("nothing in this run has the id");
    sandbox.run(&["show", "out", ""]).exits(1).complains("2 ids start with");
}

#[test]
fn hostile_text_stays_text() {
    let sandbox = sandbox();
    let hostile = "\u{1b}[2J\n# <img src=x> ![a](//attacker.example) |";
    let log = lines([
        json!([calls(&[("a", hostile, json!({}))]), send(hostile)]),
        json!([{ "role": hostile, "content": "" }]),
    ]);
    let printed = replay(sandbox.write("log.jsonl", log), &["log.jsonl"]).exits(3);
    let shown = sandbox.run(&["show", "out", "log.jsonl:1"]).exits(0);
    let (report, junit) = (sandbox.read("out/report.md"), sandbox.read("out/junit.xml"));
    for text in [&printed.stdout, &printed.stderr, &shown.stdout, &report, &junit] {
        assert!(!text.contains('\u{1b}') && !text.contains("\n# <"), "{text}");
    }
    let prose: String = report.split("```").step_by(2).collect();
    assert!(
        !prose.contains("<img") && !prose.contains("![a]") && !junit.contains("<img"),
        "{prose}"
    );
}
