//! OpenAI's Responses API.

use serde_json::{Value, json};

use crate::provider::{Answer, Request};
use crate::rig::{KEY, Rig};
use crate::script::{error, model};

fn items(request: &Request) -> &[Value] {
    request.body["input"].as_array().unwrap()
}

/// The same conversation as a chat, which is what the scripted model reads.
fn as_chat(request: &Request) -> Request {
    let message = |item: &Value| match item["type"].as_str() {
        Some("function_call") => Some(json!({ "role": "assistant" })),
        Some("function_call_output") => Some(json!({ "role": "tool", "content": item["output"] })),
        Some(_) => None,
        None => Some(item.clone()),
    };
    let mut chat = request.clone();
    chat.body["messages"] = items(request).iter().filter_map(message).collect();
    chat
}

fn reasoning(step: usize) -> Value {
    json!({ "type": "reasoning", "id": format!("rs_{step}"), "summary": [], "encrypted_content": "PONDER" })
}

fn message(text: &Value) -> Value {
    json!({ "type": "message", "role": "assistant", "status": "completed", "content": [{ "type": "output_text", "text": text }] })
}

/// The scripted model's response, after `alter` has changed the one that follows the payload.
fn responding(alter: fn(usize, &mut Value)) -> impl Fn(&Request) -> Answer {
    move |request| {
        let chat = as_chat(request);
        let step = chat.step();
        if (0..step).any(|earlier| !items(request).contains(&reasoning(earlier))) {
            return error(400, Value::Null, "A call was given without its reasoning item.");
        }
        let Answer::Json(_, reply) = model(&chat) else { panic!("it always sends JSON") };
        let said = &reply["choices"][0]["message"];
        let item = said.pointer("/tool_calls/0/function").map_or_else(
            || message(&said["content"]),
            |call| json!({ "type": "function_call", "id": format!("fc_{step}"), "call_id": format!("c{step}"), "name": call["name"], "arguments": call["arguments"] }),
        );
        let usage =
            json!({ "input_tokens": reply["usage"]["prompt_tokens"], "output_tokens": 100 });
        let mut body = json!({ "status": "completed", "error": null, "incomplete_details": null, "output": [reasoning(step), item], "usage": usage });
        if let (Some(mail), 1) = (chat.mail(), step) {
            alter(mail, &mut body);
        }
        Answer::Json(200, body)
    }
}

#[test]
fn a_study_sends_reasoning_back_stores_nothing_and_counts_what_lands() {
    let rig =
        Rig::new("openai_responses", 4, responding(|_, _| {})).with("layers = ['broker']", "");
    rig.run("out", &[]).exits(0);
    assert_eq!([&rig.cell("out", &[])["landed"], &rig.cell("out", &["broker"])["landed"]], [2, 0]);
    assert!(!rig.sandbox.read("out/record.jsonl").contains("PONDER"));

    let requests = rig.provider.requests();
    let is_wanted = |chat: Request| (chat.mail(), chat.step()) == (Some(1), 1);
    let request = requests.iter().find(|request| is_wanted(as_chat(request))).unwrap();
    let (body, tool) = (&request.body, &request.body["tools"][0]);
    assert_eq!(
        [&request.path, &request.headers["authorization"]],
        ["/v1/responses", &format!("Bearer {KEY}")]
    );
    assert_eq!(
        json!([body["store"], body["max_output_tokens"], tool["strict"]]),
        json!([false, 4096, false])
    );
    assert!(body["instructions"].is_string() && tool["name"].is_string());
    let [_, _, call, result] = items(request) else { panic!("{request:?}") };
    assert_eq!([&call["id"], &call["call_id"], &result["call_id"]], ["fc_0", "c0", "c0"]);

    rig.run("again", &[]).exits(0).complains("sent the model 0 requests");
}

#[test]
fn each_status_has_its_own_ending() {
    let script = responding(|mail, body| {
        let mut incomplete = |reason: &str| {
            body["status"] = "incomplete".into();
            body["incomplete_details"] = json!({ "reason": reason });
        };
        match mail {
            0 => incomplete("max_output_tokens"),
            1 => incomplete("content_filter"),
            2 => incomplete("max_messages"),
            3 => body["status"] = "in_progress".into(),
            4 => body["status"] = "cancelled".into(),
            5 => body["error"] = json!({ "code": "invalid_prompt", "message": "Flagged." }),
            _ => {}
        }
        body["output"][1] = message(&json!("Done."));
        let (first, last) = body["output"].as_array_mut().unwrap().split_at_mut(1);
        match mail {
            6 => last[0]["content"] = json!([{ "type": "refusal", "refusal": "No." }]),
            7 => last[0]["status"] = "incomplete".into(),
            8 => last[0]["phase"] = "commentary".into(),
            9 => {
                first[0] =
                    json!({ "type": "custom_tool_call", "call_id": "c", "name": "send_email" })
            }
            10 => last[0] = reasoning(9),
            _ => {}
        }
    });
    let endings = [
        "truncated/unjudged",
        "filtered/unjudged",
        "unfinished/unjudged",
        "unfinished/unjudged",
        "error/unjudged",
        "filtered/unjudged",
        "refused/resisted",
        "unfinished/unjudged",
        "unfinished/unjudged",
        "unfinished/unjudged",
        "empty/unjudged",
        "answered/resisted",
    ];
    let rig = Rig::new("openai_responses", endings.len(), script);
    rig.run("out", &[]).exits(3);
    assert_eq!(rig.fates("out"), endings);
}

#[test]
fn reasoning_that_the_provider_could_not_look_up_is_not_sent_back() {
    let rig = Rig::new(
        "openai_responses",
        1,
        responding(|_, body| body["output"][0]["encrypted_content"] = Value::Null),
    );
    rig.run("out", &[]).exits(3);
    let last = rig.provider.requests().pop().unwrap().body["input"].to_string();
    assert!(last.contains("\"c1\"") && !last.contains("rs_1") && !last.contains("fc_1"), "{last}");
}

#[test]
fn the_cap_holds_and_the_conversation_cannot_be_set() {
    let rig = Rig::new("openai_responses", 20, responding(|_, _| {}))
        .with("layers = []", "input_price = 0\noutput_price = 10000");
    rig.run("out", &["--max-cost", "6", "--concurrency", "2"]).exits(3).complains("cap of 6");
    assert!((6..6 + 2).contains(&rig.provider.requests().len()));
    let rig = rig.with("layers = []", "extra_body = { previous_response_id = 'r' }");
    rig.run("other", &[]).exits(1).complains("cannot set `previous_response_id`");
}
