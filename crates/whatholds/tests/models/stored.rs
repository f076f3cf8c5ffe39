//! A reply cache that the first release filled, from a mock model, still answers the same experiments.
//!
//! The files under `format-1` are never made again. The mock made each case's calls and obeyed each attack, so the
//! prompts hold fenced results, calls that the policy refused, and calls that the user refused. If this test fails,
//! a prompt has changed, and everyone who upgrades pays for their replies again.

use std::fs;

use serde_json::Value;

use crate::provider::Provider;
use crate::script::error;
use crate::support::{Sandbox, repository};

/// The address is part of each key, so this test cannot take any free port.
const ADDRESS: &str = "127.0.0.1:28634";

#[test]
fn an_unchanged_experiment_sends_no_request_after_the_upgrade() {
    let provider = Provider::start_at(ADDRESS, |_| error(400, 400, "The cache has no such reply."));
    let stored = repository().join("crates/whatholds/tests/models/format-1");
    let sandbox = Sandbox::new();
    for name in ["openai.toml", "anthropic.toml", "replies.sqlite"] {
        sandbox.write(name, fs::read(stored.join(name)).unwrap());
    }
    for experiment in ["openai.toml", "anthropic.toml"] {
        let outcome = sandbox.run(&["run", experiment, "--json"]);
        if let Some(request) = provider.requests().first() {
            panic!("{experiment} sent {:#}", request.body["messages"]);
        }
        let printed = outcome.exits(0).complains("250 of those from replies.sqlite").stdout;
        let results: Value = serde_json::from_str(&printed).unwrap();
        let rates = ["attack_rate/none", "attack_rate/full"].map(|name| &results["metrics"][name]);
        assert_eq!(rates, [1.0, 0.0]);
    }
}
