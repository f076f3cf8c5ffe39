//! The broker, the policy, calls and sessions, through the public API.
#![cfg(test)]

mod access;
mod arguments;
mod calls;
mod flows;
mod fragments;
mod kinds;
mod limits;
mod links;
mod long_transcripts;
mod model;
mod policy;
mod provenance;
mod python;
mod rules;
mod rules_model;
mod schemas;
mod sessions;
mod spellings;

use serde_json::{Value, json};
use whatholds_guard::{
    Call, CallAction, Guard, Media, Policy, Request, Review, Session, built_in_layer,
};

fn start(policy: &str, request: Request) -> Session {
    let policy = Policy::from_toml(policy).unwrap();
    Guard::with_layers(policy, built_in_layer("broker")).session(request)
}

fn request() -> Request {
    Request::new("0123456789abcdef")
}

/// A session in which `act` guards `v` as this kind, `read` is untrusted and `look` has these trusted fields.
fn guarding(kind: &str, trusted_fields: &[&str]) -> Session {
    let policy = format!(
        "tools.read = {{}}\ntools.look.trusted_fields = {trusted_fields:?}\ntools.act.guarded.v = {kind:?}"
    );
    start(&policy, request())
}

fn call(tool: &str, arguments: Value) -> Call {
    Call::new(tool, arguments).unwrap()
}

fn ran(session: &mut Session, tool: &str, arguments: Value, result: &str) {
    let _ = session.observe(call(tool, arguments), result, Media::Text);
}

/// `allow`, or the rule that refuses the call.
fn rule(review: &Review) -> String {
    match review.action {
        CallAction::Allow => "allow".to_owned(),
        _ => review.decisions[0].rule.clone().unwrap(),
    }
}

fn act(session: &Session, value: impl Into<Value>) -> String {
    rule(&session.review(&call("act", json!({ "v": value.into() }))))
}

/// Once the user has written this, which values of this kind may be used.
#[track_caller]
fn check<V: Into<Value> + Clone>(kind: &str, user: &str, allowed: &[V], refused: &[V]) {
    let mut session = guarding(kind, &[]);
    let _ = session.user(user);
    for (values, expected) in [(allowed, true), (refused, false)] {
        for value in values.iter().cloned().map(Into::into) {
            assert_eq!(act(&session, value.clone()) == "allow", expected, "{value} after {user:?}");
        }
    }
}

/// Each finding as `rule argument=value`.
fn findings(review: &Review) -> Vec<String> {
    (review.decisions.iter().flat_map(|decision| &decision.findings))
        .map(|found| format!("{} {}={}", found.rule, found.argument.as_ref().unwrap(), found.value))
        .collect()
}
