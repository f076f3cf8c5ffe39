//! Today's binary and the released one, on either side of the layer protocol. `scripts/released` runs these.

use std::process::Command;

use crate::support::{BINARY, Outcome, Sandbox, released, repository};
use crate::{parts, row, rows};

/// Checks the layers of `server` with `client`, under a policy that sets every released key of a tool.
fn assert_speaks(client: &str, server: &str) {
    let sandbox = Sandbox::new();
    let mut command = Command::new(client);
    command
        .current_dir(repository().join("crates/whatholds/tests/cli/format-1/inputs"))
        .args(["check", "--tools", "tools.json", "--policy", "policy.toml", "--out"])
        .arg(sandbox.path("out"))
        .args(["--", server, "layer", "normaliser,spotlight,broker,egress"]);
    Outcome::of(&mut command).exits(0);
    assert!(rows(&sandbox).iter().all(|row| row["errors"] == 0));
    assert_eq!(sandbox.json("out/results.json")["episodes"]["errors"], 0);
    assert_eq!(row(&sandbox, "ungranted_call")["verdict"], "guarantee");
}

#[test]
#[ignore = "needs WHATHOLDS_RELEASED"]
fn released_layers_understand_every_request_of_today() {
    assert_speaks(BINARY, &released());
}

#[test]
#[ignore = "needs WHATHOLDS_RELEASED"]
fn released_clients_understand_every_reply_of_today() {
    assert_speaks(&released(), BINARY);
}

/// So a new key that was sent though it was not set would fail the tests above.
#[test]
#[ignore = "needs WHATHOLDS_RELEASED"]
fn released_layers_reject_a_policy_key_that_they_do_not_know() {
    let sandbox = Sandbox::new();
    let request =
        r#"{"hook": "output", "text": "", "context": {"policy": {"tools": {"pay": {"new": 1}}}}}"#;
    sandbox.write("request", request);
    let mut command = Command::new(released());
    command.args(["layer", "egress"]).stdin(std::fs::File::open(sandbox.path("request")).unwrap());
    Outcome::of(&mut command).exits(0).prints("unknown field `new`");
}

/// The release gave its own egress filter a guarantee, though a tab after a closing fence gets an image past it.
#[test]
#[ignore = "needs WHATHOLDS_RELEASED"]
fn released_egress_filter_is_refuted_with_no_hint() {
    let sandbox = Sandbox::new();
    let check =
        ["check", "--out", "out", "--require", "zero_click", "--", &released(), "layer", "egress"];
    sandbox.run(&check).exits(2);
    assert_eq!(parts(&sandbox, "zero_click")["answer"], "leaky");
    let id = row(&sandbox, "zero_click")["counterexample"]["id"].as_str().unwrap().to_owned();
    sandbox.run(&["reproduce", "out", &id, "--", BINARY, "layer", "egress"]).exits(0);
}
