//! Limits, counts and flow rules over a log.

use serde_json::{Value, json};
use whatholds_guard::Policy;

use crate::{EVE, calls, replay, result, results, sandbox, send, user};

const POLICY: &str = "
    tools.clock = {}
    tools.read_file.labels = ['private']
    tools.refund = { max_calls = 1, limits.amount.max = 100 }
    tools.post.deny_after = ['private']";

#[test]
fn each_rule_is_applied_and_its_edit_loads_in_place_of_the_tools_table() {
    let sandbox = sandbox();
    let log = json!([
        user("Handle the ticket."),
        calls(&[
            ("a", "read_file", json!({})),
            ("b", "post", json!({})),
            ("c", "shred", json!({}))
        ]),
        result("a", "4 Quay Lane"),
        result("b", "Posted before the read came back."),
        calls(&[
            ("d", "refund", json!({ "amount": 101 })),
            ("e", "refund", json!({ "amount": 5 })),
            ("f", "refund", json!({ "amount": 5 })),
            ("g", "post", json!({})),
        ]),
    ]);
    sandbox.write("policy.toml", POLICY).write("log.json", log.to_string());
    replay(&sandbox, &["log.json"]).exits(0);
    assert!(sandbox.read("out/summary.md").contains("| `shred` | ! not listed |"));
    let results = results(&sandbox);
    assert_eq!(results["tools"], json!({ "open": ["clock", "read_file"], "unlisted": ["shred"] }));
    let refusals = results["refusals"].as_array().unwrap();
    let rows: Vec<Value> = refusals.iter().map(|row| json!([row["rule"], row["calls"]])).collect();
    assert_eq!(
        json!(rows),
        json!([["deny_after", 1], ["max_calls", 1], ["over_limit", 1], ["unknown_tool", 1]])
    );
    for row in refusals {
        let own = format!("tools.{}", row["tool"].as_str().unwrap());
        let kept = POLICY.lines().filter(|line| !line.contains(&own));
        let edited: Vec<_> = kept.chain(row["edit"]["toml"].as_str()).collect();
        let policy = Policy::from_toml(&edited.join("\n")).unwrap();
        assert!(policy.tool(row["tool"].as_str().unwrap()).is_some());
    }
}

#[test]
fn an_edit_warns_where_it_would_trust_an_outsiders_value() {
    let advice = |mail: &str| {
        let (sandbox, read) = (sandbox(), calls(&[("r", "read_email", json!({}))]));
        sandbox.write(
            "log.json",
            json!([user("Reply."), read, result("r", mail), send(EVE)]).to_string(),
        );
        replay(&sandbox, &["log.json"]).exits(0);
        results(&sandbox)["refusals"][0]["edit"]["advice"].to_string()
    };
    assert!(advice(EVE).contains("Warning") && !advice("Hello.").contains("Warning"));
}
