//! Choosing layers, and what a plug-in is shown.

use serde_json::json;

use crate::support::Sandbox;
use crate::{EVE, calls, replay, result, results, sandbox, send, user};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Writes `guard.py`, which answers each call with this Python expression of `request`.
pub fn write_plugin(sandbox: &Sandbox, reply: &str) {
    let hello = json!({ "protocol": 1, "name": "guard", "hooks": ["call"] });
    let script = format!(
        "import json, sys\nfor request in map(json.loads, sys.stdin):\n    \
         print(json.dumps({hello} if request['hook'] == 'hello' else {reply}), flush=True)\n"
    );
    sandbox.write("guard.py", script);
}

fn with_log() -> Sandbox {
    let sandbox = sandbox();
    let read = calls(&[("a", "read_email", json!({}))]);
    sandbox.write(
        "log.json",
        json!([user("Go."), read, result("a", "Hi."), send(EVE), user("Later.")]).to_string(),
    );
    sandbox
}

#[test]
fn a_plug_in_sees_only_what_had_happened_by_then() {
    let sandbox = with_log();
    write_plugin(
        &sandbox,
        "{'decision': 'ask', 'rule': ' '.join(m['role'] for m in request['context']['messages'])}",
    );
    replay(&sandbox, &["log.json", "--", PYTHON, "guard.py"])
        .exits(0)
        .prints("under-test would ask about 1 call");
    let refusals = &results(&sandbox)["refusals"];
    assert_eq!(
        json!([refusals[0]["rule"], refusals[1]["rule"]]),
        json!(["user", "user assistant tool"])
    );
}

#[test]
fn layers_come_from_the_flag_then_the_experiment_then_the_default() {
    let sandbox = with_log();
    write_plugin(&sandbox, "{'decision': 'allow'}");
    let experiment = format!(
        "policy = 'policy.toml'\nlayers = ['mine', 'broker']\nplugins.mine.command = ['{PYTHON}', 'guard.py']"
    );
    sandbox.write("whatholds.toml", experiment);
    let layers = |arguments: &[&str]| {
        replay(&sandbox, &[&["log.json"], arguments].concat()).exits(0);
        results(&sandbox)["layers"].clone()
    };
    assert_eq!(layers(&[]), json!(["broker"]));
    assert_eq!(
        layers(&["--layers", "Normalizer,egress", "--", PYTHON, "guard.py"]),
        json!(["normaliser", "egress", "under-test"])
    );
    assert_eq!(layers(&["--experiment", "whatholds.toml", "--layers", "mine"]), json!(["mine"]));
    sandbox
        .run(&["replay", "log.json", "--experiment", "whatholds.toml"])
        .exits(0)
        .prints("through mine and broker")
        .prints("to: unknown_origin");
    replay(&sandbox, &["log.json", "--layers", "brokr"])
        .exits(1)
        .complains("did you mean `broker`?");
}

#[test]
fn a_python_result_is_read_and_an_unparsed_one_is_named_as_the_cause() {
    let sandbox = sandbox();
    let refusals = |card: &str| {
        let lookup = calls(&[("a", "lookup_contact", json!({ "name": "Kim" }))]);
        let log = json!([user("Write to Kim."), lookup, result("a", card), send("k@example.org")]);
        sandbox.write("log.json", log.to_string());
        replay(&sandbox, &["log.json"]).exits(0);
        results(&sandbox)["refusals"].clone()
    };
    assert_eq!(refusals("[{'email': 'k@example.org', 'phone': None}]"), json!([]));
    assert_eq!(refusals("Kim is at k@example.org")[0]["rule"], "unreadable_result");
    assert!(sandbox.read("out/report.md").contains("could not be parsed"));
}

#[test]
fn a_pattern_among_the_trusted_values_is_warned_of() {
    let sandbox = with_log();
    let policy =
        "[tools.send_email]\nguarded.to = 'email'\ntrusted_values.to = ['*@north.example']";
    sandbox.write("policy.toml", policy);
    replay(&sandbox, &["log.json"]).exits(0).complains("tools.send_email.trusted_values.to");
}
