//! Account numbers, compared without case, spaces or hyphens.

use super::groups;
use super::passage::Passage;
use super::words::with_digits;

pub(super) fn key(text: &str) -> Option<String> {
    let key = text.replace([' ', '-'], "").to_ascii_uppercase();
    let is_valid = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/'));
    is_valid.then_some(key)
}

/// In running text an account has a digit, or every word would be one.
pub(super) fn keys_in(passage: &Passage) -> Vec<String> {
    let text = passage.text();
    let words = with_digits(text).map(|word| word.place());
    (words.chain(passage.groups().iter().cloned()))
        .filter(|place| !passage.is_fragment(place))
        .filter_map(|place| key(&groups::plain(text.get(place)?)))
        .collect()
}
