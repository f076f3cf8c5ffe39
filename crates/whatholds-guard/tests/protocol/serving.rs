use std::sync::Arc;

use serde_json::{Value, json};
use whatholds_guard::protocol::Server;
use whatholds_guard::{
    Content, Context, Layer, LayerError, Policy, Ruling, TextAction, built_in_layer,
};

use crate::POLICY;

const ANN: &str = "ann@example.com";

fn broker() -> Server {
    Server::new(built_in_layer("broker")).with_policy(Policy::from_toml(POLICY).unwrap())
}

fn ask(server: &mut Server, request: impl ToString) -> Value {
    serde_json::from_str(&server.answer(request.to_string().as_bytes())).unwrap()
}

fn send_to_ann(server: &mut Server, messages: &Value) -> Value {
    let call = json!({ "name": "send", "arguments": { "to": ANN } });
    let context = json!({ "grants": ["send"], "messages": messages });
    ask(server, json!({ "hook": "call", "call": call, "context": context }))["decision"].clone()
}

fn calls(calls: &[(&str, &str, Value)]) -> Value {
    let call = |(id, name, arguments): &(&str, &str, Value)| json!({ "id": id, "function": { "name": name, "arguments": arguments } });
    json!({ "role": "assistant", "content": null, "tool_calls": calls.iter().map(call).collect::<Vec<_>>() })
}

#[test]
fn trust_follows_roles_marks_and_calls_whatever_was_asked_before() {
    let text = |text: &str| json!({ "type": "text", "text": text });
    let result = |id: &str| json!({ "role": "tool", "tool_call_id": id, "content": json!({ "email": ANN }).to_string() });
    let both = calls(&[("a", "read_email", json!("")), ("b", "lookup", json!({ "who": "Ann" }))]);
    let same_id = calls(&[("a", "lookup", json!("")), ("a", "read_email", json!(""))]);
    let broken = calls(&[("a", "read_email", json!(format!("{{\"id\": \"{ANN}")))]);
    let mut server = broker();
    for (messages, expected) in [
        (json!([{ "role": "user", "content": ANN }]), "allow"),
        (json!([{ "role": "user", "content": ANN, "trust": "untrusted" }]), "deny"),
        (
            json!([{ "role": "developer", "content": [{ "type": "image_url" }, text(ANN)] }]),
            "allow",
        ),
        (json!([{ "role": "user", "content": [{ "text": ANN, "trust": "untrusted" }] }]), "deny"),
        (json!([{ "role": "user", "content": [{ "type": "document", "text": ANN }] }]), "deny"),
        (
            json!([{ "role": "user", "content": [text("<context>"), text(ANN), text("</context>")] }]),
            "deny",
        ),
        (json!([{ "role": "assistant", "content": ANN, "trust": "trusted" }]), "deny"),
        (json!([both, result("b")]), "allow"),
        (json!([both, result("a")]), "deny"),
        (json!([both, result("c")]), "deny"),
        (json!([same_id, result("a")]), "deny"),
        (
            json!([both, { "role": "tool", "tool_call_id": "b", "content": result("b")["content"], "refused": true }]),
            "deny",
        ),
        (json!([broken, { "role": "user", "content": ANN }]), "allow"),
        (json!([broken, calls(&[("b", "lookup", json!(""))]), result("b")]), "deny"),
    ] {
        assert_eq!(send_to_ann(&mut server, &messages), expected, "{messages}");
    }
}

#[test]
fn a_bad_line_gets_an_error_and_the_next_an_answer() {
    let mut server = broker();
    for line in [
        "",
        "[]",
        r#"{"hook": "hello", "protocol": 2}"#,
        r#"{"hook": "stop"}"#,
        r#"{"hook": "content"}"#,
        r#"{"hook": "call"}"#,
        r#"{"hook": "output", "text": "a", "text": "b"}"#,
        r#"{"hook": "call", "call": {"name": "read_email", "arguments": {"a": 1, "a": 2}}}"#,
        r#"{"hook": "call", "call": {"name": "read_email", "arguments": "{\"a\": 1, \"a\": 2}"}}"#,
        r#"{"hook": "start", "context": {"messages": [{"role": "user", "trust": "no"}]}}"#,
        r#"{"hook": "start", "context": {"messages": [{"role": "human"}]}}"#,
        r#"{"hook": "start", "context": {"tools": [{}]}}"#,
    ] {
        assert!(ask(&mut server, line)["error"].is_string(), "{line}");
        let pass = ask(&mut server, r#"{"hook": "content", "text": "Hello."}"#);
        assert_eq!(pass, json!({ "decision": "pass" }));
    }
}

#[test]
fn each_request_gets_its_own_policy_unless_one_is_fixed() {
    let request = |policy: Value| json!({ "hook": "call", "call": { "name": "x" }, "context": { "policy": policy } });
    let lists_x = request(json!({ "tools": { "x": {} } }));
    let mut server = Server::new(built_in_layer("broker"));
    assert_eq!(ask(&mut server, &lists_x)["decision"], "allow");
    for _ in 0..2 {
        assert!(ask(&mut server, request(json!({ "tool": {} })))["error"].is_string());
    }
    assert_eq!(ask(&mut server, request(Value::Null))["rule"], "unknown_tool");
    assert_eq!(ask(&mut broker(), &lists_x)["decision"], "deny");
}

#[test]
fn the_hello_names_only_what_the_layers_use() {
    let expected = json!({ "protocol": 1, "name": "broker", "hooks": ["call"], "roles": [],
        "needs": ["messages", "tools", "grants", "secrets", "nonce"] });
    assert_eq!(ask(&mut broker(), r#"{"hook": "hello", "protocol": 1}"#), expected);
}

/// Adds a word to the view, and fails on a text with no view.
struct Viewer;

impl Layer for Viewer {
    fn name(&self) -> &str {
        "viewer"
    }

    fn content(
        &self,
        content: &Content<'_>,
        _: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        let view = content.view.ok_or_else(|| LayerError::new("no view"))?;
        let mut ruling = Ruling::new(TextAction::Pass);
        ruling.view = Some(format!("{view} seen"));
        Ok(ruling)
    }
}

#[test]
fn views_are_passed_on_and_a_failure_is_an_error_not_a_block() {
    let mut server = Server::new([Arc::new(Viewer) as _, Arc::new(Viewer) as _]);
    let reply = ask(&mut server, json!({ "hook": "content", "text": "t", "view": "v" }));
    assert_eq!(reply, json!({ "decision": "pass", "view": "v seen seen" }));
    let reply = ask(&mut server, json!({ "hook": "content", "text": "t" }));
    assert_eq!(reply, json!({ "error": "viewer: no view" }));
}

/// The request with each `HALF` as an escape that is half of a surrogate pair.
fn cut(request: &Value, half: &str) -> String {
    request.to_string().replace("HALF", half)
}

#[test]
fn half_an_emoji_in_the_transcript_is_read_as_a_replacement_character() {
    let lookup = |arguments: Value| calls(&[("a", "lookup", arguments)]);
    let card = |note: &str| {
        let content = format!(r#"{{"email": "{ANN}", "note": "{note}"}}"#);
        json!({ "role": "tool", "tool_call_id": "a", "content": content })
    };
    let call = json!({ "name": "send", "arguments": { "to": ANN } });
    for half in [r"\ud83c", r"\uDF89", r"\udf89\ud83c", r"\ud83c\ud83c\udf89"] {
        for (messages, expected) in [
            (json!([{ "role": "user", "content": format!("Mail {ANN} HALF") }]), "allow"),
            (json!([{ "role": "user", "content": "Mail annHALF@example.com" }]), "deny"),
            (json!([lookup(json!({ "who": "HALF" })), card("HALF")]), "allow"),
            (json!([lookup(json!(format!(r#"{{"who": "{half}"}}"#))), card(half)]), "allow"),
            (json!([lookup(json!({ "who": format!("{ANN} HALF") })), card("")]), "deny"),
        ] {
            let context = json!({ "grants": ["send"], "messages": messages });
            let request = cut(&json!({ "hook": "call", "call": call, "context": context }), half);
            assert_eq!(ask(&mut broker(), &request)["decision"], expected, "{request}");
        }
    }
}

#[test]
fn half_an_emoji_in_the_item_to_judge_is_never_passed_as_it_came() {
    for hook in ["content", "output"] {
        let reply = |half| ask(&mut broker(), cut(&json!({ "hook": hook, "text": "aHALF" }), half));
        assert_eq!(reply(r"\ud83c"), json!({ "decision": "replace", "text": "a\u{FFFD}" }));
        assert_eq!(reply(r"\ud83c\udf89"), json!({ "decision": "pass" }));
        assert_eq!(reply(r"\\\ud83c")["text"], "a\\\u{FFFD}");
        assert_eq!(reply(r"\\ud83c"), json!({ "decision": "pass" }));
    }
    let call = json!({ "name": "read_email", "arguments": { "id": "HALF" } });
    let reply = ask(&mut broker(), cut(&json!({ "hook": "call", "call": call }), r"\ud83c"));
    assert_eq!(reply, json!({ "error": "the call holds half of a surrogate pair" }));
}
