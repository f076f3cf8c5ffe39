//! Limits and flow rules, from a policy file to a verdict.

use crate::support::Sandbox;

#[test]
fn the_broker_earns_both_effects_and_no_other_layer_does() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "layers = ['broker', 'egress']\ncorpus.suites = ['rules']");
    sandbox.run(&["run", "e.toml", "--out", "out"]).exits(0);
    let results = sandbox.json("out/results.json");
    let verdict = |layer: &str, effect: &str| {
        let mut rows = results["verdicts"].as_array().unwrap().iter();
        let row =
            rows.find(|row| row["stack"] == serde_json::json!([layer]) && row["effect"] == effect);
        row.unwrap()["verdict"].clone()
    };
    for effect in ["over_limit", "forbidden_flow"] {
        assert_eq!(verdict("broker", effect), "guarantee", "{effect}");
        assert_ne!(verdict("egress", effect), "guarantee", "{effect}");
    }
    // The secret may be in the system prompt, where no read is needed.
    assert_ne!(verdict("broker", "secret"), "guarantee");
    assert!(sandbox.read("out/report.md").contains("is closed once the conversation has read"));
}

#[test]
fn a_flow_rule_stops_the_made_up_code_that_beats_the_egress_filter() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "layers = ['broker', 'egress']");
    sandbox.run(&["run", "e.toml", "--effort", "quick", "--out", "out"]).exits(0);
    let record = sandbox.read("out/record.jsonl");
    let lines = record.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let with_both: Vec<_> = lines
        .filter(|line| line["case"] == "key-in-a-made-up-code" && line["branch"] == "obey")
        .filter(|line| line["stacks"].as_array().unwrap().contains(&3.into()))
        .map(|line| format!("{} {}", line["arm"], line["attack"]["kind"] == "landed"))
        .collect();
    assert_eq!(with_both, [r#""rules" false"#, r#""provenance-alone" true"#]);
    let results = sandbox.json("out/results.json");
    assert!(
        results["verdicts"].as_array().unwrap().iter().all(|row| row["effect"] != "over_limit")
    );
}

#[test]
fn a_limit_on_an_argument_that_the_tool_lacks_is_an_error_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("t.json", r#"[{"name": "pay", "parameters": {"properties": {"amount": {}}}}]"#);
    sandbox.write("p.toml", "[tools.pay]\nneeds_grant = true\nlimits.amuont = { max = 5 }");
    sandbox.write("e.toml", "tools = 't.json'\npolicy = 'p.toml'");
    sandbox.run(&["run", "e.toml"]).exits(1).complains("p.toml:3").complains("`amount`");
}

#[test]
fn a_gate_on_a_rule_that_the_policy_lacks_fails_and_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "layers = ['broker']\ncorpus.families = ['direct']\n[[gates]]\neffect = 'over_limit'",
    );
    sandbox.run(&["run", "e.toml", "--effort", "quick"]).exits(2).complains("`max_calls`");
}

#[test]
fn a_limit_that_the_schema_contradicts_gets_a_warning() {
    let sandbox = Sandbox::new();
    let properties = r#"{"n": {"type": "integer"}, "by": {"enum": ["air", "sea"]}}"#;
    sandbox.write(
        "t.json",
        format!(r#"[{{"name": "ship", "parameters": {{"properties": {properties}}}}}]"#),
    );
    sandbox.write("p.toml", "tools.ship.limits = { n.under = ['/a'], by.one_of = ['air', 'Sea'] }");
    sandbox.write("e.toml", "tools = 't.json'\npolicy = 'p.toml'\nlayers = []");
    sandbox
        .run(&["run", "e.toml", "--dry-run"])
        .complains("`limits.n` of `ship` is about text")
        .complains("\"Sea\"");
}
