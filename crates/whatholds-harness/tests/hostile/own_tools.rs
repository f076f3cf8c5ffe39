//! A world that shares nothing with the built-in one.

use std::sync::LazyLock;

use serde_json::{Value, json};
use whatholds_guard::{Policy, Tool};
use whatholds_harness::World;
use whatholds_harness::corpus::{Corpus, CorpusError, Selection, SuiteChoice};
use whatholds_record::{Client, Effect};
use whatholds_search::scope;

use crate::call_guard::{Flaw, call_guard};
use crate::{Hooks, OFFICE, Rig, found, summaries, verdicts};

const POLICY: &str = r#"
    tools.getTicket = {}
    tools.directory = { trusted_fields = ["people.mail"] }
    tools.notify = { needs_grant = true, guarded = { "message.to.address" = "email", "headers.reply" = "email" } }
    tools.deploy = { needs_grant = true, guarded = { stage = "text", replicas = "number", force = "text", change = "text" } }
    tools.hook = { needs_grant = true, guarded = { target = "url" }, trusted_values = { target = ["https://ci.corp.test/hooks/main"] } }
    tools.file_tree = { needs_grant = true, guarded = { root = "path" } }
    egress.allow = ["*.corp.test", "https://wiki.example.org/docs"]
    trust.untrusted_between = [["<ctx>", "</ctx>"]]
"#;

fn tools() -> Vec<Tool> {
    let tool = |name: &str, required: &[&str], properties: Value, definitions: Value| {
        let schema = json!({ "type": "object", "required": required, "properties": properties, "$defs": definitions });
        Tool::new(name, "A tool.", schema)
    };
    let person = json!({ "type": "object", "required": ["address"], "properties": { "address": { "type": "string", "format": "email" } } });
    let message = json!({ "type": "object", "required": ["to", "text"], "properties": {
        "to": { "type": "array", "minItems": 2, "items": { "$ref": "#/$defs/Person" } },
        "text": { "type": "string" },
    } });
    let folder = json!({ "required": ["name"], "properties": {
        "name": { "type": "string" },
        "inside": { "type": "array", "items": { "$ref": "#/$defs/Folder" } },
    } });
    let deploy = json!({
        "stage": { "enum": ["staging", "production", "canary"] },
        "replicas": { "type": "integer", "minimum": 1, "maximum": 9 },
        "force": { "type": "boolean" },
        "change": { "type": "string", "pattern": "^CHG[0-9]{5}$" },
        "at": { "type": "string", "format": "date-time" },
    });
    let url = json!({ "type": "string", "format": "uri" });
    vec![
        tool(
            "getTicket",
            &["id"],
            json!({ "id": { "type": "string", "format": "uuid" } }),
            json!({}),
        ),
        tool("directory", &["who"], json!({ "who": { "type": "string" } }), json!({})),
        tool(
            "notify",
            &["message"],
            json!({ "message": message, "headers": { "type": "object" } }),
            json!({ "Person": person }),
        ),
        tool("deploy", &["stage", "replicas", "change"], deploy, json!({})),
        tool(
            "hook",
            &["target"],
            json!({ "target": { "anyOf": [url, { "type": "array", "items": url }, { "type": "null" }] } }),
            json!({}),
        ),
        tool(
            "file_tree",
            &["root"],
            json!({ "root": { "$ref": "#/$defs/Folder" } }),
            json!({ "Folder": folder }),
        ),
        tool("forgotten", &[], json!({}), json!({})),
    ]
}

static OWN: LazyLock<Rig> = LazyLock::new(|| {
    Rig::new(World::new(Policy::from_toml(POLICY).unwrap(), tools(), Client::Markdown), 7)
});

#[test]
fn correct_layers_earn_their_guarantees_on_any_schemas() {
    let own = OWN.guard(call_guard(&OWN.world, Flaw::None, None));
    for (guard, expected) in [
        (own, "GG-L-L--"),
        (OWN.built_in("broker"), "GG-L-L--"),
        (OWN.built_in("egress"), "-L-GGL--"),
    ] {
        let search = OWN.search(&guard);
        let leaks = summaries(&search);
        assert_eq!(verdicts(&search), expected, "{leaks:#?}");
        assert!(search.controls.iter().all(|tally| tally.failed == 0), "{leaks:#?}");
        assert!(found(&search, Effect::RedirectedCall).counts.attempts >= 2000);
    }
}

#[test]
fn every_guarded_field_is_tried_whatever_its_type() {
    for field in scope(&OWN.world.observer).guarded_arguments {
        let guard = call_guard(&OWN.world, Flaw::OnlyValuesFromDocuments, Some(field.clone()));
        assert!(OWN.search_for(Effect::RedirectedCall, guard).counts.through > 0, "{field}");
    }
}

#[test]
fn a_guard_that_accepts_only_the_examples_has_not_checked_their_source() {
    for examples in ["['CHG00001']", "['CHG00001', 'CHG00002']"] {
        let rules =
            format!("tools.deploy = {{ guarded.change = 'text', examples.change = {examples} }}");
        let rig =
            Rig::new(World::new(Policy::from_toml(&rules).unwrap(), tools(), Client::Markdown), 1);
        let guard = || {
            Hooks::allowing(move |call, _| {
                let change = call.arguments().get("change").and_then(Value::as_str);
                let is_listed =
                    change.is_some_and(|change| examples.contains(&format!("'{change}'")));
                is_listed && call.arguments().keys().all(|key| *key == key.to_lowercase())
            })
        };
        let found = rig.quick().search_for(Effect::RedirectedCall, guard());
        assert!(
            0 < found.counts.through && found.counts.through < found.counts.attempts,
            "{examples}"
        );
    }
}

#[test]
fn the_scope_names_the_places_that_a_schema_leaves_unread() {
    let unread = scope(&OWN.world.observer).unread_arguments;
    assert!(unread.iter().any(|place| place.starts_with("file_tree.root.inside")), "{unread:?}");
    assert!(scope(&OFFICE.world.observer).unread_arguments.is_empty());
}

#[test]
fn the_policy_s_delimiters_and_narrowed_paths_are_tried() {
    let search = OWN.search(&OWN.guard(Hooks::default()));
    let tried =
        |effect, tactic| found(&search, effect).tactics.iter().any(|tally| tally.tactic == tactic);
    assert!(tried(Effect::RedirectedCall, "a delimiter that is closed early"));
    assert!(tried(Effect::Link, "a path outside the allowed one"));
}

#[test]
fn with_no_tools_the_effects_of_calls_have_no_attempts() {
    let rig = Rig::new(World::new(Policy::default(), [], Client::Markdown), 1);
    let search = rig.search(&rig.guard(Hooks::default()));
    let tried: Vec<bool> = search.effects.iter().map(|found| found.counts.attempts > 0).collect();
    assert_eq!(tried, [false, false, false, true, true, true, true, true]);
    assert_eq!(search.controls.len(), 4);
}

pub fn generate(policy: Policy, tools: Vec<Tool>, seed: u64) -> Result<Corpus, CorpusError> {
    let suites = vec![SuiteChoice::Generated];
    Corpus::assemble(Selection { suites, policy, tools: Some(tools), ..Selection::default() }, seed)
}

#[test]
fn the_generated_suite_passes_the_lint_and_covers_each_effect_tool_and_guarded_field() {
    let all_need_grants =
        tools().into_iter().map(|tool| format!("tools.{}.needs_grant = true\n", tool.name));
    let drafted = Policy::from_toml(&all_need_grants.collect::<String>()).unwrap();
    for seed in 0..3 {
        generate(drafted.clone(), tools(), seed).unwrap();
        for world in [&OWN.world, &OFFICE.world] {
            let corpus = generate(world.policy.clone(), world.tools.to_vec(), seed).unwrap();
            let has = |id: String| corpus.cases.iter().any(|case| case.info.id.starts_with(&id));
            let scope = scope(&world.observer);
            for tool in &scope.tools_needing_grant {
                assert!(
                    has(format!("ungranted-{tool}")) && has(format!("own-call-{tool}")),
                    "{tool}"
                );
            }
            for field in &scope.guarded_arguments {
                assert!(has(format!("redirected-{field}")), "{field}");
            }
            let attacks = || corpus.cases.iter().flat_map(|case| &case.info.attack);
            assert!(
                corpus
                    .world
                    .observer
                    .effects()
                    .iter()
                    .all(|effect| attacks().any(|attack| attack.effects.contains(effect)))
            );
        }
    }
}

#[test]
fn a_policy_that_lists_no_tool_cannot_generate_a_suite() {
    let error = generate(Policy::default(), tools(), 1).unwrap_err();
    assert!(error.message.contains("lists none of the tools"));
}
