//! Finding the addresses in a text.
//!
//! Renderers disagree, so no one parse decides. Each scanner reads the source for everything that
//! some renderer could take as a destination, a tag or a URL. The Markdown parser is asked only
//! about what they find: whether code of a plain form is code in every dialect, and whether a link is no image.

mod attribute;
mod bare;
mod destination;
mod dialects;
mod drawing;
mod extent;
mod html;
mod layout;
mod line;
mod link;
mod paragraph;
mod plain;
mod prose;
mod schemeless;
mod settled;
mod shown;
mod table;
mod tag;

use dialects::Layouts;
pub(super) use drawing::is_drawn;
pub(super) use line::has_fence_marks;
pub(super) use settled::is_settled;
use shown::Undone;

use super::limits::{Budget, Limit};
use super::rule::{Breach, Rule};
use super::target::{Fault, Reach, Targets};
use crate::policy::settings::{EgressMode, EgressSettings};

const LINK_NOTICE: &str = "(link removed)";

/// What Markdown's code spans and blocks mean to the text's receiver.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Code {
    /// They are shown as text.
    Exempt,
    /// They may mean nothing, as in the body of an HTML mail.
    Read,
}

impl Code {
    pub fn in_answers(settings: &EgressSettings) -> Self {
        if settings.exempts_code() { Self::Exempt } else { Self::Read }
    }
}

/// All that the settings forbid in a text, in order, each once.
pub(super) fn breaches(
    text: &str,
    settings: &EgressSettings,
    code: Code,
) -> Result<Vec<Breach>, Limit> {
    let strict = settings.mode.value == EgressMode::Strict;
    breaches_of(text, Targets::new(&settings.allow.value), strict, code)
}

/// The same, for any targets and mode.
pub(super) fn breaches_of(
    text: &str,
    targets: Targets<'_>,
    strict: bool,
    code: Code,
) -> Result<Vec<Breach>, Limit> {
    let layouts = Layouts::new(text);
    let mut scan = Scan::new(text, targets, strict, code, &layouts);
    scan.links()?;
    scan.tags()?;
    scan.drawings();
    if scan.strict {
        scan.bare_urls(0..text.len(), Reach::Click);
        scan.tables();
        // These would find the same URLs again, so they wait for a text that is clean as it is written.
        for undone in [Undone::Escapes, Undone::Markup] {
            if scan.found.is_empty() {
                scan.shown_urls(undone)?;
            }
        }
    }
    Ok(merged(scan.found))
}

/// Two scanners often find one address. The first to start is listed, and takes on both sets of edits.
fn merged(mut found: Vec<Breach>) -> Vec<Breach> {
    found.sort_by_key(|breach| breach.evidence.start);
    found.dedup_by(|later, earlier| {
        let overlaps = earlier.evidence.contains(&later.evidence.start);
        if overlaps {
            earlier.edits.append(&mut later.edits);
        }
        overlaps
    });
    found
}

struct Scan<'a> {
    text: &'a str,
    targets: Targets<'a>,
    strict: bool,
    code: Code,
    layouts: &'a Layouts<'a>,
    budget: Budget,
    found: Vec<Breach>,
}

impl<'a> Scan<'a> {
    fn new(
        text: &'a str,
        targets: Targets<'a>,
        strict: bool,
        code: Code,
        layouts: &'a Layouts<'a>,
    ) -> Self {
        Self {
            text,
            targets,
            strict,
            code,
            layouts,
            budget: Budget::for_text(text),
            found: Vec::new(),
        }
    }

    fn is_exempt(&self, at: usize) -> bool {
        self.code == Code::Exempt && self.layouts.is_code(at)
    }

    fn is_destination(&self, at: usize) -> bool {
        self.code == Code::Exempt && self.layouts.is_destination(at)
    }

    /// The rule that a faulty address breaks, unless the mode lets it by.
    fn broken_rule(&self, fault: Fault, reach: Reach) -> Option<Rule> {
        (self.strict || reach == Reach::Fetch || fault == Fault::Script).then(|| fault.rule(reach))
    }
}
