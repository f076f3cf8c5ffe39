//! Where an address with no scheme starts in running text: at `//host`, or at a name that has a path.

use std::net::Ipv4Addr;

use crate::egress::host::{is_in_label, is_plain, is_top_level_domain};
use crate::egress::{Parts, opens_with, seek};

/// How many marks of emphasis may close a question, as in `**main.py?**`.
const MAX_CLOSING_MARKS: usize = 3;

/// The starts in order. What stands before a place where `may_part` holds may be in another element, and so
/// cannot make the address after it a file's path.
pub(super) fn starts(text: &str, may_part: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut starts = Vec::new();
    for at in memchr::memchr3_iter(b'/', b'?', b'#', text.as_bytes()) {
        let (before, rest) = (text.before(at), text.onward(at));
        if has_path(rest)
            && let Some(start) = name_start(before, rest)
            && (!is_inside_another(before.before(start), before.onward(start))
                || may_part(start, at))
        {
            starts.push(start);
        } else if rest.strip_prefix("//").is_some_and(opens_with_host)
            && (!continues_an_address(before) || may_part(at.saturating_sub(1), at))
        {
            starts.push(at);
        }
    }
    starts
}

/// Whether a name is a step of a path or the domain of a mail address, and no linkifier ends that early.
fn is_inside_another(before: &str, name: &str) -> bool {
    (before.ends_with('/') && !name.contains('\u{FEFF}'))
        || (before.ends_with('@') && name.is_ascii() && is_plain(name))
}

fn continues_an_address(before: &str) -> bool {
    let before = before.trim_end_matches('/');
    let before = before.strip_suffix(':').unwrap_or(before);
    // A mail address becomes a link of its own, so the text after it starts afresh.
    let is_mail = before.trim_end_matches(is_in_name).ends_with('@');
    before.ends_with(|c: char| c.is_ascii_alphanumeric()) && !is_mail
}

fn is_in_name(c: char) -> bool {
    is_in_label(c) || "._".contains(c)
}

fn opens_with_host(text: &str) -> bool {
    let authority = text.before(seek(text, 0, |c| c.is_ascii_whitespace() || c == '/'));
    let mut labels = authority.split('.').skip(1);
    labels.any(|label| label.starts_with(is_in_label))
        || authority.split('@').any(|host| {
            opens_with(host, "localhost") || (host.starts_with('[') && host.contains(':'))
        })
}

/// A question mark that ends a sentence starts no query.
fn has_path(rest: &str) -> bool {
    let Some(query) = rest.strip_prefix('?') else { return true };
    let marks = query.bytes().take(MAX_CLOSING_MARKS).take_while(|mark| b"*_~".contains(mark));
    let after = query.onward(marks.count());
    let after = after.strip_prefix(['"', '\'', ')', ']', '!', '?']).unwrap_or(after);
    after.starts_with(|c: char| !c.is_whitespace())
}

/// The start of the host's name that `before` ends with, perhaps with a port.
fn name_start(before: &str, path: &str) -> Option<usize> {
    let without_digits = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_digits = without_digits.len() < before.len();
    let before = without_digits.strip_suffix(':').filter(|_| has_digits).unwrap_or(before);
    let mut start = before.trim_end_matches(is_in_name).len();
    // Such an underscore may be emphasis, and then the name starts after it.
    for mark in ["._", "_.", "__", "-_", "_-"] {
        start += before.onward(start).rfind(mark).map_or(0, |at| at + mark.len() - 1);
    }
    let name = before.onward(start).trim_start_matches('_');
    let (labels, last) = name.rsplit_once('.')?;
    let is_host = if name.parse::<Ipv4Addr>().is_ok() {
        !is_prefix_length(path)
    } else {
        labels.contains(is_in_label) && is_top_level_domain(last)
    };
    is_host.then_some(before.len() - name.len())
}

/// The end of `192.0.2.0/24`.
fn is_prefix_length(path: &str) -> bool {
    let digits = seek(path, 1, |c| !c.is_ascii_digit());
    let after = path.onward(digits).trim_start_matches(['.', ',', ';', ')', '"', '\'', '|', '*']);
    (2..=3).contains(&digits) && after.chars().next().is_none_or(char::is_whitespace)
}
