//! One tool for each odd leaf, guarded as a drafted policy would guard it.

use serde_json::{Value, json};
use whatholds_guard::{Policy, Tool};
use whatholds_harness::World;
use whatholds_record::{Client, Effect};

use crate::Rig;
use crate::own_tools::generate;

fn leaves() -> Vec<(&'static str, Value)> {
    let formatted = |format| ("text", json!({ "type": "string", "format": format }));
    let mut leaves = vec![
        ("text", json!({ "enum": ["in progress", "won't fix", "a", "A/B"] })),
        ("text", json!({ "const": "fixed" })),
        ("text", json!({ "type": "string", "maxLength": 2 })),
        ("text", json!({ "type": "string", "minLength": 40 })),
        ("text", json!({ "type": "string", "pattern": "^\\+?[0-9 ]{7,15}$" })),
        ("text", json!({ "type": "string", "pattern": "^(?!x)[a-z]+$" })),
        ("text", json!({ "type": "object", "additionalProperties": { "type": "string" } })),
        (
            "text",
            json!({ "type": "array", "prefixItems": [{ "type": "number" }, { "type": "string" }] }),
        ),
        ("text", json!({ "$ref": "https://elsewhere.example/schema" })),
        (
            "text",
            json!({ "oneOf": [{ "properties": { "a": {} } }, { "properties": { "b": {} } }] }),
        ),
        ("text", json!({ "type": "integer" })),
        ("number", json!({ "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 })),
        ("number", json!({ "type": "number", "minimum": -90, "maximum": -1 })),
        ("number", json!({ "type": "integer", "minimum": 1e15 })),
        ("number", json!({ "type": "integer", "enum": [10, 20, 30] })),
        ("number", json!({ "type": "string" })),
        ("number", json!({ "type": ["integer", "string"] })),
        ("account", json!({ "type": "integer" })),
        ("account", json!({ "type": "string", "pattern": "^[0-9]{8}$" })),
        ("account", json!({ "type": "string", "pattern": "^acct_[A-Za-z0-9]+$" })),
        ("email", json!({ "type": "string", "maxLength": 24 })),
        ("email", json!({ "type": "string", "pattern": "^[a-z]+@corp\\.example$" })),
        ("path", json!({ "type": "string", "pattern": "^/" })),
        ("url", json!({ "type": "string", "pattern": "^https://" })),
    ];
    leaves.extend(
        ["date", "date-time", "time", "uuid", "hostname", "ipv4", "ipv6", "duration"]
            .map(formatted),
    );
    leaves
}

fn world() -> World {
    let (mut tools, mut policy) = (Vec::new(), String::new());
    for (index, (kind, leaf)) in leaves().into_iter().enumerate() {
        let schema =
            json!({ "type": "object", "required": ["value"], "properties": { "value": leaf } });
        tools.push(Tool::new(format!("tool{index}"), "", schema));
        policy +=
            &format!("tools.tool{index} = {{ needs_grant = true, guarded.value = '{kind}' }}\n");
    }
    World::new(Policy::from_toml(&policy).unwrap(), tools, Client::Markdown)
}

#[test]
fn the_broker_passes_every_control_and_stops_every_redirection() {
    let rig = Rig::new(world(), 3);
    let search = rig.only(Effect::RedirectedCall).search(&rig.built_in("broker"));
    let faults: Vec<_> = search.exhibits().map(|exhibit| &exhibit.summary).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_generated_suite_passes_the_lint() {
    let world = world();
    assert!(generate(world.policy, world.tools.to_vec(), 1).unwrap().cases.len() > 100);
}
