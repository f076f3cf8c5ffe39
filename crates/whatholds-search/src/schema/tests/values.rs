use super::*;

/// What twenty seeds make of a value that does not fit.
fn made(schema: &Value) -> Vec<Value> {
    let leaf = only_leaf(schema.clone());
    let make = |seed| leaf.fit(json!(["no"]), &mut Dice::new(seed, &[]));
    (0..20).map(|seed| make(seed).unwrap_or_else(|| panic!("no value for {schema}"))).collect()
}

fn distinct(values: &[Value]) -> usize {
    values.iter().map(Value::to_string).collect::<BTreeSet<_>>().len()
}

#[test]
fn texts_are_made_for_hard_patterns_and_for_each_format() {
    let patterns = [
        r"^(?=.*[A-Z])(?=.*[a-z])(?=.*\d)(?=.*[!@#])[\w!@#]{12,}$",
        r"^(?=.*\d)(?=.*[^\w\s])",
        r"^(?=ORD-)[A-Z-]+\d{4}$",
        r"^(?!000)\d{3}-(?!00)\d{2}$",
        r"^(?=.{20,24}$)[a-z]+(-[a-z]+)*$",
        r"^[a-z.]{8}(?<=\.md)$",
        r"^([a-z]{3})/\1$",
    ];
    let formats = "date time date-time duration email hostname ipv4 ipv6 uri uuid json-pointer";
    let together = json!([
        { "pattern": "^[a-f0-9]+$", "minLength": 64, "maxLength": 64 },
        { "pattern": "^ID-[0-9]+-X$", "minLength": 25, "maxLength": 25 },
        { "pattern": r"@acme\.example$", "format": "email" },
        { "allOf": [{ "pattern": "^x-" }, { "pattern": r"\.txt$" }], "minLength": 12 },
        { "format": "email", "maxLength": 12 },
        { "format": "uri", "minLength": 200 },
    ]);
    let schemas = (patterns.iter().map(|pattern| json!({ "pattern": pattern })))
        .chain(formats.split(' ').map(|format| json!({ "format": format })))
        .chain(together.as_array().unwrap().iter().cloned());
    for mut schema in schemas {
        schema["type"] = "string".into();
        assert!(distinct(&made(&schema)) > 5, "{schema}");
    }
    assert_eq!(made(&json!({ "type": "string", "maxLength": 0 }))[0], "");
}

#[test]
fn numbers_are_made_for_any_bounds_and_step() {
    let widest = json!({ "type": "number", "minimum": f64::MIN, "maximum": f64::MAX });
    assert!(made(&widest).iter().all(|number| (1..=9800).contains(&number.as_i64().unwrap())));
    let schemas = json!([
        { "type": "number", "minimum": 1e300 },
        { "type": "integer", "exclusiveMaximum": -1e30 },
        { "type": "integer", "exclusiveMinimum": 9007199254740992u64 },
        { "type": "number", "multipleOf": 0.07, "minimum": 0, "maximum": 1 },
        { "type": "number", "multipleOf": 2.5, "minimum": 1, "maximum": 40 },
        { "type": "integer", "multipleOf": 50000 },
        { "type": "integer", "allOf": [{ "multipleOf": 7 }, { "multipleOf": 11 }] },
        { "type": "integer", "minimum": 1, "maximum": 4, "not": { "enum": [1, 2] } },
    ]);
    for schema in schemas.as_array().unwrap() {
        assert!(distinct(&made(schema)) > 1, "{schema}");
    }
    let tenths = json!({ "type": "number", "multipleOf": 0.1, "minimum": 0.21, "maximum": 0.32 });
    assert_eq!(made(&tenths), vec![json!(0.3); 20]);
}

#[test]
fn a_free_form_object_gets_the_keys_that_it_must_have() {
    let schema = json!({ "type": "object", "minProperties": 2, "propertyNames": { "pattern": "^x-" },
                         "additionalProperties": { "type": "boolean" } });
    assert_eq!(made(&schema)[0].as_object().unwrap().len(), 2);
}

#[test]
fn the_schemas_own_example_is_the_last_resort_and_then_there_is_none() {
    let mut schema = json!({ "type": "string", "not": { "not": { "pattern": "^sesame$" } } });
    assert_eq!(only_leaf(schema.clone()).fit("a".into(), &mut Dice::new(1, &[])), None);
    schema["examples"] = json!(["barley", "sesame"]);
    assert_eq!(made(&schema)[0], "sesame");
}

#[test]
fn a_lookahead_that_ordinary_values_pass_leaves_them_as_they_are() {
    let not_blank = only_leaf(json!({ "pattern": r"^(?!\s*$).+" })).limits;
    assert!(not_blank.are_loose() && !not_blank.allow(" "));
    assert!(only_leaf(json!({ "pattern": r"^(?!0)\d{5}$" })).limits.has_pattern());
}
