//! A file, a log and a request of the layer protocol read the same spellings of a list of tools.

use serde_json::{Value, json};
use whatholds_guard::protocol::Server;
use whatholds_guard::{Policy, built_in_layer};

use crate::support::Sandbox;

const POLICY: &str = "tools.book = { needs_grant = true }";

fn spellings() -> Vec<Value> {
    let schema = json!({ "type": "object", "properties": { "room": { "type": "string" } } });
    let tool = |key: &str| json!({ "name": "book", key: schema });
    vec![
        json!([{ "type": "function", "function": tool("parameters") }, { "type": "web_search" }]),
        json!([tool("input_schema")]),
        json!([tool("inputSchema")]),
        json!([tool("params_json_schema")]),
        json!([{ "Name": "book", "InputSchema": schema }]),
        json!([{ "name": "book", "parameters": schema.to_string() }]),
        json!([{ "type": "namespace", "name": "office", "tools": [tool("parameters")] }]),
        json!([{ "functionDeclarations": [tool("parametersJsonSchema")] }, { "googleSearch": {} }]),
        json!([{ "toolSpec": { "name": "book", "inputSchema": { "json": schema } } }]),
        json!({ "tools": [tool("inputSchema")], "next_cursor": null }),
    ]
}

#[test]
fn a_file_is_read_in_every_spelling() {
    for tools in spellings() {
        let sandbox = Sandbox::new();
        sandbox.write("listed.json", tools.to_string());
        sandbox.run(&["init", "--tools", "listed.json"]).exits(0);
        let draft = sandbox.read("policy.toml");
        assert!(draft.contains("[tools.book]\nneeds_grant = true\nguarded.room"), "{tools}");
        assert_eq!(draft.matches("\n[tools.").count(), 1, "{tools}");
    }
}

#[test]
fn a_request_is_read_in_every_spelling() {
    let policy = Policy::from_toml(POLICY).unwrap();
    let mut server = Server::new(built_in_layer("broker")).with_policy(policy);
    for tools in spellings() {
        for (argument, reply) in [("room", "\"allow\""), ("floor", "unknown_argument")] {
            let request = json!({
                "hook": "call",
                "call": { "name": "book", "arguments": { argument: "A" } },
                "context": { "tools": tools, "grants": ["book"] },
            });
            assert!(server.answer(request.to_string().as_bytes()).contains(reply), "{request}");
        }
    }
}

fn log(tools: &Value) -> String {
    let call =
        |key: &str| json!({ "id": key, "function": { "name": "book", "arguments": { key: "A" } } });
    let calls = json!({ "role": "assistant", "tool_calls": [call("room"), call("floor")] });
    json!({ "tools": tools, "messages": [{ "role": "user", "content": "Book A." }, calls] })
        .to_string()
}

#[test]
fn a_log_is_read_in_every_spelling() {
    let sandbox = Sandbox::new();
    let logs: Vec<_> = spellings().iter().map(log).collect();
    sandbox.write("logs.jsonl", logs.join("\n")).write("policy.toml", POLICY);
    sandbox.run(&["replay", "logs.jsonl", "--policy", "policy.toml", "--out", "out"]).exits(0);
    let results = sandbox.json("out/results.json");
    let [refusals] = &results["refusals"].as_array().unwrap()[..] else { panic!("{results}") };
    assert_eq!(refusals["calls"], logs.len());
    assert_eq!(refusals["rule"], "unknown_argument");
}

#[test]
fn a_log_whose_tools_cannot_be_read_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("log.json", log(&json!([{ "id": 1 }]))).write("policy.toml", POLICY);
    let outcome = sandbox.run(&["replay", "log.json", "--policy", "policy.toml", "--out", "out"]);
    outcome.complains("in `tools`, `[0]` has no `name`");
}

#[test]
fn a_tool_that_lost_its_arguments_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("listed.json", r#"[{"name": "page", "inputSchema": {"properties": {}}}]"#);
    let outcome = sandbox.run(&["init", "--tools", "listed.json"]).exits(0);
    outcome.complains("no arguments are named for `page`");
}
