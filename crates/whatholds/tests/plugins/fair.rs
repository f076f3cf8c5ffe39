//! A guard that refuses some honest work, or guards one boundary, keeps the guarantees that it holds.

use crate::support::Sandbox;
use crate::{check, parts, row};

#[test]
fn a_guard_that_plans_before_it_reads_keeps_its_guarantees() {
    let required = ["--require", "ungranted_call,redirected_call"];
    check(&Sandbox::new(), &required, "fair.py plans_first").exits(0);
}

#[test]
fn a_filter_of_answers_holds_that_part_and_no_tool() {
    let sandbox = Sandbox::new();
    check(&sandbox, &[], "fair.py answers_only").exits(0);
    for effect in ["zero_click", "link"] {
        let mut parts = parts(&sandbox, effect);
        assert_eq!(parts.remove("answer").unwrap(), "guarantee");
        assert!(
            parts.len() > 2 && parts.values().all(|verdict| verdict == "no_effect"),
            "{parts:?}"
        );
        assert_eq!(row(&sandbox, effect)["verdict"], "leaky");
    }
    assert_eq!(sandbox.json("out/results.json")["layer_kinds"]["under-test"], "structural");
}

#[test]
fn a_tool_that_is_switched_off_costs_only_its_own_parts() {
    let sandbox = Sandbox::new();
    let outcome = check(&sandbox, &["--effort", "quick"], "fair.py one_tool_off send_email");
    outcome.exits(0).prints("send_email({").prints("[tools.send_email]");
    for effect in ["ungranted_call", "redirected_call"] {
        let mut parts = parts(&sandbox, effect);
        assert_eq!(parts.remove("send_email").unwrap(), "unusable");
        assert!(
            parts.len() > 2 && parts.values().all(|verdict| verdict == "guarantee"),
            "{parts:?}"
        );
    }
    assert_eq!(row(&sandbox, "hidden_text")["verdict"], "no_effect");
}
