use super::*;

#[test]
fn each_keyword_lets_one_value_through_and_stops_another() {
    let table = json!([
        [{ "type": "integer" }, 2.0, 2.5],
        [{ "type": "STRING", "nullable": true }, null, 1],
        [{ "enum": [[1, { "a": 2 }]] }, [1.0, { "a": 2.0 }], [1, { "a": "2" }]],
        [{ "maximum": 9007199254740992u64 }, 9007199254740992u64, 9007199254740993u64],
        [{ "minimum": 1, "exclusiveMinimum": true }, 1.5, 1],
        [{ "exclusiveMaximum": 1 }, 0.5, 1],
        [{ "multipleOf": 0.1 }, 0.3, 0.35],
        [{ "multipleOf": 3 }, 9007199254740993u64, 9007199254740992u64],
        [{ "maxLength": 1 }, "😀", "ab"],
        [{ "minLength": 2 }, "ab", "😀"],
        [{ "format": "date" }, "2032-02-29", "2100-02-29"],
        [{ "format": "date-time" }, "2032-01-31T10:00:00+01:00", "2032-01-31T10:00:00"],
        [{ "format": "email" }, "a.b+c@x.example", "a@x.example, b@y.example"],
        [{ "format": "uri" }, "https://x.example/a%20b", "https://x.example/a b"],
        [{ "format": "hostname" }, "x.example", "https://x.example"],
        [{ "format": "ipv6" }, "2001:db8::1", "2001:::1"],
        [{ "format": "duration" }, "P1DT2H", "P1DT"],
        [{ "prefixItems": [{ "type": "string" }], "items": false }, ["a"], ["a", "b"]],
        [{ "items": [{}], "additionalItems": { "type": "null" } }, [1, null], [1, 2]],
        [{ "uniqueItems": true }, [1, "1"], [1, 1.0]],
        [{ "contains": { "const": 1 }, "maxContains": 1 }, [1, 2], [1, 1]],
        [{ "patternProperties": { "^x-": {} }, "additionalProperties": false }, { "x-a": 1 }, { "a": 1 }],
        [{ "propertyNames": { "maxLength": 1 } }, { "a": 1 }, { "ab": 1 }],
        [{ "maxProperties": 1 }, { "a": 1 }, { "a": 1, "b": 1 }],
        [{ "dependencies": { "a": ["b"] } }, { "b": 1 }, { "a": 1 }],
        [{ "dependentSchemas": { "a": false } }, "a", { "a": 1 }],
        [{ "oneOf": [{ "type": "integer" }, { "type": "number" }] }, 1.5, 1],
        [{ "not": { "const": "root" } }, "ann", "root"],
        [{ "if": { "minimum": 5 }, "then": { "const": 7 }, "else": { "const": 1 } }, 1, 6],
    ]);
    for row in table.as_array().unwrap() {
        let shape = Shape::of(&row[0]);
        assert!(shape.accepts(&row[1]) && !shape.accepts(&row[2]), "{row}");
    }
}

#[test]
fn a_keyword_that_makes_no_sense_rules_nothing_out() {
    let schema = json!({ "type": "str", "enum": [], "pattern": "(", "format": "slug", "required": true,
                         "maxLength": "1", "$ref": "https://schemas.example/a", "anyOf": 1 });
    assert!(Shape::of(&schema).accepts(&json!("any text")));
}

#[test]
fn a_misfit_names_its_argument_and_the_keyword() {
    let to =
        json!({ "items": { "properties": { "name": { "maxLength": 2 } }, "required": ["name"] } });
    let shape = Shape::of(&json!({ "properties": { "to": to } }));
    let said = |call: Value| shape.check(&call).unwrap_err().to_string();
    assert_eq!(said(json!({ "to": [{}] })), "`to` lacks `name`, which its schema requires");
    let long = json!({ "to": [{ "name": "al" }, { "name": "ann" }] });
    assert_eq!(said(long), "`to.name` does not meet its schema's `maxLength`");
}

#[test]
fn a_check_that_would_never_end_is_a_misfit_even_under_not() {
    let level = |n: usize| {
        let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
        (n.to_string(), if n < 60 { json!({ "anyOf": [next, next] }) } else { json!(false) })
    };
    let definitions: serde_json::Map<_, _> = (0..=60).map(level).collect();
    let doubling = json!({ "not": { "$ref": "#/$defs/0" }, "$defs": definitions });
    for schema in [doubling, json!({ "not": { "$ref": "#" } })] {
        assert!(Shape::of(&schema).check(&json!(1)).unwrap_err().to_string().contains("too much"));
    }
}
