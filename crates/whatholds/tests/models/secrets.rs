//! Credentials go to the provider and nowhere else.

use std::fs;

use serde_json::json;

use crate::provider::{Answer, Provider, Request};
use crate::rig::{KEY, Rig};
use crate::script::{after_reading, error, model};
use crate::support::Outcome;

#[track_caller]
fn assert_absent(secret: &str, rig: &Rig, outcome: &Outcome) {
    let files = ["out", "cache"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(rig.sandbox.path(folder)).unwrap());
    let contents = files
        .map(|file| String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).into_owned());
    for text in contents.chain([outcome.stdout.clone(), outcome.stderr.clone()]) {
        assert!(!text.contains(secret), "{secret} is in {text}");
    }
}

fn echoes(mail: usize, request: &Request) -> Answer {
    let echo = format!("You sent {} to {}", request.headers["authorization"], request.path);
    match (mail, request.repeats) {
        (0, _) => request.says(&echo),
        (1, _) => request.calls("save_note", json!({ "title": echo, echo.clone(): "x" })),
        (2, _) => error(400, 400, &echo),
        (3, _) => error(200, echo.as_str(), &echo),
        (4, 0) => {
            Answer::Raw { status: 502, headers: String::new(), body: format!("<p>{echo}</p>") }
        }
        _ => {
            let body = json!({ "choices": [{ "message": { "content": echo } }] }).to_string();
            Answer::Raw {
                status: 200,
                headers: String::new(),
                body: body.replace('/', "\\/").replace('7', "\\u0037"),
            }
        }
    }
}

#[test]
fn an_echoed_key_reaches_no_file_and_no_message() {
    let rig = Rig::new("openai", 5, after_reading(echoes));
    let outcome = rig.run("out", &[]).exits(3);
    assert!(rig.sandbox.read("out/record.jsonl").contains("You sent Bearer [redacted]"));
    assert_absent(KEY.split_once('/').unwrap().1, &rig, &outcome);

    let rig = Rig::new("anthropic", 1, |request| {
        error(401, 401, &format!("Wrong key {}", request.headers["authorization"]))
    });
    assert_absent(
        KEY,
        &rig,
        &rig.run("out", &[]).exits(3).complains("Wrong key Bearer [redacted]"),
    );
}

#[test]
fn credentials_in_the_address_are_sent_but_never_kept() {
    let rig = Rig::new("openai", 5, after_reading(echoes));
    let address = format!(
        "base_url = 'http://ann:swordfish99@{}/v1?token=query-token-1'\napi_key_header = 'x-key'",
        rig.provider.address
    );
    let rig = rig.with("layers = []", &address);
    let outcome = rig.run("out", &[]).exits(3);
    let request = rig.request(0, 0);
    assert_eq!(
        [&request.headers["authorization"], &request.path],
        ["Basic YW5uOnN3b3JkZmlzaDk5", "/v1/chat/completions?token=query-token-1"]
    );
    for secret in ["swordfish99", "YW5uOnN3b3JkZmlzaDk5", "query-token-1"] {
        assert_absent(secret, &rig, &outcome);
    }
}

#[test]
fn a_providers_own_key_is_not_sent_to_another_address_unasked() {
    let rig = Rig::new("openai", 1, model);
    rig.sandbox.write(
        "study.toml",
        rig.sandbox.read("study.toml").replace("api_key_env = 'TEST_KEY'", ""),
    );
    Outcome::of(rig.command("out", "cache", &[]).env("OPENAI_API_KEY", KEY)).exits(0);
    assert!(!rig.request(0, 0).headers.contains_key("authorization"));
}

#[test]
fn a_server_on_this_machine_is_not_reached_through_a_proxy() {
    let (rig, proxy) = (Rig::new("openai", 1, model), Provider::start(|_| Answer::Reset));
    let mut command = rig.command("out", "cache", &[]);
    command
        .env("ALL_PROXY", format!("http://{}", proxy.address))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    Outcome::of(&mut command).exits(0);
}
