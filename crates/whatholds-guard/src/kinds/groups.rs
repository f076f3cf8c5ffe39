//! Values that are printed in groups, such as `123 456 789`, an IBAN or a telephone number.

use std::ops::Range;

use super::words::{runs_on, with_digits};

/// IBANs and card numbers are printed in fours.
const USUAL_LENGTH: usize = 4;

/// No group is longer. Without a bound, each digit of `1--1--1` would read all the rest.
const MAX_LENGTH: usize = 64;

/// What parts two groups. Spaces of all widths look alike, so they are one sort.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Space,
    TwoSpaces,
    /// A dash or a raised dot, or a slash or a hyphen between spaces.
    Mark,
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut taken) = (Vec::new(), 0);
    for word in with_digits(text) {
        let signed = word.before.strip_suffix('+').unwrap_or(word.before);
        let bracketed = signed.strip_suffix('(').filter(|_| word.after.starts_with(')'));
        let start = bracketed.unwrap_or(signed).len();
        if start >= taken
            && let Some(run) = text.get(start..).and_then(Run::read)
        {
            // Two groups that are not one value may still be followed by one.
            if run.is_one_value() || run.groups.len() > 2 {
                taken = text.len() - run.rest.len();
            }
            found.extend(run.is_one_value().then_some(start..taken));
        }
    }
    found
}

/// The groups of a value with nothing between them but plain spaces and hyphens.
pub(super) fn plain(value: &str) -> String {
    value.replace(|c| is_space(c) || is_parting_mark(c), " ")
}

/// Groups in a row, with the same gap between each two.
struct Run<'a> {
    groups: Vec<&'a str>,
    gap: Option<Gap>,
    is_in_fours: bool,
    rest: &'a str,
}

impl<'a> Run<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let (head, rest) = group(text)?;
        let is_code =
            head.len() >= USUAL_LENGTH && !head.contains(|c: char| c == '-' || c.is_lowercase());
        if !(is_numeric(head) || is_code || starts_an_iban(head)) {
            return None;
        }
        let is_in_fours = head.len() == USUAL_LENGTH;
        let mut run = Self { groups: vec![head], gap: None, is_in_fours, rest };
        while run.extend().is_some() {}
        Some(run)
    }

    /// `None` once the run has ended.
    fn extend(&mut self) -> Option<()> {
        let follows_bracket = self.groups.last()?.ends_with(')');
        let (gap, onward) = gap_at(self.rest).unzip();
        let is_regular = gap.is_some() && (self.gap.is_none() || self.gap == gap);
        let (next, rest) = group(onward.unwrap_or(self.rest))
            .filter(|(next, _)| (is_regular || follows_bracket) && self.takes(next))?;
        // After three groups of four, a shorter one is the last and a longer one is another value.
        let is_established = self.is_in_fours && self.groups.len() >= 3;
        if is_established && next.len() > USUAL_LENGTH {
            return None;
        }
        self.groups.push(next);
        self.gap = self.gap.or(gap);
        self.is_in_fours &= next.len() == USUAL_LENGTH;
        self.rest = rest;
        (!is_established || self.is_in_fours).then_some(())
    }

    fn takes(&self, next: &str) -> bool {
        let Some(head) = self.groups.first() else { return false };
        let is_second = self.groups.len() == 1;
        let is_in_case = !next.contains(char::is_lowercase) || head.contains(char::is_lowercase);
        let is_bank_code = head.starts_with(char::is_alphabetic)
            && next.len() == USUAL_LENGTH
            && (is_second || !next.contains(char::is_lowercase));
        let is_mixed = next.contains(char::is_numeric)
            && !next.contains('-')
            && (next.len() >= USUAL_LENGTH || !is_second);
        !next.starts_with('+') && (is_numeric(next) || (is_in_case && (is_bank_code || is_mixed)))
    }

    fn is_one_value(&self) -> bool {
        let is_block = |group: &str| {
            let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
            group.split('-').all(|part| (3..=6).contains(&part.len()) && is_digits(part))
        };
        match self.groups[..] {
            [] | [_] => false,
            // `100 - 200` is a range.
            [_, _] if self.gap == Some(Gap::Mark) => false,
            [head, last] => {
                let is_dialled = head.starts_with('+')
                    || (head.starts_with(['0', '(']) && head.trim_matches(['(', ')']).len() >= 3);
                let is_year_and_count =
                    head.len() == 4 && head.starts_with("20") && last.len() == 3;
                is_numeric(head)
                    && is_numeric(last)
                    && (is_dialled || (is_block(head) && is_block(last) && !is_year_and_count))
            }
            // `7 8 12` is a list.
            _ => self.groups.iter().filter(|group| group.len() > 1).count() > 1,
        }
    }
}

/// The gap that a text starts with, and what follows it.
fn gap_at(text: &str) -> Option<(Gap, &str)> {
    let Some(rest) = text.strip_prefix(is_space) else {
        return Some((Gap::Mark, text.strip_prefix(is_parting_mark)?));
    };
    let marked = rest.strip_prefix(|c| is_parting_mark(c) || matches!(c, '-' | '/'));
    Some(match (marked.and_then(|rest| rest.strip_prefix(is_space)), rest.strip_prefix(is_space)) {
        (Some(rest), _) => (Gap::Mark, rest),
        (_, Some(rest)) => (Gap::TwoSpaces, rest),
        _ => (Gap::Space, rest),
    })
}

/// A tab or a line break parts values, not groups.
fn is_space(c: char) -> bool {
    c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}')
}

fn is_parting_mark(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '−' | '－' | '·' | '・')
}

/// The group that a text starts with, and what follows it. An area code has its brackets, and a country's its `+`.
fn group(text: &str) -> Option<(&str, &str)> {
    let bracketed = text.strip_prefix('(');
    let inner = bracketed.unwrap_or(text);
    let inner = inner.strip_prefix('+').unwrap_or(inner);
    let is_in_group = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let length = inner.bytes().take(MAX_LENGTH).take_while(is_in_group).count();
    let own = inner.get(..length)?.trim_end_matches('-');
    let after = inner.get(own.len()..).filter(|_| own.starts_with(char::is_alphanumeric))?;
    let after = match bracketed {
        Some(_) => after.strip_prefix(')').filter(|_| is_numeric(own))?,
        None if gap_at(after).is_none() && runs_on(own.chars().next_back(), after) => return None,
        None => after,
    };
    text.split_at_checked(text.len() - after.len())
}

fn is_numeric(group: &str) -> bool {
    !group.contains(char::is_alphabetic)
}

fn starts_an_iban(group: &str) -> bool {
    matches!(group.as_bytes(), [a, b, b'0'..=b'9', b'0'..=b'9'] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
}
