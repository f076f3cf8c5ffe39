//! What can be the name of a host in running text.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use url::Host;

use super::escapes::decode_percents;
use super::{Parts, is_one_of, seek};

/// Top-level domains that IANA's list leaves out, since they are reserved.
const RESERVED: &[&str] = &["example", "invalid", "onion", "test"];

/// What a browser takes for the dot between two labels.
const DOTS: [char; 4] = ['.', '。', '．', '｡'];

pub(super) fn is_top_level_domain(label: &str) -> bool {
    let is_listed = |label: &str| tld::exist_case_insensitive(label) || is_one_of(label, RESERVED);
    if label.is_ascii() {
        is_listed(label)
    } else {
        matches!(Host::parse(label), Ok(Host::Domain(mapped)) if is_listed(&mapped))
    }
}

/// Whether linkifiers read on through this character of a label.
pub(super) fn is_in_label(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '-';
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    !(c.is_whitespace()
        || c.is_control()
        || c == '｜'
        || GeneralCategoryGroup::Punctuation.contains(category))
}

/// Chinese, Japanese and Korean put no space round a host.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{D7A3}')
}

/// Whether no linkifier or emphasis can end this host early, as they do `far.example..ok.example`.
pub(super) fn is_plain(authority: &str) -> bool {
    let host = authority.before(seek(authority, 0, |c| c == ':'));
    // To JavaScript a byte order mark is a space, and a browser drops it from a host.
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| is_in_label(c) && c != '\u{FEFF}');
    authority.starts_with('[')
        || host.strip_suffix('.').unwrap_or(host).split(['.', '_']).all(is_word)
}

/// Whether `host` with `tail` after it may name another host that someone can own.
pub(super) fn is_moved_by(host: &str, tail: &str) -> bool {
    let authority = tail.before(seek(tail, 0, |c| "/?#".contains(c)));
    // No host can hold one of these, so only a user name can reach past it.
    let added = authority.before(seek(authority, 0, |c| "[]^|>\\".contains(c)));
    let last_label = host.rsplit('.').next().unwrap_or(host);
    let has_new_domain = |added: &str| {
        format!("{last_label}{added}").split(DOTS).enumerate().any(|(index, label)| {
            let label = label.before(seek(label, 0, |c| !is_in_label(c)));
            (index > 0 || label.len() > last_label.len()) && is_top_level_domain(label)
        })
    };
    authority.contains('@') || has_new_domain(added) || has_new_domain(&decode_percents(added))
}
