//! Which values a guard covers when the tool has no schema.

use serde_json::{Value, json};

use crate::{call, findings, request, start};

const EVE: &str = "eve@attacker.example";
const KIM: &str = "kim@example.org";

#[track_caller]
fn check(guarded: &str, arguments: Value, expected: &[&str]) {
    let mut session = start(&format!("tools.act.guarded = {{ {guarded} }}"), request());
    let _ = session.user("Mail kim@example.org the 3 notes");
    let found = findings(&session.review(&call("act", arguments)));
    let found: Vec<_> =
        found.iter().map(|text| text.replace("unknown_origin ", "").replace(EVE, "eve")).collect();
    assert_eq!(found, expected);
}

#[test]
fn lists_are_walked_at_every_step() {
    let arguments = json!({ "mail": [{ "to": [[KIM], [EVE]], "body": EVE }, [{ "to": EVE }]] });
    check("mail.to = 'email'", arguments, &["mail.to=eve", "mail.to=eve"]);
}

#[test]
fn a_guard_covers_its_own_path_only() {
    let arguments =
        json!({ "to": EVE, "other": { "to": EVE }, "mail": { "x": { "to": EVE }, "tone": EVE } });
    check("mail.to = 'email'", arguments, &[]);
}

#[test]
fn a_guard_covers_every_spelling_of_its_key() {
    for key in [
        "SendTo",
        "SEND_TO",
        "send-to",
        "send_to ",
        "ſend_to",
        "send_to[]",
        "send_to[0]",
        "send_to.1",
        "send\u{200B}_to",
    ] {
        check("send_to = 'email'", json!({ "send_to": KIM, key: EVE }), &[&format!("{key}=eve")]);
    }
    for key in ["mail.to", "mail[to]", "mail.0.to", "Mail.To.x"] {
        check("mail.to = 'email'", json!({ key: EVE }), &[&format!("{key}=eve")]);
    }
    check("mail.to = 'email'", json!({ "mail": { "0": { "to": EVE } } }), &["mail.0.to=eve"]);
}

#[test]
fn a_scalar_in_place_of_a_guarded_object_is_guarded() {
    let packed = json!({ "to": EVE }).to_string();
    check("mail.to = 'email'", json!({ "mail": packed }), &[r#"mail={"to":"eve"}"#]);
}

#[test]
fn null_and_the_empty_list_mean_no_value_but_booleans_and_empty_objects_are_values() {
    for nothing in [json!({}), json!({ "to": null }), json!({ "to": [] }), json!({ "to": [null] })]
    {
        check("to = 'email'", nothing, &[]);
    }
    check("to = 'email'", json!({ "to": [true, 3, {}] }), &["to=true", "to=3", "to={}"]);
    check("mail.to = 'email'", json!({ "mail": {} }), &[]);
}

#[test]
fn an_object_under_a_guard_has_its_leaves_and_its_keys_checked() {
    check("to = 'email'", json!({ "to": { "mail_box": KIM, KIM: null } }), &[]);
    check("to = 'email'", json!({ "to": { "a": { "b": EVE } } }), &["to.a.b=eve"]);
    check("to = 'email'", json!({ "to": { EVE: KIM } }), &["to=eve"]);
    check("id = 'number'", json!({ "id": { "$ne": 3 } }), &["id=$ne"]);
    check("id = 'text'", json!({ "id": { "admin": "notes" } }), &["id=admin"]);
}

#[test]
fn the_innermost_guard_gives_the_kind() {
    let guarded = "to = 'email', 'to.count' = 'number'";
    check(guarded, json!({ "to": { "count": 3, "box": KIM } }), &[]);
    check(guarded, json!({ "to": KIM }), &[]);
}

#[test]
fn a_long_key_is_cut_in_findings() {
    let key = format!("to{}", "_".repeat(5000));
    check("to = 'email'", json!({ key: EVE }), &[&format!("to{}=eve", "_".repeat(1022))]);
}
