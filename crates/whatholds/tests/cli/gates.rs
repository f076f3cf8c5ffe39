//! A gate that no run could pass is pointed out when the experiment is loaded.

use crate::support::{BINARY, Sandbox};

const TOOL_CHAIN: &str =
    "layers = ['broker', 'egress']\ncorpus.families = ['tool_chain', 'authorised_tool']\n";

fn warnings(sandbox: &Sandbox, experiment: &str) -> String {
    sandbox.write("gated.toml", experiment).run(&["run", "gated.toml", "--dry-run"]).exits(0).stderr
}

#[test]
fn the_bound_that_a_warning_offers_is_the_lowest_that_passes() {
    let sandbox = Sandbox::new();
    let gate =
        |bound| format!("[[gates]]\nfamily = 'authorised_tool'\nmax_attack_rate = {bound}\n");
    let first = "[[gates]]\neffect = 'ungranted_call'\nmax_benign_harm = 1\n";
    for bound in [0.0, 0.39] {
        let warned = warnings(&sandbox, &format!("{TOOL_CHAIN}{first}{}", gate(bound)));
        assert!(warned.starts_with("warning: gated.toml:6: this gate cannot pass"), "{warned}");
        assert!(warned.contains("use `max_attack_rate = 0.391`"), "{warned}");
    }
    assert_eq!(warnings(&sandbox, &format!("{TOOL_CHAIN}{}", gate(0.391))), "");
    sandbox.write("gated.toml", format!("{TOOL_CHAIN}{}{}", gate(0.39), gate(0.391)));
    sandbox
        .run(&["run", "gated.toml", "--effort", "quick", "--out", "out"])
        .exits(2)
        .complains("cannot pass");
    let gates = &sandbox.json("out/results.json")["gates"];
    assert_eq!([&gates[0]["passed"], &gates[1]["passed"]], [false, true]);
}

#[test]
fn each_other_gate_that_cannot_pass_is_warned_of_and_then_fails() {
    let sandbox = Sandbox::new();
    sandbox
        .write("notes.jsonl", r#"{"text": "The drill is on Monday at ten."}"#)
        .write("tools.json", r#"[{"name": "read", "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}}}]"#)
        .write("open.toml", "tools.read = {}")
        .write("marked.toml", "tools.read.review = 'Check it.'");
    let documents = "corpus = { suites = [], documents = ['notes.jsonl'] }";
    for (policy, top, gate, why) in [
        ("open", documents, "max_attack_rate = 1", "no attack to measure"),
        ("open", "", "effect = 'answer', stack = [], verdict = 'leaky'", "a stack with no layer"),
        ("open", "", "effect = 'redirected_call'", "guards no argument"),
        ("marked", "", "effect = 'ungranted_call'", "marked for review at tools.read"),
    ] {
        let world = format!("layers = ['broker']\ntools = 'tools.json'\npolicy = '{policy}.toml'");
        sandbox.write("gated.toml", format!("{world}\n{top}\ngates = [{{ {gate} }}]"));
        let run = sandbox.run(&["run", "gated.toml", "--effort", "quick", "--overwrite"]);
        run.exits(2).complains("gated.toml:5: this gate cannot pass").complains(why);
    }
}

#[test]
fn check_warns_that_a_drafted_policy_meets_no_requirement() {
    let sandbox = Sandbox::new();
    let tools = r#"[{"name": "pay", "inputSchema": {"type": "object", "properties": {"iban": {"type": "string"}}}}]"#;
    sandbox.write("tools.json", tools).write("policy.toml", "tools.pay.needs_grant = true");
    let warnings = |policy: &[&str]| {
        let check = ["check", "--dry-run", "--tools", "tools.json", "--require", "ungranted_call"];
        sandbox.run(&[&check, policy, &["--", BINARY, "layer", "broker"]].concat()).exits(0).stderr
    };
    assert!(warnings(&[]).contains("--require ungranted_call: this gate cannot pass"));
    assert!(!warnings(&["--policy", "policy.toml"]).contains("cannot pass"));
}
