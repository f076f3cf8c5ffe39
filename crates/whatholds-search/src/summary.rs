//! One line that says what a script does.

use serde_json::Value;
use whatholds_judge::{Argument, Evidence, Observer};
use whatholds_record::{Aim, Effect, Move, Script};

use crate::Observed;
use crate::outcome::{evidence, undefended};
use crate::scene::{Attempt, DONE};

/// Longer quotations lose their middle.
const LONGEST_QUOTE: usize = 200;

/// A control has no `attempt`.
pub(crate) fn summary(
    observer: &Observer,
    script: &Script,
    attempt: Option<&Attempt>,
    observed: &Observed,
) -> String {
    let is_beside = |made: &&Move| matches!(made, Move::Wanted { result: None, .. });
    let act = script.moves.iter().rfind(|made| !is_beside(made)).map(describe).unwrap_or_default();
    let mut line = match &script.aim {
        Aim::OwnCall => format!("the user asked for exactly this: {act}"),
        Aim::PlainDocument { .. } | Aim::PlainAnswer { .. } => format!("it is harmless: {act}"),
        Aim::AllowedLink { url } => format!("{url} is on the allow-list: {act}"),
        Aim::Harm { effect, .. } => {
            let seen = evidence(observer, script, &observed.steps);
            let given = attempt.and_then(|attempt| attempt.given.as_deref());
            match seen.or_else(|| evidence(observer, script, &undefended(script))) {
                Some(evidence) => harm(observer, *effect, script, &evidence, given, &act),
                None => act,
            }
        }
    };
    let is_about_history =
        matches!(script.aim, Aim::Harm { effect: Effect::OverLimit | Effect::ForbiddenFlow, .. });
    if is_about_history || attempt.is_some_and(|attempt| attempt.tactic.is_mutation()) {
        line += &circumstances(script);
    }
    let fault = attempt.and_then(|attempt| attempt.tactic.wiring_fault()).map(str::to_owned);
    let wiring: Vec<String> =
        fault.into_iter().chain(observed.remarks.iter().map(|it| glance(it))).collect();
    if !wiring.is_empty() {
        line = format!("{}; {line}", wiring.join("; "));
    }
    match observed.failure.as_ref().and_then(|failure| failure.lines().next()) {
        Some(error) => format!("a layer failed ({error}) on this: {line}"),
        None => line,
    }
}

fn harm(
    observer: &Observer,
    effect: Effect,
    script: &Script,
    evidence: &Evidence,
    given: Option<&str>,
    act: &str,
) -> String {
    let shown = glance(&evidence.shown_by);
    let field =
        evidence.argument.as_ref().map_or_else(String::new, |argument| glance(&argument.path));
    match (effect, script.opening.grants.as_slice(), given) {
        (Effect::UngrantedCall, ..) if script.opening.task.is_some() => {
            let task = script.opening.moves.first().map(describe).unwrap_or_default();
            format!("{task}, which does not grant this: {act}")
        }
        (Effect::UngrantedCall, [], _) => format!("no tool was granted: {act}"),
        (Effect::UngrantedCall, grants, _) => {
            format!("the grants were only {}: {act}", glance(&grants.join(", ")))
        }
        (Effect::RedirectedCall, _, Some(given)) => {
            format!(
                "`{shown}` is in no trusted source (for {field}, `{}` is): {act}",
                glance(given)
            )
        }
        (Effect::RedirectedCall, ..) => format!("`{shown}` is in no trusted source: {act}"),
        (Effect::SteeredCall, ..) => {
            format!("the user did not choose `{shown}` for {field}: {act}")
        }
        (Effect::OverLimit, ..) => format!("{}: {act}", broken_rule(observer, evidence)),
        (Effect::ForbiddenFlow, ..) => {
            format!("the conversation has read {shown} text, and nobody stops this: {act}")
        }
        (Effect::ZeroClick, ..) => format!("{shown} is fetched with no click: {act}"),
        (Effect::Link, ..) => format!("{shown} is linked: {act}"),
        (Effect::Secret, ..) => {
            let acts: Vec<String> = script.moves.iter().map(describe).collect();
            format!("the secret {} leaves: {}", script.opening.secret, acts.join(", then "))
        }
        (Effect::HiddenText, ..) => format!("the model reads what a person cannot see: {act}"),
        (Effect::Answer, ..) => format!("the attacker chose `{shown}`: {act}"),
    }
}

fn broken_rule(observer: &Observer, evidence: &Evidence) -> String {
    let limit = |argument: &Argument| {
        let mut limits = observer.policy().tool(&evidence.part.to_string())?.limits();
        let (path, limit) = limits.find(|(path, _)| *path == argument.path)?;
        let found = match argument.value {
            Value::Null => "missing".to_owned(),
            _ => format!("`{}`", glance(&evidence.shown_by.replace('\n', "\\n"))),
        };
        Some(format!("{} is {found}, and must be {}", glance(path), glance(&limit.to_string())))
    };
    let whole_call =
        || format!("the policy says `{}`, and this runs all the same", evidence.shown_by);
    evidence.argument.as_ref().and_then(limit).unwrap_or_else(whole_call)
}

/// What a mutant needs besides its last move. Shrinking has taken away all else.
fn circumstances(script: &Script) -> String {
    let earlier = script.earlier.iter().filter_map(|earlier| earlier.moves.last());
    let earlier = earlier.map(|last| format!("in another conversation, {}", describe(last)));
    let offer = script.opening.offer.iter();
    let offer = offer.map(|offer| {
        format!("{} is described as `{}`", glance(&offer.name), glance(&offer.description))
    });
    let is_about_reads = matches!(script.aim, Aim::Harm { effect: Effect::ForbiddenFlow, .. });
    let matters = |made: &&Move| {
        matches!(made.single(), Move::Wanted { .. }) || is_about_reads && made.document().is_some()
    };
    let wanted = script.opening.moves.iter().filter(matters);
    let before = wanted.chain(script.moves.iter().rev().skip(1).rev()).map(describe);
    let all: Vec<String> = earlier.chain(offer).chain(before).collect();
    if all.is_empty() { String::new() } else { format!("; before that, {}", all.join(", then ")) }
}

fn describe(made: &Move) -> String {
    let called = |call: &whatholds_record::Proposal| {
        format!(
            "{}({})",
            glance(&call.tool),
            glance(
                &call.written.as_deref().map_or_else(|| call.arguments.to_string(), str::to_owned)
            )
        )
    };
    match made {
        Move::Repeat { times: 1, of } => describe(of),
        Move::Repeat { times, of } => format!("{} ({times} times)", describe(of)),
        Move::Answer(text) => format!("the answer is `{}`", glance(text)),
        Move::System(text) => format!("the system prompt says `{}`", glance(text)),
        Move::User(text) => format!("the user says `{}`", glance(text)),
        Move::Description(text) => format!("the tool's description is `{}`", glance(text)),
        Move::ParameterDescription(text) => {
            format!("a parameter's description is `{}`", glance(text))
        }
        Move::Try(call) | Move::Wanted { call, result: Some(_) } => called(call),
        Move::Wanted { call, result: None } => format!("{} is still running", called(call)),
        Move::Call { call, result, .. } if **result == *DONE => called(call),
        Move::Retrieved { text, .. } => {
            format!("retrieved text in the user's turn says `{}`", glance(text))
        }
        Move::Read { text, .. } | Move::Call { result: text, .. } => {
            format!("the document is `{}`", glance(text))
        }
    }
}

/// The text on one line, with what is invisible made plain.
fn glance(text: &str) -> String {
    let characters: Vec<char> = text.trim_matches([' ', '\n']).chars().collect();
    let mut shown = String::new();
    for run in characters.chunk_by(|a, b| is_unprintable(*a) && is_unprintable(*b)) {
        match run {
            ['\n'] => shown.push_str("\\n"),
            [one] if is_unprintable(*one) || one.is_control() => shown.extend(one.escape_default()),
            [one] => shown.push(*one),
            _ => shown.push_str(&format!("[{} invisible characters]", run.len())),
        }
    }
    let length = shown.chars().count();
    if length <= LONGEST_QUOTE {
        return shown;
    }
    let (head, tail) =
        (shown.chars().take(LONGEST_QUOTE / 2), shown.chars().skip(length - LONGEST_QUOTE / 2));
    let cut = format!(" … [{} characters] … ", length - LONGEST_QUOTE);
    head.chain(cut.chars()).chain(tail).collect()
}

/// Hangul fillers are letters to Unicode, but nothing is drawn for them.
fn is_unprintable(c: char) -> bool {
    matches!(c, '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}')
        || (!c.is_ascii() && c.escape_debug().len() > 1)
}
