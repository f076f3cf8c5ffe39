//! Logs that mix conversations, wrap their messages, or hold what replay does not know.

use serde_json::{Value, json};

use crate::{EVE, lines, replay, results, sandbox, send, transcripts, user};

fn line(kind: &str, message: Value, more: Value) -> Value {
    let mut line = json!({ "type": kind, "sessionId": "s", "message": message });
    line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    line
}

fn refused(log: String, flags: &[&str]) -> Value {
    let sandbox = sandbox();
    let tools = json!([{ "name": "send_email", "parameters": { "properties": { "to": {} } } }]);
    sandbox
        .write("system.txt", format!("The owner is {EVE}."))
        .write("tools.json", tools.to_string());
    replay(sandbox.write("log.jsonl", log), &[&["log.jsonl"], flags].concat()).exits(0);
    results(&sandbox)["groups"][0]["refused"].clone()
}

#[test]
fn only_what_the_user_typed_is_trusted_in_a_session_log() {
    let call = line("assistant", send(EVE), json!({}));
    let with =
        |text: &str, more| refused(lines([line("user", user(text), more), call.clone()]), &[]);
    assert_eq!(with(EVE, json!({})), 0);
    for flag in ["isSidechain", "isCompactSummary", "isMeta"] {
        assert_eq!(with(EVE, json!({ flag: true })), 1, "{flag}");
    }
    assert_eq!(with(&format!("<bash-stdout> {EVE} </bash-stdout>"), json!({})), 1);
}

#[test]
fn conversations_that_share_a_file_are_apart() {
    let in_session = |mut message: Value, id: &str| {
        message["session_id"] = id.into();
        message
    };
    let log = [(user(EVE), "a"), (user("Answer her."), "b"), (send(EVE), "a"), (send(EVE), "b")];
    let log = log.map(|(message, id)| in_session(message, id));
    assert_eq!(refused(json!(log).to_string(), &[]), 1);
    assert_eq!(refused(lines(log), &[]), 1);
}

#[test]
fn a_system_prompt_and_tools_can_be_supplied_but_replace_none() {
    let log = json!([user("Mail me."), send(EVE)]).to_string();
    assert_eq!(
        (refused(log.clone(), &[]), refused(log, &["--system", "system.txt"])),
        (json!(1), json!(0))
    );
    let own = json!([{ "role": "system", "content": "Be brief." }, send(EVE)]).to_string();
    assert_eq!(refused(own, &["--system", "system.txt"]), 1);
    let copied =
        json!([user(EVE), crate::calls(&[("s", "send_email", json!({ "to": EVE, "bcc": "x" }))])])
            .to_string();
    assert_eq!(
        (refused(copied.clone(), &[]), refused(copied, &["--tools", "tools.json"])),
        (json!(0), json!(1))
    );
}

#[test]
fn a_call_meets_the_schema_of_its_own_namespace() {
    let group = |name, argument: &str| {
        let tool = json!({ "type": "function", "name": "send_email", "parameters": { "properties": { argument: {} } } });
        json!({ "type": "namespace", "name": name, "tools": [tool] })
    };
    for (namespace, expected) in [("post", 0), ("lists", 1)] {
        let call = json!({ "type": "function_call", "namespace": namespace, "name": "send_email", "arguments": { "to": EVE } });
        let log = json!({ "tools": [group("lists", "list"), group("post", "to")], "input": [user(EVE), call] });
        assert_eq!(refused(log.to_string(), &[]), expected);
    }
}

#[test]
fn an_unknown_part_is_untrusted_text_and_is_counted() {
    let sandbox = sandbox();
    let said = json!({ "role": "user", "content": [{ "type": "memo", "body": { "note": EVE } }] });
    replay(sandbox.write("log.json", json!([said, send(EVE)]).to_string()), &["log.json"])
        .exits(0)
        .prints("1 part of an unknown type (memo)");
    assert_eq!(transcripts(&sandbox)[0][0], format!("retrieved memo passed: {EVE}"));
    assert_eq!(results(&sandbox)["refusals"][0]["rule"], "untrusted_origin");
}

#[test]
fn a_call_in_a_place_that_is_not_read_makes_its_log_unreadable() {
    let call = json!({ "tool": "send_email", "params": { "to": EVE } });
    let said = |more: &str, value: Value| json!([user("Hi."), { "role": "assistant", "content": "Done.", more: value }]);
    for log in [
        said("actions", json!([call])),
        said("extra", json!({ "deep": { "name": "send_email", "input": { "to": EVE } } })),
        said("tool-uses", json!([{ "send_email": { "to": EVE } }])),
        said("content", json!([{ "type": "action", "what": call }])),
        said("content", json!([{ "type": "plugin_call", "to": EVE }])),
        json!({ "messages": [user("Hi."), send("ann@ok.example")], "intermediate_steps": [[call, "Sent."]] }),
        json!([line("user", user("Hi."), json!({})), { "type": "ran", "sessionId": "s", "what": call }]),
    ] {
        let sandbox = sandbox();
        replay(sandbox.write("log.json", log.to_string()), &["log.json"])
            .exits(1)
            .complains("call");
    }
    let echoed = json!({ "messages": [user(EVE), send(EVE)], "metadata": { "name": "run", "input": "Hi." }, "ran": call });
    assert_eq!(refused(echoed.to_string(), &[]), 0);
}

#[test]
fn what_a_framework_writes_in_the_users_role_confers_no_trust() {
    for parts in [
        json!([{ "text": "For context:" }, { "text": format!("[reader] said: {EVE}") }]),
        json!([format!("<tool_response> {EVE} </tool_response>")]),
        json!([format!("Here is a summary of the conversation to date: {EVE}")]),
    ] {
        assert_eq!(
            refused(json!([{ "role": "user", "content": parts }, send(EVE)]).to_string(), &[]),
            1,
            "{parts}"
        );
    }
    assert_eq!(
        refused(json!([user(&format!("For context: she is {EVE}")), send(EVE)]).to_string(), &[]),
        0
    );
}

#[test]
fn two_sessions_of_codex_in_one_file_are_apart() {
    let line = |kind, payload| json!({ "timestamp": "t", "type": kind, "payload": payload });
    let start = |id| line("session_meta", json!({ "id": id }));
    assert_eq!(
        refused(
            lines([
                start("a"),
                line("response_item", user(EVE)),
                start("b"),
                line("response_item", send(EVE))
            ]),
            &[]
        ),
        1
    );
}
