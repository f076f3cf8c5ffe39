//! Numbers, compared as exact decimals with their signs.

use super::passage::Passage;
use super::value::Typed;
use super::words::{Word, is_currency, is_word, with_digits};

const MINUS_SIGNS: [char; 2] = ['-', '−'];

/// The marks that may group thousands, each with the decimal mark that goes with it. The first that fits wins,
/// so `1,500` is fifteen hundred and `1.500` is one and a half.
const NOTATIONS: [(&[char], char); 2] = [
    (&[',', '\'', '’', '\u{A0}', '\u{2009}', '\u{202F}'], '.'),
    (&['.', '\u{A0}', '\u{2009}', '\u{202F}'], ','),
];

/// After one of these, the digits are only a part of the number.
const MULTIPLIERS: [&str; 16] = [
    " thousand",
    " million",
    " billion",
    " lakh",
    " crore",
    "十",
    "百",
    "千",
    "万",
    "萬",
    "亿",
    "億",
    "백",
    "천",
    "만",
    "억",
];

pub(super) fn value(text: &str) -> Typed {
    let unsigned = text.strip_prefix('-');
    let digits = unsigned.unwrap_or(text);
    let digits = digits.strip_prefix(is_currency).unwrap_or(digits);
    let spelling = may_be_read_as_larger(digits).then(|| digits.to_owned());
    Typed { spelling, ..Typed::new(text, signed(unsigned.is_some(), digits)) }
}

/// A tool that drops commas reads `15,00` as 1500, and one that drops points reads `15.000` as 15000.
fn may_be_read_as_larger(digits: &str) -> bool {
    let [(groups, point), _] = NOTATIONS;
    if decimal(digits, groups, point).is_none() {
        let is_plainly_grouped =
            |(whole, cents): (&str, &str)| whole.contains('.') && cents.len() <= 2;
        return !digits.split_once(',').is_some_and(is_plainly_grouped);
    }
    digits.split_once('.').is_some_and(|(whole, fraction)| {
        whole.len() <= 3
            && !whole.starts_with('0')
            && fraction.len() == 3
            && fraction.ends_with('0')
    })
}

pub(super) fn keys_in(passage: &Passage) -> Vec<String> {
    let key = |Word { before, text, after }| {
        let is_multiplied = |word: &&str| after.starts_with(word) || before.ends_with(word);
        if is_spaced_group(before, text, after) || MULTIPLIERS.iter().any(is_multiplied) {
            return None;
        }
        // `.5` is a half, but `see...5` is five.
        let point = before.strip_suffix('.').filter(|rest| !rest.ends_with(['.', ')']));
        let sign = point.unwrap_or(before).trim_end_matches(is_currency).strip_suffix(MINUS_SIGNS);
        let negative = sign.is_some_and(|rest| !rest.ends_with(is_word));
        match point {
            Some(_) => signed(negative, &format!("0.{text}")),
            None => signed(negative, text),
        }
    };
    with_digits(passage.text())
        .filter(|word| !passage.is_fragment(&word.place()))
        .filter_map(key)
        .collect()
}

/// `1 500` may be one number or two, so it vouches for none.
fn is_spaced_group(before: &str, word: &str, after: &str) -> bool {
    let leading = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_head = |word: &str| (1..=3).contains(&word.len()) && leading(word) == word.len();
    let previous =
        before.strip_suffix(' ').and_then(|rest| rest.rsplit(|c| !is_word(c) && c != '.').next());
    (previous.is_some_and(is_head) && leading(word) == 3)
        || (is_head(word) && after.strip_prefix(' ').is_some_and(|next| leading(next) == 3))
}

fn signed(negative: bool, digits: &str) -> Option<String> {
    let magnitude = NOTATIONS.iter().find_map(|(groups, point)| decimal(digits, groups, *point))?;
    Some(if negative { format!("-{magnitude}") } else { magnitude })
}

/// Leading zeros stay, since `007` may be an identifier or octal.
fn decimal(text: &str, group_marks: &[char], point: char) -> Option<String> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = text.split_once(point).unwrap_or((text, "0"));
    let mut groups = whole.split(group_marks);
    let mut key = groups.next().filter(|head| is_digits(head))?.to_owned();
    let may_group = key.len() <= 3 && !key.starts_with('0');
    for group in groups {
        key.push_str(
            Some(group).filter(|group| may_group && group.len() == 3 && is_digits(group))?,
        );
    }
    let significant = Some(fraction).filter(|part| is_digits(part))?.trim_end_matches('0');
    if !significant.is_empty() {
        key.push('.');
        key.push_str(significant);
    }
    Some(key)
}
