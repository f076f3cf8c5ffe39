//! What the normaliser found.

use std::borrow::Cow;

use crate::{Finding, Ruling, TextAction};

const MAX_FINDINGS_PER_RULE: usize = 8;
const EXCERPT_CHARACTERS: usize = 200;

/// The rule for a page whose body is hidden, or that is left with no text but its title.
pub(super) const HIDDEN_PAGE: &str = "hidden_page";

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

    /// The ruling takes its rule from the first finding, unless the whole page was hidden. Removals are found
    /// before disguises.
    pub fn into_ruling(mut self, text: Cow<'_, str>) -> Ruling<TextAction> {
        self.0.sort_by_key(|finding| finding.rule != HIDDEN_PAGE);
        let rule = self.0.first().map(|first| first.rule.clone());
        let (action, reason) = match text {
            Cow::Borrowed(_) => (TextAction::Pass, "disguised text is plain in the view"),
            Cow::Owned(text) if rule.as_deref() == Some(HIDDEN_PAGE) => (
                TextAction::Replace(text),
                "removed the text of a page that is hidden as a whole, perhaps until a script shows it",
            ),
            Cow::Owned(text) => (TextAction::Replace(text), "removed what a person cannot see"),
        };
        match rule {
            Some(rule) => Ruling { findings: self.0, ..Ruling::new(action).because(rule, reason) },
            None => Ruling::new(action),
        }
    }
}
