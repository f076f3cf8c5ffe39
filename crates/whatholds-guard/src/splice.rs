//! Edits a text in one pass.

use std::ops::Range;

/// The text with each range replaced. Ranges come in order of their starts; one that overlaps an earlier
/// one extends it.
pub(crate) fn splice(
    text: &str,
    edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for (range, replacement) in edits {
        if range.start >= done {
            edited.push_str(text.get(done..range.start).unwrap_or_default());
            edited.push_str(replacement.as_ref());
        }
        done = done.max(range.end);
    }
    edited.push_str(text.get(done..).unwrap_or_default());
    edited
}
