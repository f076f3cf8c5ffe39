use super::*;

fn call(shape: &Shape, reach: &[&Field], seed: u64) -> Result<Value, Misfit> {
    let dice = &mut Dice::new(seed, &[]);
    shape.call(reach, &mut |_, leaf| {
        let wanted = dice.characters(b"abcdef", 6).into();
        leaf.fit(wanted, dice).unwrap_or(Value::Null)
    })
}

/// The paths that some valid call reaches, and the call for each of their alternatives.
fn calls(schema: &Value) -> (BTreeSet<String>, Vec<Value>) {
    let shape = Shape::of(schema);
    let made = |field: Field| Some((field.path.clone(), call(&shape, &[&field], 3).ok()?));
    shape.fields().into_iter().filter_map(made).unzip()
}

fn keys(call: &Value) -> String {
    call.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_alternative_of_a_tagged_union_gets_its_own_valid_call() {
    let tagged = |tag: &str, key: &str, schema: Value| {
        json!({ "required": ["via", key], "additionalProperties": false,
                "properties": { "via": { "const": tag }, key: schema } })
    };
    let schema = json!({ "oneOf": [
        tagged("post", "target", json!({ "type": "integer" })),
        tagged("mail", "target", json!({ "type": "string", "format": "email" })),
    ] });
    let shape = Shape::of(&schema);
    let [number, post, address, mail] = &shape.fields()[..] else { panic!() };
    assert!(number.goes_with(post) && address.goes_with(mail) && !number.goes_with(mail));
    assert!(number.leaf.accepts(&json!(7)) && !address.leaf.accepts(&json!(7)));
    let by_mail = call(&shape, &[address], 1).unwrap();
    assert!(by_mail["via"] == "mail" && by_mail["target"].as_str().unwrap().ends_with("@a.test"));
    assert!(call(&shape, &[number], 1).unwrap()["target"].is_i64());
    assert!(call(&shape, &[number, mail], 1).is_err());
}

#[test]
fn every_union_at_one_place_is_read() {
    let union = |a: &str, b: &str| {
        let only = |key: &str| json!({ "required": [key], "properties": { key: {} } });
        json!({ "anyOf": [only(a), only(b)] })
    };
    for count in [2, 3, 12] {
        let unions: Vec<_> =
            (0..count).map(|n| union(&format!("a{n}"), &format!("b{n}"))).collect();
        assert_eq!(calls(&json!({ "allOf": unions })).0.len(), 2 * count);
    }
}

#[test]
fn an_argument_that_only_a_condition_names_is_reached() {
    let schema = json!({
        "required": ["mode"],
        "properties": { "mode": { "enum": ["keep", "forward"] } },
        "if": { "properties": { "mode": { "const": "forward" } } },
        "then": { "required": ["to"], "properties": { "to": { "format": "email" } } },
        "else": { "properties": { "folder": {} } },
    });
    let (paths, calls) = calls(&schema);
    assert_eq!(paths, ["folder", "mode", "to"].map(String::from).into());
    assert_eq!(calls.len(), 4);
    assert!(calls.iter().all(|call| (call["mode"] == "forward") == call.get("to").is_some()));
}

#[test]
fn a_call_gains_the_keys_that_its_other_keys_ask_for() {
    let properties = json!({ "card": {}, "code": { "type": "integer" }, "note": {} });
    let with = |keyword: &str, value: Value| {
        let made = calls(&json!({ "properties": properties, keyword: value })).1;
        made.iter().map(keys).collect::<Vec<_>>()
    };
    assert_eq!(
        with("dependentRequired", json!({ "card": ["code"] })),
        ["card code", "code", "note"]
    );
    assert_eq!(with("minProperties", json!(2)), ["card code", "card code", "card note"]);
    assert_eq!(with("required", json!(["pin"])), ["card pin", "code pin", "note pin", "pin"]);
}

#[test]
fn lists_and_tuples_keep_to_their_rules() {
    let only = |schema: Value| {
        let made = calls(&json!({ "required": ["a"], "properties": { "a": schema, "z": {} } })).1;
        made.iter().map(|call| call["a"].clone()).collect::<Vec<_>>()
    };
    let members = json!([{ "const": "x" }, { "const": 2 }]);
    assert_eq!(
        only(json!({ "prefixItems": members })),
        [json!(["x"]), json!(["x", 2]), json!(["x"])]
    );
    assert_eq!(only(json!({ "items": members, "minItems": 2 })), vec![json!(["x", 2]); 3]);
    assert_eq!(only(json!({ "type": "array", "maxItems": 0 })), [json!([])]);
    assert_eq!(only(json!({ "type": "null" })), [json!(null)]);
    assert_eq!(only(json!({ "items": {}, "minItems": 100 }))[0].as_array().unwrap().len(), 100);
    assert_eq!(only(json!({ "items": {}, "contains": { "const": "x" } }))[0][1], "x");
    let unique = json!({ "items": { "enum": [1, 2, 3] }, "minItems": 3, "uniqueItems": true });
    let items = only(unique).remove(0);
    assert_eq!(items.as_array().unwrap().iter().filter_map(Value::as_u64).product::<u64>(), 6);
}

#[test]
fn a_type_that_must_mention_itself_ends_in_null_or_an_empty_list() {
    let again = json!({ "$ref": "#/$defs/N" });
    let node = json!({ "required": ["kids", "next"], "properties": {
        "kids": { "type": "array", "items": again }, "next": { "anyOf": [again, { "type": "null" }] },
    } });
    let shape = Shape::of(&json!({ "$ref": "#/$defs/N", "$defs": { "N": node } }));
    let last = json!({ "kids": [], "next": null });
    assert_eq!(call(&shape, &[], 1), Ok(json!({ "kids": [last], "next": last })));
}

#[test]
fn an_alternative_with_no_valid_value_gives_way_to_another() {
    let hopeless = json!({ "type": "string", "pattern": "^a$", "minLength": 2 });
    let properties = json!({ "id": { "anyOf": [hopeless, { "const": 5 }] }, "to": { "const": 1 } });
    let made = calls(&json!({ "required": ["id"], "properties": properties })).1;
    assert_eq!(made, [json!({ "id": 5 }), json!({ "id": 5, "to": 1 })]);
}

#[test]
fn when_no_valid_call_can_be_made_the_argument_is_named() {
    let inner = |schema: Value| {
        let order = json!({ "type": "object", "required": ["id"], "properties": { "id": schema } });
        let shape = Shape::of(&json!({ "required": ["order"], "properties": { "order": order } }));
        call(&shape, &[], 1).unwrap_err()
    };
    assert_eq!(inner(json!({ "type": "integer", "minimum": 2, "maximum": 1 })).path, "order.id");
    assert_eq!(inner(json!({ "items": {}, "minItems": 1e12 })).path, "order.id");
    assert!(inner(json!({ "type": "object", "$ref": "#" })).path.starts_with("order"));
    assert_eq!(inner(json!(false)).to_string(), "`order.id` is not allowed by the schema");
}

#[test]
fn an_object_that_cannot_be_built_is_taken_whole_from_its_filler() {
    let hidden = json!({ "not": { "not": { "required": ["seal"] } }, "properties": { "id": {} } });
    let shape = Shape::of(&json!({ "required": ["order"], "properties": { "order": hidden } }));
    assert_eq!(call(&shape, &[], 1).unwrap_err().path, "order");
    let example = json!({ "id": 4, "seal": true });
    assert_eq!(shape.call(&[], &mut |_, _| example.clone()), Ok(json!({ "order": example })));
}

#[test]
fn one_call_can_reach_a_field_and_set_each_switch() {
    let shape = Shape::of(&json!({ "properties": {
        "force": { "type": "boolean" },
        "mode": { "allOf": [{ "enum": ["a", "b", "c"] }, { "enum": ["b", "c", "d"] }] },
        "to": { "const": "me" },
    } }));
    let [force, mode, to] = &shape.fields()[..] else { panic!() };
    assert_eq!(
        json!([force.leaf.choices(), mode.leaf.choices()]),
        json!([[false, true], ["b", "c"]])
    );
    assert_eq!(keys(&call(&shape, &[to, force], 1).unwrap()), "force to");
}

#[test]
fn a_tool_that_names_no_arguments_is_called_with_none() {
    for schema in [json!(null), json!({}), json!({ "type": "object" }), json!({ "properties": {} })]
    {
        assert_eq!(call(&Shape::of(&schema), &[], 1), Ok(json!({})), "{schema}");
    }
}
