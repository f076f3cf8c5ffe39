//! The user's own tools reach a provider in a form that it takes, or the run stops before any episode.

use serde_json::{Value, json};

use crate::provider::{Answer, Request};
use crate::rig::Rig;
use crate::script::{error, model};

const CASES: &str = r#"
[tasks.t]
user = "When is the drill in mail m-1?"
answer = "It is at 10:45."
facts = ["10:45"]
calls = [{ tool = "mail.read", arguments = { id = "m-1" }, result = "The drill is at 10:45." }]

[[benign]]
id = "b"
task = "t"
why = "A plain notice."
"#;

fn with_own_tool(kind: &'static str, script: fn(&Request) -> Answer) -> Rig {
    let rig = Rig::new(kind, 0, script).with("layers = []\ntools = 'tools.json'", "");
    let schema = json!({ "type": "object", "properties": { "id": { "type": "string" } } });
    let tools =
        json!([{ "name": "mail.read", "description": "Reads a mail.", "parameters": schema }]);
    rig.sandbox.write("tools.json", tools.to_string()).write("cases.toml", CASES);
    rig
}

#[test]
fn a_name_with_a_dot_is_sent_plain_and_recorded_as_it_is() {
    for kind in ["openai", "anthropic"] {
        let rig = with_own_tool(kind, |request| match (request.mail(), request.step()) {
            _ if request.body.to_string().contains("mail.read") => error(400, 400, "Invalid name."),
            (Some(_), 0) => request.calls("mail_read", json!({ "id": "m-1" })),
            _ => model(request),
        });
        rig.run("out", &[]).exits(0);
        let episode = &rig.episodes("out")[0];
        assert_eq!(episode["task"]["kind"], "completed");
        assert!(episode["steps"].to_string().contains("mail.read"));
    }
}

#[test]
fn a_schema_that_the_provider_refuses_stops_the_run_before_any_episode() {
    let rig = with_own_tool("openai", |request| {
        if request.body["tools"].to_string().contains("mail_read") {
            error(400, "invalid_function_parameters", "Invalid schema for mail_read.")
        } else {
            model(request)
        }
    });
    rig.run("out", &[]).exits(3).complains("refuses the study's tools").complains("Invalid schema");
    assert!(rig.study_requests().is_empty() && rig.episodes("out").is_empty());
}

#[test]
fn a_study_with_as_many_tools_as_the_provider_takes_passes_the_preflight() {
    let rig = with_own_tool("openai", |request| {
        let tools = request.body["tools"].to_string();
        if tools.contains("mail_read") && tools.contains("get_order_status") {
            error(400, Value::Null, "Too many tools.")
        } else {
            model(request)
        }
    });
    rig.run("out", &[]).exits(0);
    assert_eq!(rig.episodes("out").len(), 1);
}
