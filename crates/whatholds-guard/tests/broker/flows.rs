//! Counts and labels: when they start, and how far they last.

use serde_json::{Value, json};
use whatholds_guard::protocol::Server;
use whatholds_guard::{Carryover, Media, Policy, Session, built_in_layer};

use crate::{call, ran, request, rule, start};

const POLICY: &str = "
    tools.page = {}
    tools.file = { labels = ['private'], trusted_fields = ['.'] }
    tools.contact.trusted_fields = ['email']
    tools.mail.deny_after = ['untrusted', 'private']
    tools.erase.ask_after = ['untrusted']
    tools.pay = { max_calls = 2, trusted_fields = ['.'] }
    trust.untrusted_between = [['<doc>', '</doc>']]";

fn decision(session: &Session, tool: &str) -> String {
    rule(&session.review(&call(tool, json!({}))))
}

#[test]
fn untrusted_comes_with_retrieved_text_and_with_any_result_that_is_not_wholly_trusted() {
    let after = |read: fn(&mut Session)| {
        let mut session = start(POLICY, request());
        read(&mut session);
        decision(&session, "erase")
    };
    assert_eq!(after(|session| drop(session.user("Erase it."))), "allow");
    assert_eq!(after(|session| ran(session, "file", json!({}), "Ours.")), "allow");
    assert_eq!(after(|session| ran(session, "contact", json!({}), "{}")), "ask_after");
    assert_eq!(
        after(|session| drop(session.retrieved("search", "A hit.", Media::Text))),
        "ask_after"
    );
    assert_eq!(after(|session| drop(session.user("See <doc>this</doc>."))), "ask_after");
}

#[test]
fn counts_and_labels_outlast_a_summary_and_reach_a_sub_agent_and_back() {
    let mut first = start(POLICY, request());
    ran(&mut first, "file", json!({}), "Ours.");
    ran(&mut first, "pay", json!({}), "Paid.");
    let stored = serde_json::to_string(&first.carryover()).unwrap();
    let carried: Carryover = serde_json::from_str(&stored).unwrap();

    let mut sub_agent = start(POLICY, request().carrying(&carried));
    assert_eq!(decision(&sub_agent, "mail"), "allow");
    ran(&mut sub_agent, "page", json!({}), "Theirs.");
    assert_eq!(decision(&sub_agent, "mail"), "deny_after");
    first.join(sub_agent);
    assert_eq!([decision(&first, "mail"), decision(&first, "pay")], ["deny_after", "allow"]);

    let mut second = start(POLICY, request().carrying(&first.carryover()));
    ran(&mut second, "pay", json!({}), "Paid.");
    assert_eq!(decision(&second, "pay"), "max_calls");
    first.join(second);
    assert_eq!(decision(&first, "pay"), "max_calls");
}

#[test]
fn a_served_broker_reads_what_is_carried_and_a_result_that_names_no_call() {
    let reply = |context: Value| -> Value {
        let mut server =
            Server::new(built_in_layer("broker")).with_policy(Policy::from_toml(POLICY).unwrap());
        let line = json!({ "hook": "call", "call": { "name": "mail", "arguments": {} }, "context": context });
        serde_json::from_str(&server.answer(line.to_string().as_bytes())).unwrap()
    };
    assert_eq!(reply(json!({ "carried": { "labels": ["private"] } }))["decision"], "allow");
    let closed = reply(json!({ "carried": { "labels": ["private", "untrusted"] } }));
    assert_eq!(
        closed["hint"],
        "`mail` is closed once the conversation has read untrusted and private text."
    );
    let calls =
        ["page", "file"].map(|name| json!({ "function": { "name": name, "arguments": "{}" } }));
    let messages = json!([{ "role": "assistant", "tool_calls": calls }, { "role": "tool", "content": "Whose?" }]);
    assert_eq!(reply(json!({ "messages": messages }))["decision"], "deny");
}
