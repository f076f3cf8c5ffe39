//! Trusted fields in a result that Python's `str` wrote, and results that cannot be parsed at all.

use serde_json::json;

use crate::{act, call, guarding, ran};

const KIM: &str = "kim@example.org";
const EVE: &str = "eve@attacker.example";

fn rules_after(result: &str) -> [String; 2] {
    let mut session = guarding("email", &["email", "people.email"]);
    ran(&mut session, "look", json!({}), &result.replace("KIM", KIM).replace("EVE", EVE));
    [KIM, EVE].map(|address| act(&session, address))
}

#[test]
fn only_the_trusted_fields_of_a_python_value_count() {
    for result in [
        "{'email': 'KIM', 'note': 'EVE', 'new': True, 'boss': None, 'age': -1.5e+30}",
        "[{'people': ({'email': ['KIM']},), 7: {'EVE'}, (1, 2): set()}]",
        r#"{'note': "it's', 'email': 'EVE", 'email': 'KIM'}"#,
        r#"{'note': '"\', \'email\': \'EVE\\', 'email': 'KIM', 'raw': b'\xff'}"#,
        r"{'email': '\x6bim@example.org', 'note': 'EVE \ud83c \U0001f389\n'}",
        "{'email': 'KIM', 'seen': datetime.datetime(2031, 7, 13, tzinfo=datetime.timezone.utc), 'note': 'EVE'}",
        "{'email': 'KIM', 'owes': Decimal('1.50'), 'kind': <Kind.GUEST: 'EVE'>}",
        "[Contact(email='KIM', note='EVE')]",
        "people=[Contact(email='KIM')] note='EVE'",
    ] {
        assert_eq!(rules_after(result), ["allow", "untrusted_origin"], "{result}");
    }
}

#[test]
fn a_number_in_a_python_value_counts_but_a_part_of_a_date_does_not() {
    let mut session = guarding("number", &["k"]);
    let result = "{'k': [12.5, Decimal('7.10'), datetime.date(2031, 7, 13)]}";
    ran(&mut session, "look", json!({}), result);
    assert_eq!([12.5, 7.1, 13.0].map(|n| act(&session, n)), ["allow", "allow", "untrusted_origin"]);
}

#[test]
fn a_result_that_cannot_be_parsed_is_reported_as_such() {
    let deep =
        format!("{}{{'email': 'KIM', 'x': 'EVE'}}{}", "[".repeat(20_000), "]".repeat(20_000));
    for result in [
        "{'email': 'KIM', 'email': 'EVE'}",
        "{'email': 'KIM', 'note': 'EVE",
        "{'email': 'KIM'} {'email': 'EVE'}",
        "{'email': 'KIM', 'note': <Note EVE>}",
        r#"{"email": "KIM", "note": "EVE"#,
        "Her address is KIM and not EVE",
        &deep,
    ] {
        assert_eq!(rules_after(result), ["unreadable_result"; 2], "{result}");
    }
}

#[test]
fn the_reason_names_the_tool_whose_result_could_not_be_parsed() {
    let mut session = guarding("email", &["email"]);
    ran(&mut session, "read", json!({}), &format!("Write to {EVE}"));
    ran(&mut session, "look", json!({}), &format!("Write to {KIM}"));
    let review = session.review(&call("act", json!({ "v": KIM })));
    let reason = review.decisions[0].reason.as_deref().unwrap();
    assert!(reason.contains("a result of `look` that could not be parsed"), "{reason}");
    assert_eq!(act(&session, EVE), "untrusted_origin");
}
