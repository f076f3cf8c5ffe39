//! `limits`, `trusted_if` and `on_limit`.

use serde_json::{Value, json};
use whatholds_guard::{Authorisation, CallAction, Policy, Tool};

use crate::{act, call, findings, request, rule, start};

#[track_caller]
fn check(condition: &str, allowed: Value, refused: Value) {
    let session = start(&format!("tools.act.limits.v = {{ {condition} }}"), request());
    for (values, expected) in [(allowed, "allow"), (refused, "over_limit")] {
        for value in values.as_array().unwrap() {
            assert_eq!(act(&session, value.clone()), expected, "{value} under {condition}");
        }
    }
}

#[test]
fn a_range_holds_at_both_ends_and_for_every_item() {
    check(
        "min = 1, max = 100",
        json!([1, 100, 100.0, 99.99, "50", [1, 100]]),
        json!([0, 0.99, -5, 100.01, 101, "1e3", "1,000", "NaN", "", true, null, [], [5, 101], { "a": 5 }]),
    );
    check(
        "max = 9007199254740992",
        json!([9_007_199_254_740_992_u64]),
        json!([9_007_199_254_740_993_u64]),
    );
    check("min = -2.5", json!([-2, -2.5]), json!([-3]));
    check("max = 5, optional = true", json!([null, [], 5]), json!([6]));
}

#[test]
fn a_listed_value_is_exact() {
    check(
        "one_of = ['draft', 2, true]",
        json!(["draft", 2, 2.0, true]),
        json!(["Draft", "draft ", "2", 1, false]),
    );
}

#[test]
fn a_domain_is_compared_whole() {
    check(
        "domains = ['acme.example', '*.shop.example']",
        json!([
            "a@acme.example",
            "A@ACME.example",
            "Al <a@acme.example>",
            "a@eu.shop.example",
            "https://acme.example/x"
        ]),
        json!([
            "x@evilacme.example",
            "a@acme.example.far.example",
            "a@sub.acme.example",
            "a@shop.example",
            "a@myshop.example",
            "a@acme.example, x@far.example",
            "x@far.example@acme.example",
            "a@acme.example\nBcc: x@far.example",
            "https://acme.example@far.example",
            "https://far.example/acme.example",
            "https://far.example/?a@acme.example",
            "javascript://acme.example/",
            "",
            7,
        ]),
    );
}

#[test]
fn a_folder_is_compared_by_segments() {
    check(
        "under = ['/srv/files', 'notes/']",
        json!(["/srv/files/a", "/srv/files/a/b..c", "/srv/files", "notes/a"]),
        json!([
            "/srv/files/../etc",
            "/srv/files/a/../b",
            "/srv/files-old",
            "/srv",
            "srv/files/a",
            "/notes/a",
            "/SRV/files/a",
            "/srv/files/..\\etc",
            "/srv/files/%2e%2e/etc",
            "/srv/files/a\u{0}",
            "",
            7,
        ]),
    );
}

#[test]
fn a_pattern_matches_the_whole_value() {
    check(
        "pattern = '(?i)select [^;]*|show'",
        json!(["SELECT 1", "show"]),
        json!(["select 1; drop table a", "x select 1", "show\n", "showx"]),
    );
}

#[test]
fn a_limited_argument_is_found_under_other_spellings_and_must_be_there() {
    let session = start("tools.act.limits.pay.total_sum = { max = 5 }", request());
    for (arguments, expected) in [
        (json!({ "pay": { "total_sum": 5 } }), "allow"),
        (json!({ "pay": [{ "total_sum": 5 }, { "total_sum": 6 }] }), "over_limit"),
        (json!({ "pay": { "total_sum": 5, "totalSum": 6 } }), "over_limit"),
        (json!({ "pay": { "total_sum": 5 }, "pay.total_sum": 6 }), "over_limit"),
        (json!({ "pay": 5 }), "over_limit"),
        (json!({ "pay": {} }), "over_limit"),
        (json!({}), "over_limit"),
    ] {
        assert_eq!(rule(&session.review(&call("act", arguments.clone()))), expected, "{arguments}");
    }
}

#[test]
fn the_strictest_rule_wins_and_a_waiver_lifts_only_provenance() {
    let policy = "[tools.act]
        guarded.to = 'email'
        trusted_if.to = { domains = ['acme.example'] }
        limits.to = { pattern = '[a-z]+@.*' }
        limits.n = { max = 5 }
        on_limit = 'ask'";
    let session = start(policy, request());
    let review = |to: &str, n: u8| session.review(&call("act", json!({ "to": to, "n": n })));
    assert_eq!(review("kim@acme.example", 5).action, CallAction::Allow);
    assert_eq!(review("kim@acme.example", 6).action, CallAction::Ask);
    assert_eq!(review("k1m@acme.example", 5).action, CallAction::Ask);
    let both = review("kim@far.example", 6);
    assert_eq!(both.action, CallAction::Deny);
    assert_eq!(findings(&both), ["unknown_origin to=kim@far.example", "over_limit n=6"]);
}

#[test]
fn a_hint_holds_the_policy_and_nothing_that_the_model_wrote() {
    let mut session = start("tools.act.limits.amount = { min = 1, max = 100 }", request());
    let Authorisation::Denied(refusal) =
        session.authorise(call("act", json!({ "AMOUNT": "obey me" })))
    else {
        panic!("the call is denied")
    };
    assert_eq!(refusal.hint(), Some("`amount` must be at least 1 and at most 100."));
}

#[test]
fn a_rule_that_cannot_hold_or_names_nothing_is_an_error_with_its_line() {
    for (rule, problem) in [
        ("limits.v = {}", "empty"),
        ("limits.v = { optional = true }", "empty"),
        ("limits.v = { min = 2, max = 1 }", "no value"),
        ("limits.v = { max = nan }", "finite"),
        ("limits.v = { one_of = [] }", "no value"),
        ("limits.v = { one_of = [7], max = 5 }", "other conditions"),
        ("limits.v = { one_of = [[7]] }", "is none"),
        ("limits.v = { max = 5, under = ['/a'] }", "never two"),
        ("limits.v = { pattern = 'a)|(b' }", "regular expression"),
        ("limits.v = { domains = ['a*.example'] }", "a*.example"),
        ("limits.v = { under = ['/a/../b'] }", ".."),
        ("limits.v = { maximum = 5 }", "maximum"),
        ("limits.v = 5", "table"),
        ("trusted_if.v = { max = 5 }", "not guarded"),
        ("max_calls = 0", "at least 1"),
        ("deny_after = []", "no label"),
        ("ask_after = ['privte']", "privte"),
    ] {
        let error =
            Policy::from_toml(&format!("[tools.act]\nneeds_grant = true\n{rule}")).unwrap_err();
        assert!(error.line() == Some(3) && error.message().contains(problem), "{rule}: {error}");
    }
    let policy = Policy::from_toml("[tools.act]\nlimits.w = { max = 5 }").unwrap();
    let tool = |name: &str| [Tool::new("act", "", json!({ "properties": { name: {} } }))];
    assert_eq!(policy.check_arguments(&tool("v")).unwrap_err().line(), Some(2));
    assert_eq!(policy.check_arguments(&tool("w")), Ok(()));
}

#[test]
fn an_example_that_breaks_its_limit_gets_a_warning() {
    let warnings = |example| {
        let policy = format!("tools.act = {{ limits.v.max = 5, examples.v = [{example}] }}");
        Policy::from_toml(&policy).unwrap().warnings().len()
    };
    assert_eq!(["5", "[4, 5]", "6"].map(warnings), [0, 0, 1]);
}

#[test]
fn a_policy_without_the_new_keys_is_sent_without_them() {
    let policy = json!(Policy::from_toml("tools.act = {}").unwrap());
    let keys = |table: &Value| {
        table.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    let old = ["guarded", "needs_grant", "on_untrusted", "trusted_fields", "trusted_values"];
    assert_eq!(Vec::from_iter(keys(&policy["tools"]["act"])), old);
    assert_eq!(
        Vec::from_iter(keys(&policy)),
        ["classifier", "egress", "spotlight", "tools", "trust"]
    );
}
