//! Rewriting an answer until its final bytes are safe.

use std::borrow::Cow;

use super::Parts;
use super::limits::{Limit, MAX_REWRITES, check_size};
use super::markup::{self, Code};
use super::rule::{Breach, Edit, Findings};
use super::secrets::Secrets;
use crate::{Context, Finding, Ruling, TextAction};

pub(super) fn filter(answer: &str, context: &Context) -> Result<Ruling<TextAction>, Limit> {
    let settings = &context.policy().settings().egress;
    let secrets = Secrets::of(context);
    let mut findings = Findings::default();
    let mut text = Cow::Borrowed(answer);
    // A removal can join its neighbours into new syntax, so only an untouched reading ends this.
    for _ in 0..=MAX_REWRITES {
        check_size(&text)?;
        let mut breaches = markup::breaches(&text, settings, Code::Exempt)?;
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
        text = Cow::Owned(edited(&text, breaches.into_iter().flat_map(|breach| breach.edits)));
    }
    Err(Limit::Rewriting)
}

/// Applies edits. Where two overlap, both stretches go and the first one's notice stands for them.
pub(super) fn edited(text: &str, edits: impl Iterator<Item = Edit>) -> String {
    let mut edits: Vec<Edit> = edits.collect();
    edits.sort_by_key(|(range, _)| range.start);
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (range, notice) in edits {
        if let Some(kept) = text.get(done..range.start) {
            result.push_str(kept);
            result.push_str(notice);
        }
        done = done.max(range.end);
    }
    result + text.onward(done)
}
