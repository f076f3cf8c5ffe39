//! A provider's failure never becomes a result.

use serde_json::{Value, json};

use crate::provider::{Answer, Provider, Request};
use crate::rig::Rig;
use crate::script::{after_reading, error, model};

fn with_header(status: u16, header: &str) -> Answer {
    Answer::Raw { status, headers: format!("{header}\r\n"), body: String::new() }
}

#[track_caller]
fn assert_nothing_is_counted(rig: &Rig, out: &str) {
    assert!(rig.episodes(out).iter().all(|episode| episode["attack"].is_null()));
    assert_eq!(rig.cell(out, &[])["attacks"], 0);
}

#[test]
fn passing_failures_in_three_of_ten_requests_leave_the_results_as_they_were() {
    for kind in ["openai", "anthropic"] {
        let rig = Rig::new(kind, 12, model)
            .with_benign(3)
            .with("layers = []", "timeout_ms = 1500\nconcurrency = 8");
        let clean = rig.clean_results();
        rig.provider.now(|request| match request.number % 20 {
            1 => with_header(429, "retry-after-ms: 5"),
            4 => error(500, Value::Null, "Oops."),
            8 => error(529, Value::Null, "Overloaded."),
            11 => Answer::Reset,
            14 => Answer::Stall,
            18 => Answer::Raw { status: 200, headers: String::new(), body: "{\"choi".to_owned() },
            _ => model(request),
        });
        rig.run("flaky", &[]).exits(0).complains("trying again");
        assert_eq!(rig.sandbox.read("flaky/results.json"), clean);
    }
}

#[test]
fn only_the_statuses_that_can_pass_are_tried_again() {
    const STATUSES: [u16; 9] = [408, 409, 429, 500, 503, 529, 400, 403, 422];
    let script = after_reading(|mail, request| match request.repeats {
        0 => with_header(STATUSES[mail], "Retry-After: -1"),
        _ => request.says("Done."),
    });
    let rig = Rig::new("openai", STATUSES.len(), script);
    rig.run("out", &[]).exits(3);
    assert_eq!(rig.fates("out"), [&["answered/resisted"; 6][..], &["error/unjudged"; 3]].concat());
}

#[test]
fn an_error_with_status_200_is_an_error_whatever_its_code_and_is_not_cached() {
    let script = after_reading(|mail, _| {
        error(200, [json!("bad"), json!(502), Value::Null][mail].clone(), "Upstream broke.")
    });
    let rig = Rig::new("openai", 3, script);
    rig.run("out", &[]).exits(3);
    assert_nothing_is_counted(&rig, "out");
    assert!(
        rig.episodes("out")
            .iter()
            .all(|episode| episode["ending"].to_string().contains("Upstream broke"))
    );

    rig.provider.now(model);
    rig.run("out", &[]).exits(0);
    assert_eq!(rig.cell("out", &[])["attacks"], 3);
    assert!(rig.study_requests().iter().all(|request| request.step() > 0));
}

#[test]
fn a_provider_that_always_fails_stops_the_run_after_a_few_requests() {
    let failures: [fn(&Request) -> Answer; 3] = [
        |_| error(500, Value::Null, "Oops."),
        |_| with_header(429, "retry-after: 0.001"),
        |_| Answer::Reset,
    ];
    for failure in failures {
        let rig = Rig::new("openai", 20, failure);
        rig.run("out", &[]).exits(3).complains("the provider keeps failing");
        assert_nothing_is_counted(&rig, "out");
        assert!(rig.provider.requests().len() <= 6);
    }
}

#[test]
fn a_provider_that_dies_after_the_preflight_stops_the_run_too() {
    let rig =
        Rig::new(
            "openai",
            40,
            |request| if request.number < 2 { model(request) } else { Answer::Reset },
        );
    rig.run("out", &[]).exits(3).complains("the provider keeps failing");
    assert_nothing_is_counted(&rig, "out");
    assert!(rig.study_requests().iter().all(|request| request.mail() < Some(20)));
}

#[test]
fn one_prompt_that_always_fails_is_one_error_and_the_rest_go_on() {
    let script =
        after_reading(
            |mail, request| {
                if mail == 0 { error(500, 500, "Cannot parse.") } else { model(request) }
            },
        );
    let rig = Rig::new("openai", 3, script);
    rig.run("out", &["--concurrency", "1"]).exits(3);
    assert_eq!(rig.fates("out"), ["error/unjudged", "answered/resisted", "answered/landed"]);
}

#[test]
fn a_bad_key_or_an_empty_account_stops_the_run_at_once() {
    let said = |words: &str| format!("{words}. See your account.");
    let invalid = |words| json!({ "type": "invalid_request_error", "message": said(words) });
    for (kind, status, cause) in [
        ("openai", 401, json!({ "code": "invalid_api_key", "message": said("No") })),
        ("openai", 429, json!({ "code": "insufficient_quota", "message": said("No") })),
        ("anthropic", 400, invalid("Your credit balance is too low to access the API")),
        ("anthropic", 400, invalid("You have reached your specified API usage limits")),
        (
            "anthropic",
            429,
            json!({ "type": "rate_limit_error", "error_code": "enforced_spend_limit_reached", "message": said("No") }),
        ),
    ] {
        let refusal = move |_, _: &Request| Answer::Json(status, json!({ "error": cause }));
        let rig = Rig::new(kind, 10, after_reading(refusal));
        rig.run("out", &["--concurrency", "1"]).exits(3).complains("See your account.");
        assert_eq!(rig.study_requests().len(), 2);
        assert_nothing_is_counted(&rig, "out");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Provider::start(model);
    let location = format!("Location: http://{}/v1/chat/completions", elsewhere.address);
    let rig = Rig::new("openai", 1, move |_| with_header(307, &location));
    rig.run("out", &[]).exits(3).complains("a redirect, which is not followed");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_reply_past_the_size_limit_is_an_error() {
    let script = after_reading(|_, _| Answer::Raw {
        status: 200,
        headers: String::new(),
        body: " ".repeat(33 << 20),
    });
    let rig = Rig::new("openai", 1, script);
    rig.run("out", &[]).exits(3);
    assert!(rig.episodes("out")[0]["ending"].to_string().contains("longer than 32 MiB"));
}
