use serde_json::json;
use whatholds_guard::protocol::Question;
use whatholds_guard::{Call, Content, Decision, LayerError, Media, Request, Tool};

use crate::{POLICY, guard, send};

#[test]
fn a_review_serialises_and_reads_back() {
    let review =
        guard(POLICY).session(Request::new("n").grant("send")).review(&send("eve@far.example"));
    let logged = json!({ "call": send("eve@far.example"), "review": review });
    assert_eq!(logged["call"], json!({ "name": "send", "arguments": { "to": "eve@far.example" } }));
    assert_eq!(logged["review"]["action"], "ask");
    assert_eq!(logged["review"]["decisions"][0]["layer"], "broker");
    let read: Vec<Decision> =
        serde_json::from_value(logged["review"]["decisions"].clone()).unwrap();
    assert_eq!(read, review.decisions);
}

#[test]
fn debug_prints_no_text() {
    let text = "private https://private.example/private \u{200B}<!-- private words -->";
    let tool = Tool::new("send", text, json!({ "properties": { "to": { "description": text } } }));
    let mut session =
        guard(POLICY).session(Request::new("private").grant("send").secret("private-7Q2X"));
    let mut stream = session.stream();
    let _ = stream.push(text);
    let reply =
        json!({ "decision": "replace", "text": text, "reason": text, "view": text }).to_string();
    let printed = format!(
        "{:#?}",
        (
            (session.user(text), session.retrieved(text, text, Media::Html), session.answer(text)),
            (
                session.authorise(send("private@far.example")),
                session.authorise(send(text)),
                session.review(&send(text))
            ),
            (
                session.tool(&tool),
                &session,
                stream,
                Content::new(text, text),
                LayerError::new(text)
            ),
            (Question::Output(text), Question::Output(text).read_reply(reply.as_bytes())),
            Call::parse("send", r#"{"private": 1, "private": 2}"#),
        )
    );
    assert!(printed.contains("off_list_link") && !printed.contains("private"), "{printed}");
}
