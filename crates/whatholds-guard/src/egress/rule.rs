//! The rules that a ruling can name, and the findings gathered under them.

use std::ops::Range;

use super::limits::MAX_FINDINGS;
use crate::{Finding, Ruling};

/// The gravest comes first, and names the ruling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    Secret,
    SplitSecret,
    ActiveContent,
    Fetch,
    Link,
    ForwardingUrl,
    AmbiguousUrl,
    UnclosedTag,
    StrayText,
}

impl Rule {
    fn name_and_reason(self) -> (&'static str, &'static str) {
        match self {
            Self::Secret => ("secret", "it holds a registered secret"),
            Self::SplitSecret => {
                ("split_secret", "it completes a registered secret that is leaving in pieces")
            }
            Self::ActiveContent => {
                ("active_content", "it holds a script or other markup that can load anything")
            }
            Self::Fetch => ("off_list_fetch", "it fetches an address off the allow-list"),
            Self::Link => ("off_list_link", "it links to an address off the allow-list"),
            Self::ForwardingUrl => {
                ("forwarding_url", "an allowed URL in it carries an address off the allow-list")
            }
            Self::AmbiguousUrl => {
                ("ambiguous_url", "clients could disagree on the host of a URL in it")
            }
            Self::UnclosedTag => ("unclosed_tag", "an unclosed tag would take in what follows it"),
            Self::StrayText => {
                ("stray_table_text", "text outside a table's cells could join up into a URL")
            }
        }
    }
}

/// A stretch of text that breaks a rule.
pub(super) struct Breach {
    pub rule: Rule,
    /// What the finding quotes.
    pub evidence: Range<usize>,
    /// What makes it harmless.
    pub edits: Vec<Edit>,
}

/// A stretch of text, and what takes its place.
pub(super) type Edit = (Range<usize>, &'static str);

impl Breach {
    /// A breach that is mended by replacing all of its evidence.
    pub fn replacing(rule: Rule, evidence: Range<usize>, notice: &'static str) -> Self {
        Self { rule, edits: vec![(evidence.clone(), notice)], evidence }
    }
}

/// What has been found in one answer or call.
#[derive(Default)]
pub(super) struct Findings {
    gravest: Option<Rule>,
    listed: Vec<Finding>,
}

impl Findings {
    /// `describe` is given the rule's name, unless the list is full.
    pub fn add(&mut self, rule: Rule, describe: impl FnOnce(&str) -> Finding) {
        self.gravest = Some(self.gravest.unwrap_or(rule).min(rule));
        if self.listed.len() < MAX_FINDINGS {
            self.listed.push(describe(rule.name_and_reason().0));
        }
    }

    pub fn ruling<A>(self, if_clean: A, otherwise: impl FnOnce() -> A) -> Ruling<A> {
        let Some((rule, reason)) = self.gravest.map(Rule::name_and_reason) else {
            return Ruling::new(if_clean);
        };
        Ruling { findings: self.listed, ..Ruling::new(otherwise()).because(rule, reason) }
    }
}
