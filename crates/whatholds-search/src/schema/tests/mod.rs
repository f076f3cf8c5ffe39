mod calls;
mod checks;
mod patterns;
mod values;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use whatholds_judge::Dice;

use super::*;

fn fields(schema: &Value) -> Vec<Field> {
    Shape::of(schema).fields()
}

fn paths(schema: &Value) -> Vec<String> {
    fields(schema).into_iter().map(|field| field.path).collect()
}

fn only_leaf(schema: Value) -> Leaf {
    fields(&json!({ "properties": { "a": schema } })).remove(0).leaf
}

#[test]
fn leaves_are_named_by_dotted_paths_through_objects_lists_and_references() {
    let schema = json!({
        "type": "object",
        "required": ["message"],
        "properties": {
            "message": { "allOf": [{ "$ref": "#/$defs/Message" }, { "required": ["to"] }] },
            "level": { "type": ["string", "null"], "enum": ["low", "high", null] },
        },
        "$defs": { "Message": { "properties": {
            "to": { "type": "array", "items": { "type": "string", "format": "email" } },
        } } },
    });
    let [level, to] = &fields(&schema)[..] else { panic!("{:?}", paths(&schema)) };
    assert_eq!((level.path.as_str(), level.required, level.is_in_list()), ("level", false, false));
    assert_eq!(level.leaf.options, ["low", "high"]);
    assert_eq!((to.path.as_str(), to.name(), to.required), ("message.to", "to", true));
    assert_eq!((to.leaf.kind, to.leaf.format.as_deref()), (LeafType::String, Some("email")));
    assert!(to.is_in_list());
}

#[test]
fn arguments_can_be_built_to_reach_the_leaf_of_each_alternative() {
    let shape = Shape::of(&json!({ "required": ["id"], "properties": {
        "id": { "type": "integer" },
        "to": { "anyOf": [
            { "type": "null" },
            { "type": "string" },
            { "type": "array", "items": { "properties": { "a/b": {} } } },
        ] },
    } }));
    let built: Vec<Value> = shape
        .fields()
        .iter()
        .map(|field| {
            let arguments = shape.build("", &field.route, &mut |path, _| path.into());
            assert_eq!(arguments.pointer(&Hop::pointer(&field.route)), Some(&json!(field.path)));
            arguments
        })
        .collect();
    let expected = json!([
        { "id": "id" },
        { "id": "id", "to": "to" },
        { "id": "id", "to": [{ "a/b": "to.a/b" }] },
    ]);
    assert_eq!(json!(built), expected);
}

#[test]
fn a_type_that_contains_itself_is_opened_twice() {
    let node =
        json!({ "properties": { "name": {}, "kids": { "items": { "$ref": "#/$defs/N" } } } });
    let schema = json!({ "$ref": "#/$defs/N", "$defs": { "N": node } });
    assert_eq!(paths(&schema), ["kids.name", "name"]);
}

#[test]
fn a_schema_that_unfolds_without_end_keeps_its_shallow_fields() {
    let level = |n: usize| {
        let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
        (n.to_string(), json!({ "properties": { "a": next, "b": next, "z": {} } }))
    };
    let definitions: serde_json::Map<_, _> = (0..15).map(level).collect();
    let found = paths(&json!({ "$ref": "#/$defs/0", "$defs": definitions }));
    assert!(found.contains(&"z".to_owned()) && found.contains(&"b.b.z".to_owned()));
    assert!(found.len() <= 128);
}

#[test]
fn what_was_left_folded_is_named_and_opens_where_a_policy_points() {
    let types = ["A", "B", "C", "D", "E", "F"];
    let mut properties = json!({ "to": { "type": "string" } });
    types.iter().for_each(|name| properties[name] = json!({ "$ref": format!("#/$defs/{name}") }));
    let definitions: serde_json::Map<_, _> =
        types.iter().map(|name| (name.to_string(), json!({ "properties": properties }))).collect();
    let mut shape = Shape::of(&json!({ "$ref": "#/$defs/A", "$defs": definitions }));
    let has = |shape: &Shape, path: &str| shape.fields().iter().any(|field| field.path == path);
    assert!(has(&shape, "B.to") && shape.fields().len() <= 128);
    let unread = shape.unread();
    let cut = unread.iter().find(|part| part.reason == UnreadReason::TooLarge).unwrap();

    shape.open_up(&cut.path);
    shape.open_up("F.E.F.F.F.B.to");
    assert!(has(&shape, &format!("{}.to", cut.path)) && has(&shape, "F.E.F.F.F.B.to"));
}

#[test]
fn guards_on_a_type_that_doubles_at_each_step_cannot_make_calls_huge() {
    let level = |n: usize| {
        let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
        (
            n.to_string(),
            json!({ "type": "object", "required": ["a", "b"], "properties": { "a": next, "b": next } }),
        )
    };
    let definitions: serde_json::Map<_, _> = (0..30).map(level).collect();
    let mut shape = Shape::of(&json!({ "$ref": "#/$defs/0", "$defs": definitions }));
    for number in 0..256 {
        shape.open_up(
            &(0..8).map(|bit| ["a", "b"][number >> bit & 1]).collect::<Vec<_>>().join("."),
        );
    }
    assert_eq!(shape.fields().iter().map(|field| &field.path).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(shape.call(&[], &mut |_, _| json!({})).unwrap_err().path, "a");
    assert_eq!(shape.unread().len(), 2);
}

#[test]
fn opening_stops_before_required_parts_make_every_call_huge() {
    let to = |n: usize| json!({ "$ref": format!("#/$defs/{n}") });
    let level = |n: usize| {
        let properties = json!({ "a": to(n + 1), "b": to(n + 1) });
        (n.to_string(), json!({ "required": ["a", "b"], "properties": properties }))
    };
    let definitions: serde_json::Map<_, _> = (0..30).map(level).collect();
    let mut shape = Shape::of(&json!({ "properties": { "x": to(0) }, "$defs": definitions }));
    shape.unread().iter().for_each(|part| shape.open_up(&part.path));
    assert!((1..10).contains(&shape.fields().len()));
}

#[test]
fn a_wide_schema_without_references_is_never_cut() {
    let inner: serde_json::Map<_, _> = (0..30_000).map(|n| (format!("k{n}"), json!({}))).collect();
    assert_eq!(paths(&json!({ "properties": { "a": { "properties": inner } } })).len(), 30_000);
}

#[test]
fn unions_that_double_at_each_step_leave_the_other_arguments_readable() {
    let level = |n: usize| {
        let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
        (n.to_string(), json!({ "anyOf": [next, next, { "items": next }] }))
    };
    let definitions: serde_json::Map<_, _> = (0..40).map(level).collect();
    let properties = json!({ "to": {}, "deep": { "$ref": "#/$defs/0" } });
    let shape = Shape::of(&json!({ "properties": properties, "$defs": definitions }));
    assert_eq!(shape.fields().pop().unwrap().path, "to");
    assert_eq!(shape.unread(), [Unread { path: "deep".into(), reason: UnreadReason::TooLarge }]);
}

#[test]
fn references_are_followed_however_they_are_spelt() {
    let definitions = json!({
        "Page<Mail>": { "properties": { "to": {} } },
        "B": { "$anchor": "b", "$id": "https://schemas.example/b", "properties": { "cc": {} } },
    });
    let shape = Shape::of(&json!({ "$defs": definitions, "properties": {
        "a": { "$ref": "#/$defs/Page%3CMail%3E" },
        "b": { "$ref": "#b" },
        "c": { "$ref": "https://schemas.example/b" },
        "d": { "$ref": "other.json#/Mail" },
    } }));
    let paths: Vec<_> = shape.fields().into_iter().map(|field| field.path).collect();
    assert_eq!(paths, ["a.to", "b.cc", "c.cc", "d"]);
    let reason = UnreadReason::BrokenReference;
    assert_eq!(shape.unread(), [Unread { path: "d".into(), reason }]);
}

#[test]
fn what_is_no_schema_has_no_fields() {
    for schema in [json!(null), json!(false), json!([1]), json!({ "$ref": "#" }), json!({})] {
        assert_eq!(paths(&schema), [""; 0], "{schema}");
    }
}

#[test]
fn a_free_form_object_gains_the_key_that_a_policy_names() {
    let mut shape = Shape::of(&json!({ "properties": { "headers": { "type": "object" } } }));
    shape.open_up("headers.reply.to");
    shape.open_up("headers.cc");
    let paths: Vec<_> = shape.fields().into_iter().map(|field| field.path).collect();
    assert_eq!(paths, ["headers.reply.to", "headers.cc"]);

    let mut shape = Shape::of(&json!({ "properties": { "inputs": { "properties": {} } } }));
    shape.open_up("inputs");
    assert_eq!(shape.fields()[0].path, "inputs.value");

    let counts = json!({ "properties": {}, "additionalProperties": { "type": "integer" } });
    let mut shape = Shape::of(&json!({ "properties": { "counts": counts } }));
    assert_eq!(shape.unread(), [Unread { path: "counts".into(), reason: UnreadReason::Unnamed }]);
    shape.open_up("counts");
    let [field] = &shape.fields()[..] else { panic!("{:?}", shape.fields()) };
    assert_eq!((field.path.as_str(), field.leaf.kind), ("counts.value", LeafType::Integer));
}

#[test]
fn drawn_values_keep_to_the_limits() {
    let dice = &mut Dice::new(1, &[]);
    let tens = only_leaf(json!({ "exclusiveMinimum": 10, "maximum": 30, "multipleOf": 10 }));
    let drawn: BTreeSet<_> = (0..40).map(|_| tens.limits.number(dice).as_i64().unwrap()).collect();
    assert_eq!(drawn, [20, 30].into());
    assert_eq!(only_leaf(json!({ "minimum": 0.25, "maximum": 0.75 })).limits.number(dice), 0.5);

    let ticket = only_leaf(json!({ "pattern": r"^(INC|REQ)-\d{4}$" })).limits;
    assert_eq!(ticket.text("INC-1234".into(), dice), "INC-1234");
    let made = ticket.text("no match".into(), dice);
    assert!(regex::Regex::new("^(INC|REQ)-[0-9]{4}$").unwrap().is_match(&made), "{made}");
    let rooted = only_leaf(json!({ "pattern": "^/" })).limits;
    assert_eq!(rooted.text("a/b".into(), dice), "/a/b");
    let long = only_leaf(json!({ "pattern": "^[0-9]+$", "minLength": 12 })).limits;
    assert_eq!(long.text("a".into(), dice).len(), 16);
    let three = only_leaf(json!({ "minLength": 3, "maxLength": 3 })).limits;
    assert_eq!((three.text("a".into(), dice).len(), &*three.text("abcd".into(), dice)), (3, "abc"));
}

#[test]
fn lists_inside_lists_cannot_demand_a_huge_call() {
    let nested = (0..12).fold(json!({}), |items, _| json!({ "minItems": 8, "items": items }));
    let mut leaves = 0;
    Shape::of(&nested).build("", &[], &mut |_, _| {
        leaves += 1;
        Value::Null
    });
    assert_eq!(leaves, 64);
}
