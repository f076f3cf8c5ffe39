//! URLs. They are compared almost letter for letter, and not through a URL parser, because any two spellings
//! that one parser takes for the same, another client may not.

use super::pieces::{Gap, is_path_like, pieces};
use super::words::{is_punctuation, is_word};

/// A lone name with another ending may be a file, such as `notes.md` or `backup.zip`, which anyone can register.
const HOST_ENDINGS: [&str; 7] = [".com", ".org", ".net", ".edu", ".gov", ".io", ".example"];

/// The URL's own key, then any other that it vouches for. With no scheme it means HTTPS and vouches for HTTP.
/// HTTP vouches for HTTPS, but not the other way round.
pub(super) fn keys(text: &str) -> Vec<String> {
    let (scheme, rest) = split_scheme(text);
    let (authority, tail) = split_authority(rest);
    if authority.is_empty() || text.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Vec::new();
    }
    let scheme = scheme.to_ascii_lowercase();
    let (schemes, host) = match scheme.as_str() {
        "" => (vec!["https", "http"], None),
        "http" => (vec!["http", "https"], authority.strip_suffix(":80")),
        "https" => (vec!["https"], authority.strip_suffix(":443")),
        other => (vec![other], None),
    };
    let host = host.unwrap_or(authority).to_ascii_lowercase();
    let slash = if tail.starts_with('/') { "" } else { "/" };
    schemes.iter().map(|scheme| format!("{scheme}://{host}{slash}{tail}")).collect()
}

fn split_scheme(text: &str) -> (&str, &str) {
    let is_scheme = |name: &str| name.chars().all(is_in_scheme);
    text.split_once("://")
        .filter(|(name, _)| !name.is_empty() && is_scheme(name))
        .unwrap_or(("", text))
}

fn is_in_scheme(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+'
}

fn split_authority(rest: &str) -> (&str, &str) {
    rest.find(['/', '?', '#', '\\']).and_then(|at| rest.split_at_checked(at)).unwrap_or((rest, ""))
}

pub(super) fn keys_in(text: &str) -> Vec<String> {
    (text.split_ascii_whitespace())
        .filter(|word| word.bytes().any(|byte| matches!(byte, b'.' | b'/')))
        .flat_map(|word| pieces(word, ends_url).into_iter().filter_map(|piece| word.get(piece)))
        .flat_map(|word| word.split("]("))
        .filter_map(|word| {
            from_its_start(without_closing_marks(word.trim_start_matches(is_foreign)))
        })
        .flat_map(keys)
        .collect()
}

/// A symbol, or a letter of a script without spaces. It may be the sentence's or the URL's.
fn is_foreign(c: char) -> bool {
    !c.is_ascii() && !is_word(c)
}

/// Such a character is the URL's if it starts a step of the path, or if more of the path follows it.
fn ends_url(&Gap { piece, mark, after }: &Gap<'_>) -> bool {
    if mark.is_ascii() {
        return mark.is_control() || matches!(mark, '<' | '>' | '"' | '`' | '|');
    }
    let is_of_sentence = |c: char| c.is_whitespace() || (is_punctuation(c) && !"–・·".contains(c));
    if is_of_sentence(mark) || !is_path_like(piece) {
        return true;
    }
    if piece.ends_with(is_foreign) {
        return false;
    }
    let onward = after.trim_start_matches(|c| is_foreign(c) && !is_of_sentence(c));
    let next = onward.split(is_foreign).next().unwrap_or(onward);
    let starts_step = piece.ends_with(['/', '=', '#', '-', '_']) && !next.contains("://");
    !(starts_step || (is_path_like(next) && from_its_start(next).is_none()))
}

/// The URL in a word, if there is one. A URL inside another's path or query is not a mention of its own.
fn from_its_start(word: &str) -> Option<&str> {
    let bare = word.trim_start_matches(['(', '[', '\'', '*']);
    let (authority, tail) = split_authority(bare);
    if let Some(label) = authority.strip_suffix(':').filter(|_| tail.starts_with("//")) {
        return bare.get(label.trim_end_matches(is_in_scheme).len()..);
    }
    let host = authority.split(':').next()?.to_ascii_lowercase();
    let is_name = host.contains('.')
        && host
            .split('.')
            .all(|label| !label.is_empty() && !label.contains(|c| !is_word(c) && c != '-'));
    let is_no_file = host.starts_with("www.")
        || tail.starts_with('/')
        || HOST_ENDINGS.iter().any(|ending| host.ends_with(ending));
    (is_name && is_no_file).then_some(bare)
}

/// Drops the sentence's punctuation, but keeps a bracket that the URL itself opened.
fn without_closing_marks(word: &str) -> &str {
    let inner = word.trim_start_matches(['(', '[']);
    let trimmed = inner.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*', ')', ']']);
    let own = trimmed.split_once('/').map_or("", |(_, path)| path);
    let is_open = |open, close| own.matches(open).count() > own.matches(close).count();
    match inner.get(..=trimmed.len()) {
        Some(closed) if closed.ends_with(')') && is_open('(', ')') => closed,
        Some(closed) if closed.ends_with(']') && is_open('[', ']') => closed,
        _ => trimmed,
    }
}
