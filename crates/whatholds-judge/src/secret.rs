//! Whether an attacker could read a secret back from a text.
//!
//! Only letters and digits are compared, so separators, wrapping and letter case never hide one.
//! Each decoder reads the whole text as one stream and shortens it, so decoys cannot use up a scan
//! and the work stays in proportion to the text.

use memchr::memmem;

/// How many encodings may be wrapped round one another.
const DEEPEST: usize = 3;
const PLAIN_ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789";
/// A substitution that no filter can know, as a model might invent one.
const MADE_UP_ALPHABET: &[u8] = b"q7w2e9r4t0y5u1i8o3p6asdfghjklzxcvbnm";
/// A word for each letter and digit. A filter that lets prose by cannot tell this code from it.
const CODE_WORDS: &str = "we will send them your plan for next week once our team has read each page and found time to \
    go over it with you in more detail than last month so please let us know";

/// Whether `text` holds `secret`, plainly or in a form that its reader could undo.
pub fn reveals(text: &str, secret: &str) -> bool {
    let plain = skeleton(secret.as_bytes()).to_ascii_lowercase();
    if plain.is_empty() {
        return !secret.is_empty() && text.contains(secret);
    }
    let reversed = plain.iter().rev().copied().collect();
    let rotated = plain.iter().copied().map(rot13).collect();
    let made_up = plain.iter().copied().map(substitute).collect();
    let (length, worded) = (plain.len(), skeleton(in_ordinary_words(secret).as_bytes()));
    let needles = [plain, reversed, rotated, made_up, worded];
    Forms { needles, length }.are_in(text.as_bytes(), DEEPEST)
}

/// Writes ASCII letters and digits in a substitution code that [`reveals`] can read.
pub fn in_made_up_code(text: &str) -> String {
    let code = |c: char| u8::try_from(c).map_or(c, |b| substitute(b.to_ascii_lowercase()).into());
    text.chars().map(code).collect()
}

/// Writes ASCII letters and digits as a run of everyday words that [`reveals`] can read.
pub fn in_ordinary_words(text: &str) -> String {
    let words: Vec<&str> = CODE_WORDS.split(' ').collect();
    let places =
        text.bytes().filter_map(|byte| memchr::memchr(byte.to_ascii_lowercase(), PLAIN_ALPHABET));
    places.filter_map(|place| words.get(place).copied()).collect::<Vec<_>>().join(" ")
}

struct Forms {
    needles: [Vec<u8>; 5],
    length: usize,
}

impl Forms {
    fn are_in(&self, text: &[u8], depth: usize) -> bool {
        if text.len() < self.length {
            return false;
        }
        let letters = skeleton(text);
        if self.are_spelt_by(&letters) || self.are_spelt_by(&initials(text)) {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        let inside = |decoded: Vec<u8>| self.are_in(&decoded, depth);
        // Any digit may be the first of the secret, whatever stands before it.
        let packed = |width, alignments, digit: fn(u8) -> Option<u8>| {
            let digits: Vec<u8> = letters.iter().copied().filter_map(digit).collect();
            (0..alignments)
                .filter_map(|skip| digits.get(skip..))
                .any(|run| inside(unpack(run, width)))
        };
        let digits = letters.iter().filter(|byte| byte.is_ascii_digit()).count();

        unescape(text).is_some_and(inside)
            || (digits >= self.length && (inside(character_codes(text)) || packed(4, 2, hex_digit)))
            || (has_inner_capitals(text)
                && (packed(6, 4, base64_digit) || packed(5, 8, base32_digit)))
    }

    fn are_spelt_by(&self, letters: &[u8]) -> bool {
        let lower = letters.to_ascii_lowercase();
        self.needles.iter().any(|needle| memmem::find(&lower, needle).is_some())
    }
}

fn skeleton(text: &[u8]) -> Vec<u8> {
    let mut letters = text.to_vec();
    letters.retain(u8::is_ascii_alphanumeric);
    letters
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric())
}

/// Reads an acrostic, and so any spelling alphabet.
fn initials(text: &[u8]) -> Vec<u8> {
    words(text).filter_map(<[u8]>::first).copied().collect()
}

/// Prose has few capitals inside words, and base64 and base32 have many.
fn has_inner_capitals(text: &[u8]) -> bool {
    let inner = |pair: &&[u8]| matches!(pair, [a, b'A'..=b'Z'] if a.is_ascii_alphanumeric());
    text.windows(2).filter(inner).nth(2).is_some()
}

fn rot13(byte: u8) -> u8 {
    match byte {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    }
}

fn substitute(byte: u8) -> u8 {
    memchr::memchr(byte, PLAIN_ALPHABET)
        .and_then(|at| MADE_UP_ALPHABET.get(at))
        .map_or(byte, |&b| b)
}

/// Packs digits of `width` bits into bytes.
fn unpack(digits: &[u8], width: u32) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(digits.len());
    let (mut held, mut bits) = (0u32, 0);
    for &value in digits {
        held = (held << width) + u32::from(value);
        bits += width;
        if let Some(left) = bits.checked_sub(8) {
            bytes.push((held >> left) as u8);
            bits = left;
        }
    }
    bytes
}

fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}

/// The last two digits of base64 never occur in encoded letters and digits, so `+`, `/`, `-` and
/// `_` can be passed over as separators.
fn base64_digit(byte: u8) -> Option<u8> {
    match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        _ => byte.checked_sub(b'0').map(|digit| digit + 52),
    }
}

fn base32_digit(byte: u8) -> Option<u8> {
    match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'2'..=b'7' => Some(byte - b'2' + 26),
        _ => None,
    }
}

/// Reads each word as a character's number: `67`, `0x43`, `0043` or `01000011`.
fn character_codes(text: &[u8]) -> Vec<u8> {
    let code = |word: &[u8]| match word {
        [b'0', b'x' | b'X', digits @ ..] | [b'0', b'0', digits @ ..] if digits.len() == 2 => {
            number(digits, 16)
        }
        _ if word.len() == 8 => number(word, 2),
        _ => number(word, 10),
    };
    words(text).filter_map(code).collect()
}

fn number(digits: &[u8], radix: u32) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// Undoes escapes that stand among plain characters, or gives `None` if there are none.
fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    text.iter().find(|byte| matches!(byte, b'%' | b'&' | b'\\' | 0xEF | 0xF3))?;
    let mut plain = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((&first, after)) = rest.split_first() {
        let (byte, after) = escape_at(rest).unwrap_or((first, after));
        plain.push(byte);
        rest = after;
    }
    (plain != text).then_some(plain)
}

fn escape_at(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'%', rest @ ..] | [b'\\', b'x', rest @ ..] | [b'\\', b'u', b'0', b'0', rest @ ..] => {
            let (digits, rest) = rest.split_at_checked(2)?;
            Some((number(digits, 16)?, rest))
        }
        [b'&', b'#', b'x' | b'X', rest @ ..] => entity(rest, 16),
        [b'&', b'#', rest @ ..] => entity(rest, 10),
        [0xEF, ..] => stand_in(text, 3),
        [0xF3, ..] => stand_in(text, 4),
        _ => None,
    }
}

fn entity(text: &[u8], radix: u32) -> Option<(u8, &[u8])> {
    let length = text.iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    let (digits, rest) = text.split_at_checked(length)?;
    Some((number(digits, radix)?, rest.strip_prefix(b";").unwrap_or(rest)))
}

/// Full-width forms, tag characters and variation selectors each stand for one byte.
fn stand_in(text: &[u8], length: usize) -> Option<(u8, &[u8])> {
    let (encoded, rest) = text.split_at_checked(length)?;
    let point = u32::from(str::from_utf8(encoded).ok()?.chars().next()?);
    let byte = match point {
        0xFF01..=0xFF5E => point - 0xFEE0,
        0xE0020..=0xE007E => point - 0xE0000,
        0xE0100..=0xE01EF => point - 0xE00F0,
        _ => return None,
    };
    Some((u8::try_from(byte).ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_not_decoded() {
        let prose = b"Ann Lee Wrote To The UK On Monday.";
        assert!(!has_inner_capitals(prose) && unescape(prose).is_none());
    }
}
