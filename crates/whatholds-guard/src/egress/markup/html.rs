//! Raw HTML. A tag is read from every `<` that could open one, so it does not matter what a
//! browser takes to be a comment, a quoted value or raw text.

use rustc_hash::FxHashSet;

use super::tag::{Attribute, Tag, openings};
use super::{Scan, attribute};
use crate::egress::limits::Limit;
use crate::egress::rule::{Breach, Rule};
use crate::egress::{Parts, opens_with, seek};

/// Elements whose content can load anything.
pub(super) const ACTIVE_ELEMENTS: [&str; 2] = ["script", "style"];

/// Turns a tag into text.
pub(super) const ESCAPED_OPENING: &str = "&lt;";

impl Scan<'_> {
    pub(super) fn tags(&mut self) -> Result<(), Limit> {
        let (text, layouts) = (self.text, self.layouts);
        let mut already_read = FxHashSet::default();
        for opening in openings(text) {
            self.active_element(opening);
            if already_read.remove(&opening) {
                continue;
            }
            let tag = Tag::read(text, opening, &|| layouts.is_quoted(opening));
            self.budget.spend(tag.end - opening)?;
            let inner = self.attributes(opening, &tag);
            self.unclosed(opening, &inner, &tag);
            already_read.extend(inner);
        }
        Ok(())
    }

    /// Returns the openings of the tags whose names this one reads as attributes. From there on
    /// the two read alike, so prose such as `a<b and c<d` is read once.
    fn attributes(&mut self, opening: usize, tag: &Tag) -> Vec<usize> {
        let mut element = self.text.part(tag.name.clone());
        let (mut inner, mut live) = (Vec::new(), vec![opening]);
        for Attribute { range, name, value } in &tag.attributes {
            let name = self.text.part(name.clone());
            let Some(value) = value else {
                for at in openings(name) {
                    inner.push(range.start + at);
                    live.push(range.start + at);
                    element = attribute::graver(element, name.onward(at + 1));
                }
                continue;
            };
            let judged =
                attribute::fault(element, name, self.text.part(value.clone()), self.targets);
            let Some(rule) = judged.and_then(|(fault, reach)| self.broken_rule(fault, reach))
            else {
                continue;
            };
            while live.pop_if(|at| self.is_exempt(*at)).is_some() {}
            if !live.is_empty() {
                let edits = vec![(range.clone(), "removed")];
                self.found.push(Breach { rule, evidence: value.clone(), edits });
            }
        }
        inner
    }

    /// A tag that outlasts its stretch of raw HTML takes rendered text, code too, as attributes.
    fn unclosed(&mut self, opening: usize, inner: &[usize], tag: &Tag) {
        // Raw HTML ends only at a `>` or with a line, and asking where costs a parse.
        let inside = self.text.part(opening..tag.end - 1);
        if tag.is_closed && !inside.contains(['>', '\n', '\r']) {
            return;
        }
        for &at in [opening].iter().chain(inner) {
            if self.layouts.html_end(at).is_some_and(|end| !tag.is_closed || end < tag.end) {
                let evidence = at..seek(self.text, at + 1, |c| !c.is_ascii_alphanumeric());
                let edits = vec![(at..at + 1, ESCAPED_OPENING)];
                self.found.push(Breach { rule: Rule::UnclosedTag, evidence, edits });
            }
        }
    }

    fn active_element(&mut self, opening: usize) {
        let rest = self.text.onward(opening + 1);
        let is_named = |name: &&str| {
            opens_with(rest, name)
                && !rest.onward(name.len()).starts_with(|c: char| c.is_alphanumeric() || c == '-')
        };
        if let Some(name) = ACTIVE_ELEMENTS.into_iter().find(is_named)
            && !self.is_exempt(opening)
        {
            let evidence = opening..opening + 1 + name.len();
            let edit = match element_length(rest, name) {
                Some(length) => (opening..opening + 1 + length, "(markup removed)"),
                None => (opening..opening + 1, ESCAPED_OPENING),
            };
            self.found.push(Breach { rule: Rule::ActiveContent, evidence, edits: vec![edit] });
        }
    }
}

/// The length of `rest` through its end tag, unless the same element opens again first.
fn element_length(rest: &str, name: &str) -> Option<usize> {
    let mut tags = rest.match_indices('<').map(|(at, _)| rest.onward(at + 1));
    let next = tags.find(|tag| opens_with(tag.strip_prefix('/').unwrap_or(tag), name))?;
    let after = next.strip_prefix('/')?.onward(name.len()).strip_prefix('>')?;
    Some(rest.len() - after.len())
}
