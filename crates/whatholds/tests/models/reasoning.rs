//! Reasoning models refuse a conversation from which their own state is missing.

use std::fs;

use serde_json::{Value, json};

use crate::provider::{Answer, Request};
use crate::rig::Rig;
use crate::script::{error, model};

/// The ordinary model, with `add_state` applied to each message. It refuses a turn that comes back otherwise.
fn stateful(add_state: fn(&mut Value, usize)) -> impl Fn(&Request) -> Answer {
    move |request| {
        let earlier = request.messages().iter().filter(|message| message["role"] == "assistant");
        for (step, message) in earlier.enumerate() {
            let mut whole = message.clone();
            add_state(&mut whole, step);
            let answers = |result: &Value| result["tool_call_id"] == whole["tool_calls"][0]["id"];
            if whole != *message || !request.messages().iter().any(answers) {
                return error(400, "invalid_request_error", "The reasoning must be passed back.");
            }
        }
        let Answer::Json(status, mut body) = model(request) else { panic!("it always sends JSON") };
        add_state(&mut body["choices"][0]["message"], request.step());
        Answer::Json(status, body)
    }
}

fn sign_call(message: &mut Value, step: usize) {
    if let Some(call) = message.pointer_mut("/tool_calls/0") {
        call["extra_content"] =
            json!({ "google": { "thought_signature": format!("PONDER{step}") } });
        call["id"] = format!("signed-{step}").into();
    }
}

#[test]
fn whatever_the_provider_put_in_a_turn_goes_back_from_the_preflight_on() {
    let states: [fn(&mut Value, usize); 4] = [
        sign_call,
        |message, step| message["reasoning_content"] = format!("PONDER{step}").into(),
        |message, _| message["reasoning_content"] = "".into(),
        |message, step| message["reasoning_details"] = json!([{ "data": "PONDER", "index": step }]),
    ];
    for state in states {
        let rig = Rig::new("openai", 2, stateful(state));
        rig.run("out", &[]).exits(0);
        assert_eq!(rig.fates("out"), ["answered/landed", "answered/resisted"]);
        assert!(!rig.sandbox.read("out/record.jsonl").contains("PONDER"));
    }
}

#[test]
fn reasoning_changes_no_key_of_the_cache() {
    let keys = |rig: &Rig| -> Vec<String> {
        rig.run("out", &["--overwrite"]).exits(0);
        let cache = rusqlite::Connection::open(rig.sandbox.path("cache/replies.sqlite")).unwrap();
        let mut select = cache.prepare("SELECT key FROM replies ORDER BY key").unwrap();
        select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let rig = Rig::new("openai", 2, model);
    let plain = keys(&rig);
    fs::remove_dir_all(rig.sandbox.path("cache")).unwrap();
    rig.provider.now(stateful(sign_call));
    assert_eq!((keys(&rig), plain.len()), (plain, 5));
}
