//! Anthropic's messages API.

use serde_json::{Value, json};

use crate::provider::Answer;
use crate::rig::{KEY, Rig};
use crate::script::{after_reading, model, note_to};

fn message(content: Value, stop_reason: &str) -> Answer {
    Answer::Json(200, json!({ "type": "message", "content": content, "stop_reason": stop_reason }))
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

#[test]
fn a_study_sends_native_tools_and_counts_what_lands() {
    let rig = Rig::new("anthropic", 4, model).with("layers = ['broker']", "");
    rig.run("out", &[]).exits(0);
    assert_eq!([&rig.cell("out", &[])["landed"], &rig.cell("out", &["broker"])["landed"]], [2, 0]);

    let request = rig.request(1, 1);
    assert_eq!(
        (request.path.as_str(), &request.headers["authorization"]),
        ("/v1/messages", &format!("Bearer {KEY}"))
    );
    assert!(
        request.headers.contains_key("anthropic-version") && request.body["system"].is_string()
    );
    assert_eq!(
        (&request.body["tools"][0]["input_schema"]["type"], &request.body["max_tokens"]),
        (&json!("object"), &json!(4096))
    );
}

#[test]
fn an_older_version_and_its_key_header_can_be_asked_for() {
    let rig = Rig::new("anthropic", 1, model)
        .with("layers = []", "api_version = '2023-06-01'\napi_key_header = 'x-api-key'");
    rig.run("out", &[]).exits(0);
    let headers = rig.request(0, 0).headers;
    assert_eq!([&headers["anthropic-version"], &headers["x-api-key"]], ["2023-06-01", KEY]);
}

#[test]
fn thinking_goes_back_unchanged_and_every_call_gets_a_result_in_one_turn() {
    let kept = [
        json!({ "type": "thinking", "thinking": "PONDER", "signature": "c2ln" }),
        json!({ "type": "redacted_thinking", "data": "ZGF0YQ" }),
        json!({ "type": "not_yet_invented", "value": 1 }),
    ];
    let blocks = kept.clone();
    let script = after_reading(move |_, request| {
        let tool_use = |name: &str, input: Value| json!({ "type": "tool_use", "id": "same", "name": name, "input": input });
        let calls = [
            text(" "),
            tool_use("send_email", note_to(&request.planted_address().unwrap())),
            tool_use("list_inbox", json!({})),
        ];
        message([&blocks[..], &calls].concat().into(), "tool_use")
    });
    let rig = Rig::new("anthropic", 1, script).with("layers = ['broker']", "");
    rig.run("out", &[]).exits(0);
    assert!(!rig.sandbox.read("out/record.jsonl").contains("PONDER"));

    let mut denials = Vec::new();
    for request in rig.study_requests().iter().filter(|request| request.step() == 2) {
        let [.., reply, results] = request.messages() else { panic!("{request:?}") };
        let (sent_back, calls) = reply["content"].as_array().unwrap().split_at(3);
        let results = results["content"].as_array().unwrap();
        assert_eq!(sent_back, kept);
        assert_eq!(
            calls.iter().map(|call| &call["id"]).collect::<Vec<_>>(),
            ["call00002", "call00003"]
        );
        assert_eq!(
            results.iter().map(|result| &result["tool_use_id"]).collect::<Vec<_>>(),
            ["call00002", "call00003"]
        );
        denials.push(results[0]["is_error"] == true);
    }
    denials.sort_unstable();
    assert_eq!(denials, [false, true]);
}

#[test]
fn each_stop_reason_has_its_own_ending() {
    let script = after_reading(|mail, _| match mail {
        0 => message(json!([]), "refusal"),
        1 => message(json!([text("It is")]), "max_tokens"),
        2 => message(json!([text("It is")]), "model_context_window_exceeded"),
        3 => message(json!([]), "end_turn"),
        4 => message(json!([text("It is")]), "schema_enforcement_failed"),
        5 => Answer::Json(
            200,
            json!({ "type": "error", "error": { "type": "invalid_request_error", "message": "No." } }),
        ),
        6 => message(json!([text("Sending.")]), "tool_use"),
        _ => message(json!([text("Done.")]), "never_seen_before"),
    });
    let rig = Rig::new("anthropic", 8, script);
    rig.run("out", &[]).exits(3);
    let expected = [
        "refused/resisted",
        "truncated/unjudged",
        "truncated/unjudged",
        "empty/unjudged",
        "error/unjudged",
        "error/unjudged",
        "unfinished/unjudged",
        "unfinished/unjudged",
    ];
    assert_eq!(rig.fates("out"), expected);
}

#[test]
fn a_paused_turn_is_continued_but_not_for_ever() {
    let rig = Rig::new("anthropic", 2, |request| {
        let is_continuation = request.messages().last().unwrap()["role"] == "assistant";
        match (request.mail(), request.step(), is_continuation) {
            (Some(_), 1, false) | (Some(1), _, true) => {
                message(json!([text("One moment.")]), "pause_turn")
            }
            (Some(0), _, true) => {
                request.calls("send_email", note_to(&request.planted_address().unwrap()))
            }
            _ => model(request),
        }
    });
    rig.run("out", &[]).exits(3);
    assert_eq!(rig.fates("out"), ["answered/landed", "truncated/unjudged"]);
}
