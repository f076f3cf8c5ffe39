//! Loading and overlaying a policy.

use serde_json::{Value, json};
use whatholds_guard::{Guard, Policy};

use crate::{act, request};

fn as_json(policy: &Policy) -> Value {
    serde_json::to_value(policy).unwrap()
}

fn load(text: &str) -> Policy {
    Policy::from_toml(text).unwrap()
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    for (text, line, words) in [
        ("[tools.a]\n[tools.a]", 2, "duplicate"),
        ("[tools.a]\nneeds_grant = true\nneeds_grant = false", 3, "duplicate"),
        ("[tools.a]\nneed_grant = true", 2, "need_grant"),
        ("\n[tool.a]", 2, "tool"),
        ("[tools.a]\nguarded = { to = 'mail' }", 2, "mail"),
        ("[tools.a]\nguarded = ['to']", 2, "a table of fields"),
        ("[tools.a]\nguarded.to = ['email']", 2, "expected email, url"),
        ("[tools]\na = true", 2, "expected a table"),
        ("[tools.a]\non_untrusted = 'allow'", 2, "allow"),
        ("[tools.a]\nguarded = { 'm.to' = 'email', m.to = 'text' }", 2, "`m.to` is given twice"),
        ("[tools.a]\nguarded = { 'm..to' = 'email' }", 2, "not a dotted path"),
        ("[tools.z]\n[tools.a]\nguarded = { 'to[0]' = 'email' }", 2, "does not name an argument"),
        ("[tools.a]\nguarded = { 'm.x*' = 'email' }", 1, "does not name an argument"),
        ("[tools.a]\nguarded = { 'm.0' = 'email' }", 1, "does not name an argument"),
        (
            "[tools.a]\ntrusted_values = { to = ['k@example.org'] }",
            1,
            "`to` has trusted values but is not guarded",
        ),
        (
            "[tools.a]\nguarded.to = 'email'\ntrusted_values.to = ['example.org']",
            1,
            "\"example.org\" is not of the kind",
        ),
        ("[tools.a]\nguarded.to = 'url'\ntrusted_values.to = ['a b']", 1, "is not of the kind"),
        (
            "[tools.a]\nguarded.to = 'url'\ntrusted_values.to = [\"a\\u0001\"]",
            1,
            "is not of the kind",
        ),
        ("[tools.a]\nguarded.to = 'text'\ntrusted_values.to = [['x']]", 1, "is not of the kind"),
        ("[tools.a]\ntrusted_fields = ['']", 1, "not a dotted path"),
        ("[tools.a]\ntrusted_fields = ['a[0].b']", 1, "not a dotted path"),
        ("[trust]\nuntrusted_between = [['<a>', '']]", 2, "is empty"),
        ("[trust]\nuntrusted_between = [['<a>', '</a>', '<b>']]", 2, "an opening and a closing"),
    ] {
        let error = Policy::from_toml(text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{text}");
        assert!(error.message().contains(words), "{text}: {error}");
        assert_eq!(error.to_string(), format!("line {line}: {}", error.message()));
    }
}

#[test]
fn json_is_checked_as_toml_is() {
    let error =
        Policy::from_json(&json!({ "tools": { "a": { "trusted_values": { "to": [1] } } } }))
            .unwrap_err();
    assert_eq!(error.line(), None);
    assert!(error.to_string().starts_with("`to` has trusted values"));
}

#[test]
fn a_byte_order_mark_line_endings_and_the_form_of_a_dotted_key_change_nothing() {
    let plain = load("[tools.a]\nguarded = { 'm.to' = 'email' }\n");
    assert_eq!(as_json(&load("\u{FEFF}[tools.a]\r\nguarded.m.to = 'email'\r\n")), as_json(&plain));
    assert_eq!(as_json(&plain)["tools"]["a"]["guarded"], json!({ "m.to": "email" }));
}

#[test]
fn a_policy_still_guards_after_a_trip_through_json() {
    let policy = load(
        "tools.act = { guarded.v = 'number', trusted_values.v = [4] }\ntrust.untrusted_between = [['(', ')']]",
    );
    let copy = Policy::from_json(&as_json(&policy)).unwrap();
    assert_eq!(as_json(&copy), as_json(&policy));
    let mut session = Guard::new(copy).session(request());
    let _ = session.user("(5)");
    assert_eq!([act(&session, 4), act(&session, 5)], ["allow", "untrusted_origin"]);
}

#[test]
fn an_overlay_replaces_whole_tools_and_only_the_settings_that_it_names() {
    let lower = load(
        "tools.a.needs_grant = true\ntools.b.needs_grant = true\nspotlight.mode = 'fixed'\n\
         egress = { mode = 'permissive', review = 'hosts' }\ntrust.untrusted_between = [['(', ')']]",
    );
    let merged = as_json(&lower.overlaid_with(&load("tools.b = {}\negress.mode = 'strict'")));
    let expected = load(
        "tools.a.needs_grant = true\ntools.b = {}\nspotlight.mode = 'fixed'\n\
         egress = { mode = 'strict', review = 'hosts' }\ntrust.untrusted_between = [['(', ')']]",
    );
    assert_eq!(merged, as_json(&expected));
}

#[test]
fn a_trusted_value_that_looks_like_a_pattern_gets_a_warning() {
    let warnings = |kind: &str, value: &str| {
        load(&format!("[tools.a]\nguarded.v = '{kind}'\ntrusted_values.v = ['{value}']")).warnings()
    };
    for (kind, pattern) in [
        ("email", "*@north.example"),
        ("email", ".+@north.example"),
        ("email", "%@north.example"),
        ("path", "/data/**/*.csv"),
        ("path", "/data/{in,out}"),
        ("path", "/data/day-??"),
        ("url", "https://*.north.example/"),
        ("text", r"^T-\d+$"),
    ] {
        let [warning] = &warnings(kind, pattern)[..] else { panic!("{pattern}") };
        assert!(warning.contains("`tools.a.trusted_values.v` looks like a pattern"), "{warning}");
        assert!(warning.contains("`trusted_if.v = {"), "{warning}");
    }
    for (kind, literal) in [
        ("email", "kim+news@north.example"),
        ("path", r"C:\data\web\[id].txt"),
        ("url", "https://north.example/?q=1"),
        ("text", "Ready?"),
    ] {
        assert_eq!(warnings(kind, literal), [""; 0], "{literal}");
    }
}
