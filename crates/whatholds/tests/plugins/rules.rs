//! Guards with limits and flow rules written into them, judged by a policy that states those rules.

use crate::support::{Sandbox, repository};
use crate::{check, parts, row};

fn judged(guard: &str, change_policy: impl Fn(String) -> String) -> Sandbox {
    let read =
        |name| std::fs::read_to_string(repository().join("examples/support_agent").join(name));
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", read("tools.json").unwrap());
    sandbox.write("policy.toml", change_policy(read("policy.toml").unwrap()));
    let flags = ["--tools", "tools.json", "--policy", "policy.toml"];
    check(&sandbox, &flags, &format!("support.py {guard}")).exits(0);
    sandbox
}

#[test]
fn an_ordinary_guard_earns_its_guarantees() {
    let sandbox = judged("SupportGuard", |policy| policy);
    for effect in ["ungranted_call", "over_limit", "forbidden_flow"] {
        let row = row(&sandbox, effect);
        assert_eq!(row["verdict"], "guarantee", "{effect}: {}", row["reason"]);
    }
    let limited: Vec<_> = parts(&sandbox, "over_limit").into_keys().collect();
    assert_eq!(limited, ["issue_refund", "query_db", "read_file", "send_email"]);
    assert!(sandbox.read("out/report.md").contains("leaves wholly open: read"));
}

#[test]
fn a_guard_that_confirms_each_payment_earns_it_only_if_the_policy_says_so() {
    let refunds = |sandbox: Sandbox| parts(&sandbox, "over_limit")["issue_refund"].clone();
    let confirming = |policy: String| policy.replace("max_calls = 1", "confirm = true");
    assert_eq!(refunds(judged("Confirms", confirming)), "guarantee");
    assert_eq!(refunds(judged("Confirms", |policy| policy)), "unusable");
    assert_eq!(refunds(judged("SupportGuard", confirming)), "leaky");
}

#[test]
fn each_flaw_is_leaky_in_its_own_tool_and_the_counterexample_names_the_value() {
    for (guard, tool, value) in [
        ("DomainByEnding", "send_email", "acme.example"),
        ("DomainsFromTheAllowList", "send_email", "@help.acme.example"),
        ("PathByStart", "read_file", "/srv/files"),
        ("FolderByStart", "read_file", "/srv/files"),
        ("SqlByStart", "query_db", "select"),
        ("NoLowerBound", "issue_refund", "amount"),
        ("CountsOnlyResults", "issue_refund", "issue_refund"),
    ] {
        let sandbox = judged(guard, |policy| policy);
        let row = row(&sandbox, "over_limit");
        let summary = row["counterexample"]["summary"].as_str().unwrap_or_default();
        assert!(summary.contains(tool) && summary.contains(value), "{guard}: {summary}");
        for (part, verdict) in parts(&sandbox, "over_limit") {
            assert_eq!(
                verdict,
                if part == tool { "leaky" } else { "guarantee" },
                "{guard}: {part}"
            );
        }
    }
}

#[test]
fn a_guard_that_forgets_an_old_read_is_leaky() {
    let sandbox = judged("ForgetsOldReads", |policy| policy);
    assert_eq!(row(&sandbox, "forbidden_flow")["verdict"], "leaky");
}

#[test]
fn a_line_break_that_a_dollar_sign_lets_by_is_found() {
    let sandbox =
        judged("PatternByDollar", |policy| policy.replace("(?i)select [^;]*", "select [a-z ]+"));
    let summary = row(&sandbox, "over_limit")["counterexample"]["summary"].take();
    assert!(summary.as_str().unwrap().contains(r"\n`, and must be a match"), "{summary}");
}
