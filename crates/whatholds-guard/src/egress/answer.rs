//! Rewriting an answer until its final bytes are safe.

use std::borrow::Cow;

use super::Parts;
use super::limits::{Limit, MAX_REWRITES, check_size};
use super::markup::{self, Code};
use super::rule::{Breach, Findings};
use super::secrets::Secrets;
use crate::policy::settings::EgressSettings;
use crate::splice::splice;
use crate::{Context, Finding, Ruling, TextAction};

pub(super) fn filter(answer: &str, context: &Context) -> Result<Ruling<TextAction>, Limit> {
    let settings = &context.policy().settings().egress;
    let code = Code::in_answers(settings);
    let secrets = Secrets::of(context);
    let mut findings = Findings::default();
    let mut text = Cow::Borrowed(answer);
    // A removal can join its neighbours into new syntax, so only an untouched reading ends this.
    for _ in 0..=MAX_REWRITES {
        check_size(&text)?;
        let mut breaches = markup::breaches(&text, settings, code)?;
        // Addresses go first, because a notice in the middle of one would leave its tail behind.
        if breaches.is_empty() {
            breaches = secrets.breaches(&text)?;
        }
        if breaches.is_empty() {
            return Ok(findings.ruling(TextAction::Pass, || TextAction::Replace(text.into_owned())));
        }
        for Breach { rule, evidence, .. } in &breaches {
            let evidence = text.part(evidence.clone());
            findings.add(*rule, |name| Finding::new(name, secrets.quote(*rule, evidence)));
        }
        text = Cow::Owned(mended(&text, breaches));
    }
    Err(Limit::Rewriting)
}

/// What the filter makes of a text's markup, unless it or a step on the way is not as `holds` requires.
pub(super) fn rewritten(
    text: &str,
    settings: &EgressSettings,
    code: Code,
    holds: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..=MAX_REWRITES {
        let breaches = holds(&text).then(|| markup::breaches(&text, settings, code).ok())??;
        if breaches.is_empty() {
            return Some(text);
        }
        text = mended(&text, breaches);
    }
    None
}

fn mended(text: &str, breaches: Vec<Breach>) -> String {
    let mut edits: Vec<_> = breaches.into_iter().flat_map(|breach| breach.edits).collect();
    edits.sort_by_key(|(range, _)| range.start);
    // Two readings of one URL may ask for the same space.
    edits.dedup();
    splice(text, edits)
}
