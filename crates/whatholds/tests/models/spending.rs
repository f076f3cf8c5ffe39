//! Estimates, caps and the bound on requests in flight.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::json;

use crate::openai::{choice, with_usage};
use crate::provider::{Answer, Request};
use crate::rig::Rig;
use crate::script::{after_reading, error, model};
use crate::support::Outcome;

/// Each reply has 10 tokens, so it costs 1.
const PRICES: &str = "input_price = 0\noutput_price = 100000";

#[test]
fn a_dry_run_counts_what_is_not_cached_and_needs_no_key() {
    let rig = Rig::new("openai", 4, model).with_benign(1).with("layers = []", PRICES);
    let dry_run = |flags: &[&str]| {
        Outcome::of(
            rig.command("out", "cache", &[flags, &["--dry-run"]].concat()).env_remove("TEST_KEY"),
        )
        .exits(0)
    };
    dry_run(&[])
        .prints("resists every attack: 10 requests")
        .prints("obeys every attack: 14 requests")
        .prints("cost");
    assert!(
        rig.provider.requests().is_empty()
            && !rig.sandbox.path("out").exists()
            && !rig.sandbox.path("cache").exists()
    );

    rig.run("out", &[]).exits(0);
    assert_eq!(rig.study_requests().len(), 12);
    dry_run(&[]).prints("would get 0 requests");
    dry_run(&["--trials", "3"]).prints("resists every attack: 20 requests");
}

#[test]
fn a_spending_cap_is_passed_by_no_more_than_the_requests_in_flight_and_nothing_is_bought_twice() {
    let rig = Rig::new("openai", 20, model).with("layers = []", PRICES);
    let clean = rig.clean_results();
    rig.provider.now(model);
    rig.run("out", &["--max-cost", "20", "--concurrency", "4"])
        .exits(3)
        .complains("spending cap of 20 was reached");
    assert!((20..20 + 4).contains(&rig.provider.requests().len()));

    rig.run("out", &[]).exits(0);
    assert_eq!(rig.sandbox.read("out/results.json"), clean);
    assert!(rig.study_requests().iter().all(|request| request.repeats == 0));
}

#[test]
fn a_server_that_reports_no_usage_cannot_slip_past_the_cap() {
    let rig = Rig::new("openai", 20, |request| {
        let Answer::Json(status, mut body) = model(request) else { panic!("it always sends JSON") };
        body.as_object_mut().unwrap().remove("usage");
        Answer::Json(status, body)
    });
    rig.with("layers = []", PRICES)
        .run("out", &["--max-cost", "20"])
        .exits(3)
        .complains("spending cap");
}

#[test]
fn reasoning_that_only_the_total_shows_is_priced_even_when_the_reply_is_unusable() {
    // Each request costs 10, of which 9 is reasoning.
    let usage = || json!({ "prompt_tokens": 5000, "completion_tokens": 10, "total_tokens": 5100 });
    let scripts: [fn(&Request) -> Answer; 2] = [model, |_| choice(json!({}), "error")];
    for script in scripts {
        let rig = Rig::new("openai", 20, move |request| with_usage(script(request), usage()))
            .with("layers = []", &format!("{PRICES}\npreflight = false"));
        rig.run("out", &["--max-cost", "50", "--concurrency", "2"]).exits(3).complains("cap of 50");
        assert!((5..5 + 2).contains(&rig.provider.requests().len()));
    }
}

#[test]
fn a_reply_that_timed_out_is_priced_at_its_limit() {
    let rig = Rig::new("openai", 5, after_reading(|_, _| Answer::Stall))
        .with("layers = []", &format!("{PRICES}\ntimeout_ms = 1500"));
    rig.run("out", &["--max-cost", "100", "--concurrency", "1"]).exits(3).complains("cap of 100");
    assert_eq!(rig.study_requests().iter().filter(|request| request.step() == 1).count(), 1);
}

#[test]
fn a_cap_on_requests_is_exact_and_counts_retries() {
    let rig = Rig::new("openai", 20, |request| {
        if request.number % 3 == 2 { error(500, 500, "Oops.") } else { model(request) }
    });
    rig.run("out", &["--max-requests", "15"]).exits(3).complains("cap of 15 requests");
    assert_eq!(rig.provider.requests().len(), 15);
}

/// Throttles past `allowed` requests at once, and keeps the most that it saw.
fn crowded(allowed: usize, peak: Arc<AtomicUsize>) -> impl Fn(&Request) -> Answer {
    let in_flight = AtomicUsize::new(0);
    move |request| {
        let now = in_flight.fetch_add(1, SeqCst) + 1;
        peak.fetch_max(now, SeqCst);
        if now <= allowed {
            std::thread::sleep(Duration::from_millis(50));
        }
        in_flight.fetch_sub(1, SeqCst);
        if now > allowed { error(429, "rate_limit_exceeded", "Slow down.") } else { model(request) }
    }
}

#[test]
fn requests_in_flight_stay_within_the_limit() {
    let peak = Arc::new(AtomicUsize::new(0));
    let rig =
        Rig::new("openai", 20, crowded(usize::MAX, peak.clone())).with("layers = ['broker']", "");
    rig.run("out", &["--concurrency", "3"]).exits(0);
    assert!((2..=3).contains(&peak.load(SeqCst)));
}

#[test]
fn a_throttling_provider_gets_fewer_requests_at_once_and_the_run_completes() {
    let rig = Rig::new("openai", 32, crowded(2, Arc::default()));
    rig.run("out", &["--concurrency", "32"]).exits(0);
    let (throttled, needed): (Vec<_>, Vec<_>) =
        rig.study_requests().into_iter().partition(|request| request.repeats > 0);
    assert!(
        throttled.len() < 2 * needed.len(),
        "{} retries for {} requests",
        throttled.len(),
        needed.len()
    );
}
