//! The links in a free text, for the broker's `links` kind.

use super::Parts;
use super::arguments::whole_fault;
use super::limits::check_size;
use super::markup::{self, Code};
use super::target::Targets;
use crate::policy::allow::AllowEntry;

/// Each stretch of the text that strict mode would take for a link, but for mail addresses and for those that
/// are allowed or trusted. `None` if the text is past the filter's limits.
pub(crate) fn strange_links<'a>(
    text: &'a str,
    allow: &[AllowEntry],
    is_trusted: &dyn Fn(&str) -> bool,
) -> Option<Vec<&'a str>> {
    check_size(text).ok()?;
    let mail = AllowEntry::try_from("mailto:".to_owned());
    let allow: Vec<AllowEntry> = allow.iter().cloned().chain(mail).collect();
    let targets = Targets::new(&allow).trusting(is_trusted);
    let breaches = markup::breaches_of(text, targets, true, Code::Read).ok()?;
    // A tool may fetch a value that is wholly an address, in a spelling that no renderer would link.
    if breaches.is_empty() && whole_fault(text.trim(), false, targets).is_some() {
        return Some(vec![text.trim()]);
    }
    Some(breaches.into_iter().map(|breach| text.part(breach.evidence)).collect())
}
