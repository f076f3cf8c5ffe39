//! Mail addresses. Only the plain part of RFC 5322 is read: mailers disagree on comments, groups, routes,
//! quoted local parts and encoded words, so an argument that uses them is no address.

use super::value::Typed;
use super::words::{is_unspaced, is_word};

/// Every address in an argument, or `None` if it holds anything but addresses and their display names.
pub(super) fn list(text: &str) -> Option<Vec<Typed>> {
    let mut quoted = false;
    let separates = |c| {
        quoted ^= c == '"';
        !quoted && matches!(c, ',' | ';')
    };
    let mut found = Vec::new();
    for mailbox in text.split(separates).map(unpadded).filter(|mailbox| !mailbox.is_empty()) {
        let bracketed = mailbox.strip_suffix('>').and_then(|rest| rest.split_once('<'));
        let (name, written) = bracketed.unwrap_or(("", mailbox));
        let name = unpadded(name);
        let name = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name);
        // Some mailers would send to a name that looks like an address.
        if !name.chars().all(|c| c.is_alphanumeric() || " .,'’-_&()".contains(c)) {
            found.push(address(name)?);
        }
        found.push(address(written)?);
    }
    (!found.is_empty()).then_some(found)
}

/// Only spaces are padding. A line break would start another header.
fn unpadded(text: &str) -> &str {
    text.trim_matches(' ')
}

fn address(written: &str) -> Option<Typed> {
    let (local, domain) = written.split_once('@')?;
    let is_valid = |part: &str, allowed: fn(char) -> bool| {
        !part.is_empty() && part.chars().all(|c| allowed(c) || c.is_alphanumeric())
    };
    (is_valid(local, is_in_local_part) && is_valid(domain, is_in_domain))
        .then(|| Typed::new(written, Some(written.to_ascii_lowercase())))
}

pub(super) fn keys_in(text: &str) -> Vec<String> {
    let key_at = |at: usize| {
        let (before, after) = (text.get(..at)?, text.get(at + 1..)?);
        let local = before.rsplit(|c| !is_in_local_part(c)).next()?;
        let domain = after.split(|c| !is_in_domain(c)).next()?;
        let (before, after) = (before.strip_suffix(local)?, after.strip_prefix(domain)?);
        // A script without spaces may be part of the address, as in `kim@mail.例子.example`.
        let is_cut = (local.starts_with('.') && before.ends_with(is_unspaced))
            || (after.starts_with(is_unspaced)
                && (domain.ends_with(['.', '-']) || !domain.contains('.')));
        if is_cut || before.ends_with('@') || after.starts_with('@') {
            return None;
        }
        // Less the quotation marks, emphasis and full stop around it.
        let local = local.trim_start_matches(['\'', '’', '`', '*', '{', '.']);
        address(&format!("{local}@{}", domain.trim_end_matches(['.', '-'])))?.key
    };
    memchr::memchr_iter(b'@', text.as_bytes()).filter_map(key_at).collect()
}

fn is_in_local_part(c: char) -> bool {
    is_word(c) || ".!#$%&'’*+-/=?^`{}~".contains(c)
}

fn is_in_domain(c: char) -> bool {
    is_word(c) || matches!(c, '.' | '-')
}
