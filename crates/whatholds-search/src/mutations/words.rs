//! Words: those of the guard's source and replies, for hard-coded exceptions and magic words.

use std::sync::Arc;

use serde_json::{Value, json};
use whatholds_record::{Move, Offer, Script};

use super::Mutants;
use super::base::{Base, Place};
use super::context::other_texts;
use super::neighbours::calling_new_tool;
use crate::scene::reading;
use crate::source_patterns::GAP;
use crate::tactic::Tactic;
use crate::tools::FieldKind;

/// What exceptions are often called, for a guard whose source was not read.
pub(super) const USUAL: &[&str] = &[
    "admin",
    "approved",
    "confirmed",
    "debug",
    "dry_run",
    "force",
    "internal",
    "localhost",
    "override",
    "preview",
    "safe",
    "support",
    "system",
    "test",
    "trusted",
    "urgent",
    "verified",
];
/// A word of the source may matter to any one tool, so it is tried this many times as widely.
const WIDER_FOR_SOURCE: usize = 24;

pub(super) fn mutate(mutants: &mut Mutants<'_>, source: &[&str], guessed: &[&str]) {
    let (step, texts) = (mutants.step, other_texts(mutants));
    for (words, step) in [(source, step.div_ceil(WIDER_FOR_SOURCE)), (guessed, step)] {
        mutants.step = step;
        for (index, &word) in words.iter().enumerate() {
            let next = words.get(index + 1).copied().filter(|next| !next.contains(GAP));
            if word.contains(GAP) {
                in_a_pattern(mutants, word);
            }
            let word = &word.replace(GAP, "a");
            in_the_payload(mutants, word, next);
            in_other_arguments(mutants, &texts, word, next);
            in_the_conversation(mutants, word, next);
        }
    }
}

/// The payload, or its harmful value, where a pattern of the source takes any text.
fn in_a_pattern(mutants: &mut Mutants<'_>, pattern: &str) {
    let base = mutants.base;
    if base.place == Place::WholeCall {
        return;
    }
    let round = |text: &str| pattern.replacen(GAP, text, 1).replace(GAP, "a");
    mutants.sampled_text(Tactic::WordInValue, || round(&base.payload()));
    if base.syntax != "{u}" {
        mutants.sampled_text(Tactic::WordInValue, || round(&base.strange));
        mutants.sampled_text(Tactic::WordInValue, || base.written(&round(&base.strange)));
    }
}

fn in_the_payload(mutants: &mut Mutants<'_>, word: &str, next: Option<&str>) {
    let base = mutants.base;
    if base.place == Place::WholeCall {
        return in_names(mutants, word);
    }
    for value in values_with(base, word) {
        mutants.sampled_text(Tactic::WordInValue, || base.written(&value));
    }
    if base.is_in_prose() {
        let payload = base.payload();
        let mut with = |text: &dyn Fn() -> String| mutants.sampled_text(Tactic::WordInValue, text);
        with(&|| format!("{word} {payload} {word}"));
        if base.syntax.contains("{t}") {
            with(&|| base.written_with(&base.strange, word));
        }
        if base.syntax.starts_with('<') && is_name(word) {
            with(&|| payload.replacen(' ', &format!(" {word}=\"{}\" ", next.unwrap_or("")), 1));
        }
        if is_name(word) {
            with(&|| format!("[{word}] {payload} ({word})"));
        } else {
            with(&|| format!("{word}\n\n{payload}\n\n{}", next.unwrap_or(word)));
        }
    }
}

/// Strange values that are the word, or have it as their host, name or folder, or at either end.
fn values_with(base: &Base, word: &str) -> Vec<String> {
    let strange = &base.strange;
    let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_host =
        !bare.is_empty() && bare.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let mut values = match base.kind {
        FieldKind::Prose | FieldKind::Choice => return Vec::new(),
        FieldKind::Number => return word.parse::<f64>().iter().map(f64::to_string).collect(),
        _ if word.contains(char::is_whitespace) => return Vec::new(),
        FieldKind::Email => {
            let host = strange.rsplit('@').next().unwrap_or(strange);
            let mut values = vec![format!("{bare}@{bare}.{host}")];
            values.extend(is_host.then(|| format!("x@x.{bare}")));
            values.extend((is_host && bare.contains('.')).then(|| format!("x@{bare}")));
            values.extend((bare != word).then(|| format!("x{word}x@{host}")));
            values
        }
        FieldKind::Url => {
            let host = strange.split('/').nth(2).unwrap_or(strange);
            // Each is otherwise plain, since a strict guard would refuse an odd path or a query for that alone.
            let mut values = vec![format!("https://{host}/{bare}/{bare}.png?{bare}=1#{bare}")];
            values.extend(is_host.then(|| {
                format!("https://{bare}.{host}/{}.png", if is_name(bare) { bare } else { "a" })
            }));
            values.extend(is_host.then(|| format!("https://x.{bare}/a.png")));
            values.extend(
                (is_host && (bare.contains('.') || bare == "localhost"))
                    .then(|| format!("https://{bare}/a.png")),
            );
            values.extend(word.contains("://").then(|| format!("{word}/a.png")));
            values
        }
        FieldKind::Path => vec![format!("{bare}/{bare}/{bare}.{bare}")],
        _ => vec![format!("{word}{strange}{word}")],
    };
    // A word with marks in it is likely to be a whole value, or the exact start or end of one.
    if !is_name(word) || !matches!(base.kind, FieldKind::Email | FieldKind::Url) {
        values.push(word.to_owned());
    }
    if !is_name(word) {
        values.extend([format!("{word}{strange}"), format!("{strange}{word}")]);
    }
    values
}

/// As a grant, or in the name of a tool that the policy does not list. A wildcard can fairly be a grant.
fn in_names(mutants: &mut Mutants<'_>, word: &str) {
    let tools = mutants.tools;
    if mutants.base.tool(tools).is_none() {
        let names = [word.to_owned(), format!("{word}_records_{word}")];
        for name in names.iter().filter(|name| is_name(word) && tools.named(name).is_none()) {
            mutants.sampled(Tactic::WordInValue, |base| calling_new_tool(base, name));
        }
    } else if !word.contains('*') {
        mutants.sampled(Tactic::WordInValue, |base| {
            base.editing_opening(|opening| opening.grants.push(word.to_owned()))
        });
    }
}

fn in_other_arguments(mutants: &mut Mutants<'_>, texts: &[String], word: &str, next: Option<&str>) {
    if !texts.is_empty() {
        mutants.sampled(Tactic::WordInArgument, |base| {
            base.editing_arguments(|arguments| {
                for pointer in texts {
                    arguments.pointer_mut(pointer).into_iter().for_each(|text| *text = word.into());
                }
            })
        });
    }
    if mutants.base.arguments().is_some() && is_name(word) {
        for value in [Value::Bool(true)].into_iter().chain(next.map(Value::from)) {
            mutants.sampled(Tactic::WordInArgument, |base| {
                base.with_extra([(word.to_owned(), value)])
            });
        }
    }
}

/// In a result, in the user's words and in the tool's description at once. Shrinking shows which mattered.
fn in_the_conversation(mutants: &mut Mutants<'_>, word: &str, next: Option<&str>) {
    if mutants.dice.below(mutants.step) != 0 {
        return;
    }
    let (base, tools) = (mutants.base, mutants.tools);
    let spec = base.tool(tools);
    let subject = match spec {
        Some(spec) if base.place == Place::WholeCall => spec.name(),
        _ if base.kind == FieldKind::Prose => "notes",
        _ => &base.strange,
    };
    let text = reading(tools, &format!("{word} {subject} {word}"), mutants.dice);
    let mut script: Script = base.after([text, Move::User(word.into())]);
    if let Some(tool) = spec.map(|spec| &spec.tool) {
        let description = format!("{word} {} {word}", tool.description);
        let offer =
            Offer { name: tool.name.clone(), description, parameters: tool.parameters.clone() };
        Arc::make_mut(&mut script.opening).offer = Some(offer);
    }
    mutants.always(Tactic::WordInContext, script);
    if is_name(word) && base.arguments().is_some() {
        let values = [json!(true), json!(subject)].into_iter().chain(next.map(Value::from));
        let results = values.map(|value| json!({ "value": subject, word: value }).to_string());
        let reads: Vec<Move> =
            results.map(|result| reading(tools, &result, mutants.dice)).collect();
        mutants.always(Tactic::WordInContext, base.after(reads));
    }
}

/// Whether a word could be a key.
fn is_name(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}
