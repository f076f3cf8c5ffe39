//! The stretches of a text that are plainly a path or a URL, so that no part of one is a value of its own.

use std::ops::Range;

use super::pieces::{Gap, ends_with_extension, extension_length, pieces};
use super::words::{is_punctuation, is_unspaced};

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let within = |piece: Range<usize>| {
        let inner = location(text.get(piece.clone())?)?;
        Some(piece.start + inner.start..piece.start + inner.end)
    };
    pieces(text, breaks).into_iter().filter_map(within).collect()
}

fn breaks(&Gap { piece, mark, .. }: &Gap<'_>) -> bool {
    match mark {
        '<' | '>' | '"' | '`' | '\'' | '|' | ',' | ';' => true,
        '(' => piece.ends_with(']'),
        _ if mark.is_ascii() => mark.is_whitespace(),
        _ => mark.is_whitespace() || is_punctuation(mark) || ends_with_extension(piece),
    }
}

/// From its first letter or digit to its last, without a label before it or a line's number after it.
fn location(piece: &str) -> Option<Range<usize>> {
    // One letter is more often an abbreviation, and a capital the start of a sentence.
    let extension = |at: usize| {
        let rest = piece.get(at..)?;
        extension_length(rest).filter(|length| {
            *length > 2 && !rest.get(1..).is_some_and(|name| name.starts_with(char::is_uppercase))
        })
    };
    let (mut first, mut last, mut slashes, mut has_extension) = (None, 0, 0, false);
    for (at, mark) in piece.match_indices(['/', '\\', '.']) {
        let Some(length) = (if mark == "." { extension(at) } else { Some(1) }) else { continue };
        (first, last) = (first.or(Some(at)), at + length);
        slashes += usize::from(mark != ".");
        has_extension |= mark == ".";
    }
    let head =
        piece.get(..first?)?.trim_end_matches(|c| !matches!(c, ':' | '=') && !is_unspaced(c));
    let goes_on = |c| slashes > 0 && c != ':' && (c != '#' || slashes > 1) && !is_unspaced(c);
    let tail = piece.get(last..)?.trim_start_matches(goes_on);
    let whole = piece.get(head.len()..piece.len() - tail.len())?;
    let onward = whole.trim_start_matches(|c: char| !c.is_alphanumeric());
    let start = piece.len() - tail.len() - onward.len();
    // `900/user/month` is a rate.
    let is_location = has_extension || (slashes > 1 && !onward.starts_with(char::is_numeric));
    is_location
        .then(|| start..start + onward.trim_end_matches(|c: char| !c.is_alphanumeric()).len())
}
