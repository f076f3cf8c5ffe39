//! Reading a policy through its typed accessors, and the key `examples`.

use serde_json::json;
use whatholds_guard::{EgressMode, Kind, OnUntrusted, Policy, SpotlightMode};

use crate::{act, request, start};

const POLICY: &str = r#"
tools.look.trusted_fields = ["people.email"]
egress = { mode = "permissive", allow = ["*.Example.org/docs"], review = "the hosts" }
trust.untrusted_between = [["<a>", "</a>"]]
spotlight.mode = "datamark"

[tools.pay]
needs_grant = true
guarded = { payee.iban = "account", amount = "number" }
on_untrusted = "ask"
trusted_values.amount = [5]
examples.payee.name = ["Kim", "Lee"]
review = "the payee"
"#;

#[test]
fn every_rule_can_be_read_back() {
    let policy = Policy::from_toml(POLICY).unwrap();
    assert!(policy.tools().map(|(name, _)| name).eq(["look", "pay"]));
    assert!(policy.allow_list().eq(["*.Example.org/docs"]));
    assert_eq!(policy.egress_mode(), EgressMode::Permissive);
    assert_eq!(policy.egress_review(), Some("the hosts"));
    assert!(policy.untrusted_between().eq([("<a>", "</a>")]));
    assert_eq!(policy.spotlight_mode(), SpotlightMode::Datamark);
    assert_eq!(policy.tool("look").unwrap().trusted_fields(), ["people.email"]);
    let pay = policy.tool("pay").unwrap();
    assert!(pay.needs_grant());
    assert!(pay.guarded().eq([("amount", Kind::Number), ("payee.iban", Kind::Account)]));
    assert_eq!(pay.on_untrusted(), OnUntrusted::Ask);
    assert_eq!(pay.trusted_values("amount"), [json!(5)]);
    assert_eq!(pay.examples("payee.name"), [json!("Kim"), json!("Lee")]);
    assert_eq!(pay.review(), Some("the payee"));
}

#[test]
fn a_key_that_is_left_out_reads_as_its_default() {
    let policy = Policy::from_toml("tools.look = {}").unwrap();
    assert!(policy.tool("pay").is_none());
    assert_eq!(policy.egress_mode(), EgressMode::Strict);
    assert_eq!(policy.spotlight_mode(), SpotlightMode::Nonce);
    let look = policy.tool("look").unwrap();
    assert!(!look.needs_grant());
    assert_eq!(look.on_untrusted(), OnUntrusted::Deny);
    assert!(look.trusted_values("a").is_empty() && look.examples("a").is_empty());
}

#[test]
fn a_policy_for_some_tools_loses_only_the_others() {
    let policy = Policy::from_toml(POLICY).unwrap();
    let mut expected = json!(policy);
    expected["tools"].as_object_mut().unwrap().remove("look");
    assert_eq!(json!(policy.for_tools(["pay", "unlisted"])), expected);
}

#[test]
fn an_example_is_no_source_of_trust() {
    let session = start("tools.act = { guarded.v = 'text', examples.v = ['rye'] }", request());
    assert_eq!(act(&session, "rye"), "unknown_origin");
}

#[test]
fn examples_are_written_out_only_when_set_and_must_be_lists() {
    let written = json!(Policy::from_toml(POLICY).unwrap());
    assert!(written["tools"]["look"].get("examples").is_none());
    let copy = Policy::from_json(&written).unwrap();
    assert_eq!(copy.tool("pay").unwrap().examples("payee.name").len(), 2);
    assert_eq!(Policy::from_toml("[tools.a]\nexamples.q = 'rye'").unwrap_err().line(), Some(2));
}

#[test]
fn a_condition_can_be_read_and_put_into_words() {
    let policy = Policy::from_toml(
        "[tools.a.limits]
        n = { min = 2, max = 3.5, one_of = [2, 3], optional = true }
        p = { under = ['/a', 'b'], pattern = '.*c' }
        u = { domains = ['d.example'] }",
    );
    let read = |(_, it): (&str, &whatholds_guard::Condition)| {
        let given = (it.min(), it.max(), it.one_of(), it.under(), it.pattern(), it.domains());
        json!([given, it.is_optional(), it.to_string()])
    };
    let found: Vec<_> = policy.unwrap().tool("a").unwrap().limits().map(read).collect();
    let expected = json!([
        [[2.0, 3.5, [2, 3], [], null, []], true, "at least 2 and at most 3.5 and 2 or 3"],
        [
            [null, null, [], ["/a", "b"], ".*c", []],
            false,
            "a path under /a or b and a match of `.*c`"
        ],
        [[null, null, [], [], null, ["d.example"]], false, "an address at d.example"],
    ]);
    assert_eq!(json!(found), expected);
}
