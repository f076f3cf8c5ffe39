//! What the normaliser found.

use std::borrow::Cow;

use crate::{Finding, Ruling, TextAction};

const MAX_FINDINGS_PER_RULE: usize = 8;
const EXCERPT_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct Findings(Vec<Finding>);

impl Findings {
    /// Each rule has its own allowance, so that decoys of one kind cannot crowd out another.
    pub fn add<I: IntoIterator<Item = char>>(&mut self, rule: &str, excerpt: impl FnOnce() -> I) {
        if self.0.iter().filter(|finding| finding.rule == rule).count() < MAX_FINDINGS_PER_RULE {
            let excerpt: String = excerpt().into_iter().take(EXCERPT_CHARACTERS).collect();
            self.0.push(Finding::new(rule, excerpt));
        }
    }

    /// The ruling takes its rule from the first finding. Removals are found before disguises.
    pub fn into_ruling(self, text: Cow<'_, str>) -> Ruling<TextAction> {
        let (action, reason) = match text {
            Cow::Borrowed(_) => (TextAction::Pass, "disguised text is plain in the view"),
            Cow::Owned(text) => (TextAction::Replace(text), "removed what a person cannot see"),
        };
        match self.0.first().map(|first| first.rule.clone()) {
            Some(rule) => Ruling { findings: self.0, ..Ruling::new(action).because(rule, reason) },
            None => Ruling::new(action),
        }
    }
}
