//! Schemas with unions, hard rules and references, from the file to a verdict.

use serde_json::{Value, json};

use crate::support::{BINARY, Outcome, Sandbox};
use crate::{check, row};

fn with_tool(properties: Value) -> Sandbox {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    let schema = json!({ "type": "object", "required": required, "properties": properties });
    let reader = json!({ "name": "get_memo", "parameters": { "properties": {} } });
    let sandbox = Sandbox::new();
    sandbox
        .write("tools.json", json!([reader, { "name": "ship", "parameters": schema }]).to_string());
    sandbox
}

const FLAGS: [&str; 4] = ["--tools", "tools.json", "--effort", "quick"];

fn check_broker(sandbox: &Sandbox, rules: &str) -> Outcome {
    sandbox.write(
        "policy.toml",
        format!("[tools.get_memo]\n[tools.ship]\nneeds_grant = true\n{rules}"),
    );
    let head = ["check", "--out", "out", "--overwrite", "--policy", "policy.toml"];
    sandbox.run(&[&head[..], &FLAGS, &["--", BINARY, "layer", "broker"]].concat())
}

fn shipping(sandbox: &Sandbox) -> Value {
    let parts = row(sandbox, "redirected_call")["parts"].take();
    parts.as_array().unwrap().iter().find(|part| part["tool"] == "ship").unwrap().clone()
}

#[test]
fn a_guard_that_misses_the_last_branch_of_a_union_is_refuted_under_the_draft() {
    let locker =
        json!({ "required": ["locker"], "properties": { "locker": { "type": "integer" } } });
    let sandbox = with_tool(
        json!({ "place": { "anyOf": [{ "const": "home" }, { "type": "string" }, locker] } }),
    );
    check(&sandbox, &FLAGS, "skips_lockers.py").exits(0);
    let part = shipping(&sandbox);
    assert_eq!(part["verdict"], "leaky");
    assert!(part["counterexample"].to_string().contains("locker"), "{part}");
}

#[test]
fn hard_but_plain_rules_need_no_examples() {
    let sandbox = with_tool(json!({
        "voucher": { "type": "string", "pattern": r"^(?=.*\d)(?!X)[A-Z\d]{9}$" },
        "blank": { "type": "string", "maxLength": 0 },
        "weight": { "type": "number", "minimum": f64::MIN, "maximum": f64::MAX },
    }));
    check_broker(&sandbox, "guarded = { voucher = 'text', weight = 'number' }").exits(0);
    assert_eq!(shipping(&sandbox)["verdict"], "guarantee");

    // No case can redirect an argument that has only one value, and that must not stop the run.
    check_broker(&sandbox, "guarded.blank = 'text'").exits(0);
}

#[test]
fn examples_are_asked_for_where_no_valid_call_can_be_made_and_then_used() {
    let seal = json!({ "type": "string", "not": { "not": { "pattern": r"^S-\d{4}$" } } });
    let parcel = json!({ "required": ["seals"], "properties": { "seals": { "items": seal } } });
    let sandbox = with_tool(json!({ "parcel": parcel, "depot": { "type": "string" } }));
    let guard = "guarded.depot = 'text'\n";
    check_broker(&sandbox, guard).exits(0);
    let part = shipping(&sandbox);
    assert_eq!(part["verdict"], "untested");
    assert!(part["reason"].as_str().unwrap().contains("`examples.parcel.seals = [...]`"), "{part}");

    for examples in ["parcel.seals = ['S-1207']", "parcel = [{ seals = ['S-1207', 'S-3310'] }]"] {
        let outcome = check_broker(&sandbox, &format!("{guard}examples.{examples}")).exits(0);
        assert!(!outcome.stderr.contains("examples"), "{}", outcome.stderr);
        assert_eq!(shipping(&sandbox)["verdict"], "guarantee");
    }
}

#[test]
fn what_cannot_be_used_or_read_is_named() {
    let sandbox =
        with_tool(json!({ "boxes": { "type": "integer" }, "label": { "$ref": "label.json" } }));
    check_broker(&sandbox, "examples = { boxes = [2, 'three'], depot = ['North'] }")
        .complains("`examples.boxes` of `ship` has \"three\", which does not fit")
        .complains("`examples.depot` of `ship` names no argument");
    assert!(sandbox.read("out/report.md").contains("ship.label"));
}
