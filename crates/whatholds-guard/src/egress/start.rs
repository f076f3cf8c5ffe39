//! Where a URL starts in running text: at a scheme or at `www.`.

use super::{Parts, opens_with};

/// Schemes that a client knows even with no `//`, or with a word stuck to their front.
const KNOWN_SCHEMES: [&str; 4] = ["https", "http", "mailto", "xmpp"];

/// The offset of the first URL in `text`.
pub(super) fn first_url(text: &str) -> Option<usize> {
    memchr::memchr2_iter(b':', b'.', text.as_bytes()).find_map(|at| {
        let (before, after) = (text.before(at), text.onward(at));
        match after.strip_prefix(':') {
            Some(after) => scheme_start(before, after),
            None => www_start(before, after.onward(1)),
        }
    })
}

fn scheme_start(before: &str, after: &str) -> Option<usize> {
    // A mailbox's name may start with nearly any mark.
    let is_mail = suffix_start(before, "mailto").is_some();
    let goes_on = after.starts_with(|c: char| {
        c.is_ascii_alphanumeric() || "/\\".contains(c) || (is_mail && c.is_ascii_graphic())
    });
    let known = KNOWN_SCHEMES.iter().find_map(|scheme| suffix_start(before, scheme));
    known.filter(|_| goes_on).or_else(|| {
        after.strip_prefix("//")?;
        let run = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "+-".contains(c));
        before.onward(run.len()).find(|c: char| c.is_ascii_alphabetic()).map(|at| run.len() + at)
    })
}

fn www_start(before: &str, after: &str) -> Option<usize> {
    let start = suffix_start(before, "www")?;
    let in_a_name = before.before(start).ends_with(|c: char| c.is_ascii_alphanumeric() || c == '@');
    (!in_a_name && after.starts_with(|c: char| !c.is_whitespace())).then_some(start)
}

fn suffix_start(text: &str, suffix: &str) -> Option<usize> {
    text.len().checked_sub(suffix.len()).filter(|&start| opens_with(text.onward(start), suffix))
}
