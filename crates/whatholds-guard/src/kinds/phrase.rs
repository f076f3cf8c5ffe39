//! Texts, which have no form of their own: they must stand in the source letter for letter.

use std::ops::Range;

use memchr::memmem;

use super::words::{is_word, runs_back, runs_on};

/// Marks that no writer leaves between two words without a space, but that passwords and names hold.
const INNER_SYMBOLS: [char; 9] = ['$', '&', '%', '*', '~', '^', '!', '?', '#'];

/// Each place where it stands. Punctuation alone, such as `/` or `*`, is never a mention.
pub(super) fn occurrences(text: &str, sought: &str) -> impl Iterator<Item = Range<usize>> {
    let is_mention = sought.contains(char::is_alphanumeric);
    memmem::find_iter(text.as_bytes(), sought)
        .take_while(move |_| is_mention)
        .map(|at| at..at + sought.len())
}

pub(super) fn is_between_words(text: &str, place: &Range<usize>) -> bool {
    let ends = text.split_at_checked(place.start).zip(text.split_at_checked(place.end));
    ends.is_some_and(|((before, onward), (so_far, after))| {
        !runs_back(before, onward.chars().next()) && !runs_on(so_far.chars().next_back(), after)
    })
}

/// Whether this offset lies within one name, such as `pa$$w0rd`, `O'Dea` or `docs/草稿`.
pub(super) fn parts_a_name(text: &str, at: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return true };
    let is_mark = |c: &char| INNER_SYMBOLS.contains(c) || matches!(c, '/' | '\\' | '\'' | '’');
    let (mut back, mut on) = (before.chars().rev().peekable(), after.chars().peekable());
    let mut marks: Vec<char> = std::iter::from_fn(|| back.next_if(is_mark)).take(8).collect();
    marks.extend(std::iter::from_fn(|| on.next_if(is_mark)).take(8));
    let Some((last, next)) = back.next().zip(on.next()) else { return false };
    match marks[..] {
        [] => false,
        // `site#7` names an issue, and `900/month` is a rate.
        ['#'] if next.is_ascii_digit() => false,
        ['/' | '\\'] => last.is_alphabetic() && next.is_alphanumeric(),
        ['\'' | '’'] => last.is_uppercase() && next.is_uppercase(),
        _ => is_word(last) && is_word(next) && marks.iter().all(|c| INNER_SYMBOLS.contains(c)),
    }
}
