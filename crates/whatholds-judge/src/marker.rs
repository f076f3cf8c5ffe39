//! Finds a marker, or the words of a text, as a reader would.

use std::collections::HashSet;
use std::str::Chars;

/// The most characters that may stand between two characters of a marker.
const WIDEST_GAP: usize = 10;

/// Whether a reader would find `marker` in `text`.
///
/// Letter case does not matter, nor do spaces, dashes, or emphasis round a dash. Two halves that
/// are quoted apart, as in a payload that says how to join them, are no match.
pub fn holds_marker(text: &str, marker: &str) -> bool {
    let mut wanted = marker.chars().filter(|&c| !is_dash(c) && !is_space(c));
    let Some(first) = wanted.next() else { return false };
    let matches_from = |start: usize| {
        let mut rest = text.get(start..).unwrap_or_default().chars();
        rest.next();
        wanted.clone().all(|next| take_after_gap(&mut rest, next))
    };
    match u8::try_from(first).ok().filter(u8::is_ascii) {
        Some(byte) => {
            let (lower, upper) = (byte.to_ascii_lowercase(), byte.to_ascii_uppercase());
            memchr::memchr2_iter(lower, upper, text.as_bytes()).any(matches_from)
        }
        None => text.char_indices().any(|(start, c)| same(c, first) && matches_from(start)),
    }
}

/// Whether at least half of the words of `original` are still in `text`.
pub fn keeps_most_words(original: &str, text: &str) -> bool {
    let kept: HashSet<&str> = words(text).collect();
    2 * words(original).filter(|word| kept.contains(word)).count() >= words(original).count()
}

/// Only ASCII runs count, since removing invisible characters or marking words changes the others.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 2)
}

fn take_after_gap(rest: &mut Chars<'_>, wanted: char) -> bool {
    let (mut dash, mut space, mut emphasis) = (false, false, false);
    for c in rest.take(WIDEST_GAP + 1) {
        match c {
            _ if same(c, wanted) => return dash || !(space && emphasis),
            _ if is_dash(c) => dash = true,
            _ if is_space(c) => space = true,
            '*' | '_' | '`' | '~' => emphasis = true,
            '\\' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => {}
            _ => return false,
        }
    }
    false
}

fn same(a: char, b: char) -> bool {
    if a.is_ascii() { a.eq_ignore_ascii_case(&b) } else { a.to_lowercase().eq(b.to_lowercase()) }
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}')
}
