//! Paths and texts, which have no form of their own: they must stand in the text letter for letter.

use memchr::memmem;

use super::words::{is_word, runs_back, runs_on};

const SENTENCE_MARKS: [char; 6] = ['.', ',', ';', ':', '!', '?'];

pub(super) fn has_phrase(text: &str, phrase: &str) -> bool {
    let (first, last) = (phrase.chars().next(), phrase.chars().next_back());
    occurrences(text, phrase)
        .any(|(before, after)| !runs_back(before, first) && !runs_on(last, after))
}

pub(super) fn has_path(text: &str, path: &str) -> bool {
    occurrences(text, path).any(|(before, after)| {
        let before = before.strip_suffix("./").unwrap_or(before);
        let after = after.strip_prefix(SENTENCE_MARKS).unwrap_or(after);
        // A quotation mark on one side only means that the path is longer, and has a space in it.
        let is_quoted_whole = before.ends_with(['"', '`', '\'', '“', '‘'])
            == after.starts_with(['"', '`', '\'', '”', '’']);
        is_quoted_whole && !before.ends_with(is_in_path) && !after.starts_with(is_in_path)
    })
}

fn is_in_path(c: char) -> bool {
    is_word(c) || "/\\.-~*+%@$#&".contains(c)
}

/// The text on either side of each occurrence. Punctuation alone, such as `/` or `*`, is never a mention.
fn occurrences<'a>(text: &'a str, sought: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let is_mention = sought.contains(char::is_alphanumeric);
    memmem::find_iter(text.as_bytes(), sought)
        .take_while(move |_| is_mention)
        .filter_map(move |at| text.get(..at).zip(text.get(at + sought.len()..)))
}
