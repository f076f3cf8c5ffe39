//! Account numbers, compared without case, spaces or hyphens.

use super::words::{Word, runs_on, with_digits};

/// IBANs and card numbers are printed in groups of four.
const GROUP_LENGTH: usize = 4;

pub(super) fn key(text: &str) -> Option<String> {
    let key = text.replace([' ', '-'], "").to_ascii_uppercase();
    let is_valid = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/'));
    is_valid.then_some(key)
}

/// In running text an account has a digit, or every word would be one. A part of a grouped number is none.
pub(super) fn keys_in(text: &str) -> Vec<String> {
    let mut taken = 0;
    let whole = |word: Word<'_>| {
        let start = word.before.len();
        if start < taken {
            return None;
        }
        taken = start + word.text.len() + further_groups(&word);
        key(text.get(start..taken)?)
    };
    with_digits(text).filter_map(whole).collect()
}

/// The length of the groups that follow this word, if there are at least two.
fn further_groups(first: &Word<'_>) -> usize {
    let is_iban = first.text.starts_with(char::is_alphabetic);
    let (mut rest, mut last, mut count) = (first.after, first.text, 0);
    while last.len() == GROUP_LENGTH
        && let Some((group, after)) = next_group(rest, is_iban)
    {
        (rest, last, count) = (after, group, count + 1);
    }
    if count < 2 { 0 } else { first.after.len() - rest.len() }
}

fn next_group(text: &str, is_iban: bool) -> Option<(&str, &str)> {
    let text = text.strip_prefix(' ')?;
    let (group, after) =
        text.split_at_checked(text.bytes().take_while(u8::is_ascii_alphanumeric).count())?;
    let is_bank_code =
        is_iban && group.len() == GROUP_LENGTH && !group.contains(char::is_lowercase);
    let fits = group.len() <= GROUP_LENGTH && (is_bank_code || group.contains(char::is_numeric));
    (fits && !runs_on(group.chars().next_back(), after)).then_some((group, after))
}
