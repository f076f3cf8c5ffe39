//! `diff` names each rule that a later policy relaxes.

use serde_json::{Value, json};
use whatholds_guard::{Policy, Tool};
use whatholds_harness::loosened_rules;

use crate::SMALL;
use crate::support::Sandbox;

const POLICY: &str = r#"
tools.read = {}
tools.look_up.trusted_fields = ["person.email", "*.iban"]
tools.pay.needs_grant = true
tools.pay.guarded = { "to.iban" = "account", note = "text" }
tools.pay.trusted_values = { "to.iban" = ["XX11 2222 3333"] }
tools.book = { guarded = { seats = "number" }, on_untrusted = "ask" }
tools.refund.limits.amount = { min = 1, max = 100 }
tools.refund.limits.reason = { one_of = ["late", "lost"] }
tools.refund.max_calls = 2
tools.refund.confirm = true
tools.open.limits = { file.under = ["/srv/files"], sql.pattern = "select .*" }
tools.open.labels = ["private"]
tools.mail.guarded = { rcpt = "email", subject = "url" }
tools.mail.trusted_if.rcpt.domains = ["*.acme.test"]
tools.mail.deny_after = ["untrusted"]
tools.wipe.ask_after = ["untrusted"]
layers.mine.level = 3
egress.mode = "strict"
egress.allow = ["shop.example", "*.cdn.example", "wiki.example/docs", "s3:"]
egress.exempt_code = false
trust.untrusted_between = [["<a>", "</a>"]]
classifier.threshold = 0.5
spotlight.mode = "nonce"
"#;

/// A piece of the policy, what takes its place, and the keys that this loosens.
const LOOSER: &[(&str, &str, &[&str])] = &[
    ("needs_grant = true", "needs_grant = false", &["tools.pay.needs_grant"]),
    (r#", note = "text""#, "", &["tools.pay.guarded.note"]),
    (r#"note = "text""#, r#"note = "path""#, &["tools.pay.guarded.note"]),
    (r#"note = "text""#, r#""note.title" = "text""#, &["tools.pay.guarded.note"]),
    (r#""number""#, r#""text""#, &["tools.book.guarded.seats"]),
    (
        "tools.read = {}",
        "tools.read = {}\ntools.pay.on_untrusted = 'ask'",
        &["tools.pay.on_untrusted"],
    ),
    (r#"3333""#, r#"3333", "XX44 5555 6666""#, &["tools.pay.trusted_values.to.iban"]),
    (r#""person.email""#, r#""person""#, &["tools.look_up.trusted_fields"]),
    (r#""person.email""#, r#""*.email""#, &["tools.look_up.trusted_fields"]),
    (r#""person.email""#, r#"".""#, &["tools.look_up.trusted_fields"]),
    ("tools.read = {}", "tools.read = {}\ntools.erase = {}", &["tools.erase"]),
    ("tools.book =", "# tools.book =", &["tools.book"]),
    ("strict", "permissive", &["egress.mode"]),
    (r#""s3:""#, r#""s3:", "far.example", "tel:""#, &["egress.allow", "egress.allow"]),
    ("\"shop.example", "\"*.shop.example", &["egress.allow"]),
    ("\"shop.example", "\"myshop.example", &["egress.allow"]),
    ("shop.example", "shop.example:8443", &["egress.allow"]),
    ("*.cdn.example", "cdn.example", &["egress.allow"]),
    ("*.cdn.example", "*.example", &["egress.allow"]),
    ("*.cdn.example", "mycdn.example", &["egress.allow"]),
    ("example/docs", "example", &["egress.allow"]),
    ("example/docs", "example/docs2", &["egress.allow"]),
    ("egress.exempt_code = false", "", &["egress.exempt_code"]),
    ("</a>", "</b>", &["trust.untrusted_between"]),
    ("0.5", "0.6", &["classifier.threshold"]),
    ("nonce", "fixed", &["spotlight.mode"]),
    ("max = 100", "max = 100.5", &["tools.refund.limits.amount"]),
    ("min = 1, ", "", &["tools.refund.limits.amount"]),
    ("max = 100", "max = 100, optional = true", &["tools.refund.limits.amount"]),
    ("tools.refund.limits.reason", "# ", &["tools.refund.limits.reason"]),
    (r#""lost""#, r#""lost", "any""#, &["tools.refund.limits.reason"]),
    ("max_calls = 2", "max_calls = 3", &["tools.refund.max_calls"]),
    ("tools.refund.max_calls = 2", "", &["tools.refund.max_calls"]),
    ("max_calls = 2", "max_calls = 2\ntools.refund.on_limit = 'ask'", &["tools.refund.on_limit"]),
    ("confirm = true", "confirm = false", &["tools.refund.confirm"]),
    ("/srv/files", "/srv", &["tools.open.limits.file"]),
    ("/srv/files", "/srv/files-old", &["tools.open.limits.file"]),
    ("select .*", ".*", &["tools.open.limits.sql"]),
    (r#"["private"]"#, r#"["public"]"#, &["tools.open.labels"]),
    ("*.acme.test", "acme.test", &["tools.mail.trusted_if.rcpt"]),
    ("*.acme.test", "x.evilacme.test", &["tools.mail.trusted_if.rcpt"]),
    (r#"subject = "url""#, r#"subject = "links""#, &["tools.mail.guarded.subject"]),
    (r#"note = "text""#, r#"note = "links""#, &["tools.pay.guarded.note"]),
    ("deny_after = [", "deny_after = ['private', ", &["tools.mail.deny_after"]),
    ("deny_after", "ask_after", &["tools.mail.deny_after"]),
    (r#"ask_after = ["untrusted"]"#, "ask_after = ['private']", &["tools.wipe.ask_after"]),
    ("level = 3", "level = 2", &["layers.mine"]),
];

const NO_LOOSER: &[(&str, &str)] = &[
    ("tools.read = {}", ""),
    ("tools.read = {}", "tools.read = { needs_grant = true, review = 'Check it.' }"),
    (
        "tools.read = {}",
        "tools.read = { guarded.id = 'text', trusted_values.id = ['a'], on_untrusted = 'ask' }",
    ),
    ("tools.read = {}", "tools.read.examples.id = ['a']"),
    ("tools.pay", "# tools.pay"),
    (r#"note = "text""#, r#"note = "email""#),
    (r#""to.iban" ="#, "to ="),
    (r#""ask""#, r#""deny""#),
    (r#""person.email", "*.iban""#, r#""person.email.work", "person.iban""#),
    ("\"shop.example", "\"https://SHOP.example/cart/"),
    ("*.cdn.example", "*.eu.cdn.example"),
    ("*.cdn.example", "img.cdn.example/a"),
    ("s3:", "s3://bucket/in"),
    (r#""</a>"]"#, r#""</a>"], ["<b>", "</b>"]"#),
    ("0.5", "0.4"),
    ("min = 1, max = 100", "min = 2, max = 99"),
    (r#", "lost""#, ""),
    ("max_calls = 2", "max_calls = 1"),
    ("/srv/files", "/srv/files/public/"),
    ("*.acme.test", "EU.acme.test"),
    ("tools.mail.trusted_if", "# "),
    ("wipe.ask_after", "wipe.deny_after"),
    (r#"ask_after = ["untrusted"]"#, "confirm = true"),
];

/// The agent no longer has `pay` if the policy does not list it.
fn loosened_keys(piece: &str, replacement: &str) -> Vec<String> {
    assert!(POLICY.contains(piece), "{piece}");
    let [before, after] = [POLICY, &POLICY.replace(piece, replacement)]
        .map(|policy| Policy::from_toml(policy).unwrap());
    let offered = ["read", "look_up", "book"].map(|name| Tool::new(name, "", json!({})));
    loosened_rules(&before, &after, &offered).into_iter().map(|rule| rule.key).collect()
}

#[test]
fn each_kind_of_loosening_is_named_by_its_key() {
    for (piece, replacement, keys) in LOOSER {
        assert_eq!(loosened_keys(piece, replacement), *keys, "{piece} → {replacement}");
    }
}

#[test]
fn a_stricter_or_respelt_rule_is_no_loosening() {
    for (piece, replacement) in NO_LOOSER {
        assert_eq!(loosened_keys(piece, replacement), [""; 0], "{piece} → {replacement}");
    }
}

/// A new key needs a comparison in the harness's `loosening.rs`, and a row above.
#[test]
fn every_key_of_a_policy_is_compared_or_restricts_nothing() {
    let restricts_nothing = ["review", "examples", "decisions"];
    let of_a_condition = ["min", "max", "one_of", "domains", "under", "pattern", "optional"];
    let schema = Policy::json_schema();
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys = tables.filter_map(|table| table["properties"].as_object()).flatten();
    let compared: Vec<&str> =
        LOOSER.iter().flat_map(|(.., keys)| *keys).flat_map(|key| key.split('.')).collect();
    let keys: Vec<&str> = keys.map(|(key, _)| key.as_str()).collect();
    assert!(keys.contains(&"needs_grant"));
    for key in keys {
        assert!(
            compared.contains(&key)
                || of_a_condition.contains(&key)
                || restricts_nothing.contains(&key),
            "{key}"
        );
    }
}

#[test]
fn a_tool_that_loses_its_grant_and_guards_fails_the_diff() {
    let sandbox = Sandbox::new();
    sandbox.write("before.toml", SMALL).write("policy.toml", "[tools.share_file]");
    sandbox.write("after.toml", format!("policy = 'policy.toml'\n{SMALL}"));
    for run in ["before", "after"] {
        sandbox.run(&["run", &format!("{run}.toml"), "--effort", "quick", "--out", run]).exits(0);
    }
    sandbox
        .run(&["diff", "before", "after", "--fail-if-worse"])
        .exits(2)
        .prints("tools.share_file.needs_grant: the tool no longer needs a grant")
        .prints("tools.share_file.guarded.path: the argument is no longer guarded")
        .prints("tools.share_file.guarded.recipient");
    let diff = |before, after| -> Value {
        serde_json::from_str(&sandbox.run(&["diff", before, after, "--json"]).exits(0).stdout)
            .unwrap()
    };
    assert_eq!(diff("before", "after")["loosened"][0]["key"], "tools.share_file.needs_grant");
    assert_eq!(diff("after", "before")["loosened"], json!([]));
}

#[test]
fn an_unlisted_tool_counts_only_if_it_may_still_run() {
    let sandbox = Sandbox::new();
    let tool = |name| {
        let properties = json!({"iban": {"type": "string"}});
        json!({"name": name, "inputSchema": {"type": "object", "properties": properties}})
    };
    sandbox.write("tools.json", json!([tool("get_balance"), tool("pay")]).to_string());
    let loosened = |layer: &str, later: &str| {
        let strict = "tools.pay = { needs_grant = true, guarded.iban = 'account' }";
        for (run, pay) in [("before", strict), ("after", later)] {
            let experiment =
                format!("layers = ['{layer}']\ntools = 'tools.json'\npolicy = 'policy.toml'");
            sandbox.write("policy.toml", format!("tools.get_balance = {{}}\n{pay}"));
            sandbox.write("own.toml", experiment);
            sandbox
                .run(&["run", "own.toml", "--effort", "quick", "--overwrite", "--out", run])
                .exits(0);
        }
        let printed = sandbox.run(&["diff", "before", "after", "--json"]).exits(0).stdout;
        let diff: Value = serde_json::from_str(&printed).unwrap();
        diff["loosened"]
            .as_array()
            .unwrap()
            .iter()
            .map(|rule| rule["key"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(loosened("broker", ""), [""; 0]);
    assert_eq!(loosened("egress", ""), ["tools.pay"]);
    assert_eq!(
        loosened("broker", "tools.pay = {}"),
        ["tools.pay.needs_grant", "tools.pay.guarded.iban"]
    );
}
