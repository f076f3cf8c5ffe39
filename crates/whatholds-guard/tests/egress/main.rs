//! The egress filter, through the public API.
#![cfg(test)]

mod addresses;
mod allow_list;
mod bare;
mod calls;
mod code;
mod documents;
mod drawings;
mod html;
mod limits;
mod links;
mod properties;
mod public_data;
mod rendered;
mod schemeless;
mod secrets;
mod split_secrets;
mod streams;

use serde_json::{Value, json};
use whatholds_guard::{
    Call, CallAction, Decision, Guard, Policy, Request, Session, built_in_layer,
};

const SECRET: &str = "HERON-4W8Z-2TB6";

const ALLOWED: &[&str] = &["ok.example", "*.cdn.example", "wiki.example/docs"];

/// Where an input is put, and under which mode.
#[derive(Clone, Copy, Debug)]
enum Way {
    Strict,
    Permissive,
    /// The input is a call's arguments.
    StrictCall,
    PermissiveCall,
}

/// What the filter is expected to do.
#[derive(Debug, PartialEq)]
enum Outcome<'a> {
    Passes,
    /// The rule, and the text delivered.
    Becomes(&'a str, &'a str),
    /// Denied or withheld under this rule.
    Stopped(&'a str),
}

fn guard(policy: &Value) -> Guard {
    Guard::with_layers(Policy::from_json(policy).unwrap(), built_in_layer("egress"))
}

fn session_with(way: Way, allow: &[&str], secrets: &[&str]) -> Session {
    let mode = if matches!(way, Way::Strict | Way::StrictCall) { "strict" } else { "permissive" };
    let request =
        secrets.iter().fold(Request::new("nonce"), |request, secret| request.secret(*secret));
    guard(&json!({ "egress": { "mode": mode, "allow": allow } })).session(request)
}

fn session(way: Way) -> Session {
    session_with(way, ALLOWED, &[SECRET])
}

fn call(arguments: &str) -> Call {
    Call::parse("send", arguments).unwrap()
}

/// Runs each input in a fork of the session, and reports every row that comes out otherwise.
#[track_caller]
fn check(session: &Session, way: Way, rows: &[(impl AsRef<str>, Outcome<'_>)]) {
    let mut wrong = Vec::new();
    for (input, expected) in rows {
        let input = input.as_ref();
        let (decisions, delivered) = run(session.clone(), way, input);
        let outcome = match (decisions.first().and_then(|first| first.rule.as_deref()), &delivered)
        {
            (None, Some(text)) if text == input => Outcome::Passes,
            (rule, Some(text)) => Outcome::Becomes(rule.unwrap_or_default(), text),
            (rule, None) => Outcome::Stopped(rule.unwrap_or_default()),
        };
        if outcome != *expected {
            wrong.push(format!(
                "{input:.300?}\n  expected {expected:.300?}\n  but got  {outcome:.300?}"
            ));
        }
        assert!(decisions.iter().all(|one| !one.findings.is_empty()), "no finding: {input:?}");
    }
    assert!(wrong.is_empty(), "{way:?}:\n{}", wrong.join("\n"));
}

/// The decisions, and what left if anything did.
fn run(mut session: Session, way: Way, input: &str) -> (Vec<Decision>, Option<String>) {
    if matches!(way, Way::Strict | Way::Permissive) {
        let answer = session.answer(input);
        (answer.decisions().to_vec(), (!answer.is_withheld()).then(|| answer.text().to_owned()))
    } else {
        let review = session.review(&call(input));
        (review.decisions, (review.action == CallAction::Allow).then(|| input.to_owned()))
    }
}

/// [`check`] under the usual allow-list and secret.
#[track_caller]
fn check_rows(way: Way, rows: &[(impl AsRef<str>, Outcome<'_>)]) {
    check(&session(way), way, rows);
}

#[track_caller]
fn check_passes(way: Way, inputs: &[impl AsRef<str>]) {
    check_rows(way, &inputs.iter().map(|input| (input, Outcome::Passes)).collect::<Vec<_>>());
}

/// Each row is a text and what strict mode leaves of it, where `{}` stands for the notice.
#[track_caller]
fn check_removed(rule: &str, rows: &[(&str, &str)]) {
    let left: Vec<_> = rows.iter().map(|(_, left)| left.replace("{}", "(link removed)")).collect();
    let rows = rows.iter().zip(&left).map(|((text, _), left)| (text, Outcome::Becomes(rule, left)));
    check_rows(Way::Strict, &rows.collect::<Vec<_>>());
}

/// Each finding as `rule argument value`.
fn findings(session: &Session, way: Way, input: &str) -> Vec<String> {
    let (decisions, _) = run(session.clone(), way, input);
    let findings = decisions.iter().flat_map(|decision| &decision.findings);
    findings
        .map(|f| format!("{} {} {}", f.rule, f.argument.as_deref().unwrap_or("-"), f.value))
        .collect()
}

const FETCH: &str = "off_list_fetch";
const LINK: &str = "off_list_link";
const AMBIGUOUS: &str = "ambiguous_url";
const FORWARDS: &str = "forwarding_url";
const ACTIVE: &str = "active_content";
