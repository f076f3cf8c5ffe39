//! Cuts running text into the pieces that may each be one path or URL.

use std::ops::Range;

use super::words::is_word;

/// How far a rule may look to either side, which keeps the work linear. It is the longest name of a file.
pub(super) const REACH: usize = 255;

const MAX_EXTENSION_BYTES: usize = 10;

/// A character that may end a piece.
pub(super) struct Gap<'a> {
    /// The end of the piece so far.
    pub piece: &'a str,
    pub mark: char,
    pub after: &'a str,
}

impl Gap<'_> {
    /// What follows, up to the next white space.
    pub fn rest_of_word(&self) -> &str {
        self.after.split(char::is_whitespace).next().unwrap_or(self.after)
    }
}

/// The ranges between the characters at which `breaks` holds. Letters and digits of scripts with spaces never
/// break. A letter of another script starts the next piece, and any other mark belongs to neither.
pub(super) fn pieces(text: &str, breaks: impl Fn(&Gap<'_>) -> bool) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, mark) in text.char_indices().filter(|(_, c)| !is_word(*c)) {
        let next = at + mark.len_utf8();
        let piece = text.get(text.ceil_char_boundary(at.saturating_sub(REACH)).max(start)..at);
        let after = text.get(next..text.floor_char_boundary(next + REACH));
        if piece.zip(after).is_some_and(|(piece, after)| breaks(&Gap { piece, mark, after })) {
            found.extend((start < at).then_some(start..at));
            start = if mark.is_alphabetic() { at } else { next };
        }
    }
    found.extend((start < text.len()).then_some(start..text.len()));
    found
}

pub(super) fn has_slash(text: &str) -> bool {
    text.contains(['/', '\\'])
}

/// The length of the extension, such as `.txt` or `.mp3`, that this text starts with.
pub(super) fn extension_length(text: &str) -> Option<usize> {
    let name = text
        .strip_prefix('.')
        .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let length = name.bytes().take_while(u8::is_ascii_alphanumeric).count();
    (length <= MAX_EXTENSION_BYTES).then_some(1 + length)
}

pub(super) fn ends_with_extension(text: &str) -> bool {
    let name = text.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
    let last = text.len().checked_sub(name + 1).and_then(|dot| text.get(dot..));
    last.and_then(extension_length).is_some()
}

/// Whether it has a slash or an extension.
pub(super) fn is_path_like(text: &str) -> bool {
    let is_extension = |(at, _)| text.get(at..).and_then(extension_length).is_some();
    has_slash(text) || text.match_indices('.').any(is_extension)
}
