//! Arguments that a tool's schema lacks, and guards that miss it.

use serde_json::{Value, json};
use whatholds_guard::{Guard, Policy, Review, Tool, built_in_layer};

use crate::{call, findings, request, rule, start};

const KIM: &str = "kim@example.org";

fn review(rules: &str, schema: &Value, arguments: Value) -> Review {
    let request = request().grant("act").tools([Tool::new("act", "", schema.clone())]);
    let mut session = start(&format!("[tools.act]\n{rules}"), request);
    let _ = session.user(KIM);
    session.review(&call("act", arguments))
}

/// Whether `{"x": {"key": 1}}` passes when `x` has this schema.
fn takes_key(schema: Value) -> bool {
    let definitions = json!({ "Keyed": { "properties": { "key": {} } }, "Loop": { "$ref": "#/$defs/Loop", "properties": {} } });
    let schema = json!({ "properties": { "x": schema }, "$defs": definitions });
    rule(&review("needs_grant = true", &schema, json!({ "x": { "key": 1 } }))) == "allow"
}

#[test]
fn an_argument_that_the_schema_lacks_is_denied_at_any_depth() {
    let schema = json!({ "properties": { "mail": { "properties": { "to": {}, "body": { "type": "string" } } } } });
    let arguments = json!({ "Mail": [1], "mail": [{ "bcc": "e", "body": { "cc": null }, "to": "x" }], "mail.to": KIM });
    let review = review("guarded.mail.to = 'email'", &schema, arguments);
    assert_eq!(rule(&review), "unknown_argument");
    let expected = [
        "unknown_argument Mail=[1]",
        "unknown_argument mail.bcc=e",
        "unknown_argument mail.body.cc=null",
        "unknown_argument mail.to=kim@example.org",
        "unknown_origin mail.to=x",
    ];
    assert_eq!(findings(&review), expected);
}

#[test]
fn a_tool_with_no_grant_and_no_guard_is_always_allowed() {
    assert_eq!(rule(&review("", &json!({ "properties": {} }), json!({ "x": 1 }))), "allow");
}

#[test]
fn a_key_is_known_through_references_alternatives_and_lists() {
    let keyed = json!({ "$ref": "#/$defs/Keyed" });
    let other = json!({ "properties": { "other": {} } });
    for (inner, known) in [(&keyed, true), (&other, false)] {
        for keyword in ["anyOf", "oneOf", "allOf", "prefixItems"] {
            assert_eq!(takes_key(json!({ keyword: [{ "type": "null" }, inner, other] })), known);
        }
        for keyword in ["items", "then", "else"] {
            assert_eq!(takes_key(json!({ keyword: inner })), known);
        }
    }
}

#[test]
fn a_reference_that_loops_or_leads_nowhere_admits_no_key() {
    for target in ["#/$defs/Loop", "#/$defs/Gone", "https://schemas.example/x", "#"] {
        assert!(!takes_key(json!({ "$ref": target })), "{target}");
    }
}

#[test]
fn an_object_takes_other_keys_only_if_it_says_so_or_names_none() {
    for open in [
        json!({}),
        json!(true),
        json!({ "type": "object" }),
        json!({ "type": ["null", "object"] }),
        json!({ "type": "array" }),
        json!({ "properties": {}, "additionalProperties": true }),
        json!({ "patternProperties": { "^k": {} }, "additionalProperties": false }),
    ] {
        assert!(takes_key(open.clone()), "{open}");
    }
    for closed in [
        json!(false),
        json!({ "type": "string" }),
        json!({ "type": "array", "items": { "type": "string" } }),
        json!({ "type": "object", "properties": {} }),
        json!({ "type": "object", "additionalProperties": false }),
    ] {
        assert!(!takes_key(closed.clone()), "{closed}");
    }
}

#[test]
fn the_values_of_a_map_follow_its_schema() {
    let schema = json!({ "additionalProperties": { "properties": { "a": {} } } });
    let review = review("needs_grant = true", &schema, json!({ "k": { "a": 1, "b": 2 } }));
    assert_eq!(findings(&review), ["unknown_argument k.b=2"]);
}

#[test]
fn an_extra_beside_a_guarded_argument_is_denied_even_if_the_schema_tolerates_it() {
    let schema = json!({ "properties": { "to": {} }, "additionalProperties": true });
    let review = review("guarded.to = 'email'", &schema, json!({ "to": KIM, "bcc": "e" }));
    assert_eq!(findings(&review), ["unknown_argument bcc=e"]);
}

#[test]
fn a_key_that_the_schema_names_is_structure_and_not_a_value() {
    let schema = json!({ "properties": { "to": { "properties": { "line1": {} } } } });
    assert_eq!(
        rule(&review("guarded.to = 'text'", &schema, json!({ "to": { "line1": KIM } }))),
        "allow"
    );
}

#[test]
fn a_guard_that_the_schema_lacks_denies_every_call() {
    let mail =
        json!({ "properties": { "to": { "type": "string" } }, "additionalProperties": true });
    let schema = json!({ "properties": { "mail": mail, "a.b": {}, "free": { "type": "object" } } });
    let judged = |path: &str| review(&format!("guarded.'{path}' = 'email'"), &schema, json!({}));
    for path in ["mail", "mail.to", "a.b", "free.any.depth"] {
        assert_eq!(rule(&judged(path)), "allow", "{path}");
    }
    for path in ["to", "Mail", "mail.too", "male.to", "mail.to.address"] {
        assert_eq!(rule(&judged(path)), "policy_mismatch", "{path}");
    }
    let reason = judged("to").decisions[0].reason.clone().unwrap();
    assert_eq!(reason, "`act` has no argument `to` for the policy to guard");
}

#[test]
fn a_key_is_known_through_dependent_schemas_and_the_rest_of_a_list() {
    let keyed = json!({ "$ref": "#/$defs/Keyed" });
    for schema in [
        json!({ "properties": {}, "dependentSchemas": { "other": keyed } }),
        json!({ "items": [{ "properties": {} }], "additionalItems": keyed }),
        json!({ "properties": {}, "unevaluatedProperties": { "type": "number" } }),
        json!({ "items": [{ "type": "object" }], "additionalItems": false }),
    ] {
        assert!(takes_key(schema.clone()), "{schema}");
    }
}

#[test]
fn a_reference_may_be_an_anchor_an_id_or_an_escaped_pointer() {
    let target = json!({ "$anchor": "card", "$id": "card.json", "properties": { "key": {} } });
    for reference in ["#card", "card.json", "#/$defs/A%20card", "#/$defs/A card"] {
        let schema =
            json!({ "properties": { "x": { "$ref": reference } }, "$defs": { "A card": target } });
        let review = review("needs_grant = true", &schema, json!({ "x": { "key": 1, "y": 2 } }));
        assert_eq!(findings(&review), ["unknown_argument x.y=2"], "{reference}");
    }
}

/// Each definition leads twice to the next, and the last leads back, so the paths through them are endless.
fn branching(last: Value) -> Value {
    let to = |n: usize| json!({ "$ref": format!("#/$defs/d{n}") });
    let mut definitions: serde_json::Map<_, _> =
        (0..5000).map(|n| (format!("d{n}"), json!({ "anyOf": [to(n + 1), to(n + 1)] }))).collect();
    definitions.insert("d5000".to_owned(), json!({ "oneOf": [to(0), last] }));
    json!({ "properties": { "x": to(0) }, "$defs": definitions })
}

#[test]
fn references_that_branch_and_loop_are_followed_to_their_end() {
    let schema = branching(json!({ "properties": { "key": {} } }));
    let mut items = vec![json!({ "key": 1 }); 20_000];
    items.push(json!({ "other": 2 }));
    let review = review("needs_grant = true", &schema, json!({ "x": items }));
    assert_eq!(findings(&review), ["unknown_argument x.other=2"]);
}

#[test]
fn the_egress_filter_finds_an_address_in_any_branch() {
    let (plain, address) = (json!({ "type": "string" }), json!({ "format": "uri" }));
    let named = |inner: &Value| json!({ "properties": { "x": inner } });
    let is_denied = |schema: Value| {
        let guard = Guard::with_layers(Policy::default(), built_in_layer("egress"));
        let session = guard.session(request().tools([Tool::new("act", "", schema)]));
        rule(&session.review(&call("act", json!({ "x": "localhost:8080" })))) != "allow"
    };
    assert!(!is_denied(named(&plain)));
    assert!(is_denied(branching(address.clone())));
    assert!(is_denied(json!({ "oneOf": [named(&plain), named(&address)] })));
    assert!(is_denied(json!({ "then": named(&plain), "else": named(&address) })));
    assert!(is_denied(json!({ "anyOf": [named(&plain), { "additionalProperties": address }] })));
    assert!(is_denied(json!({ "patternProperties": { "^x": address } })));
}
