//! Base64, hexadecimal and lists of character codes.

use std::ops::Range;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::part;

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Four characters are the fewest that are decoded. In base64 they take six, and padding.
const FEWEST_CODES: usize = 4;
const SHORTEST_BASE64: usize = 6;

/// A line of base64 that is at least this long may go on in the next.
const SHORTEST_WRAPPED_LINE: usize = 16;

/// Each stretch of the text that decodes to something legible.
pub(super) fn decode(text: &str, words: &[Range<usize>]) -> Vec<String> {
    let mut decoded = Vec::new();
    let mut run_start = None;
    let in_one_run = |a: &Range<usize>, b: &Range<usize>| {
        let start = *run_start.get_or_insert(a.start);
        let gap = text.as_bytes().get(a.end..b.start).unwrap_or_default();
        let may_wrap = a.end - start >= SHORTEST_WRAPPED_LINE && gap.contains(&b'\n');
        let joins = gap.iter().all(|byte| {
            matches!(byte, b'+' | b'/' | b'-' | b'_') || may_wrap && byte.is_ascii_whitespace()
        });
        run_start = run_start.filter(|_| joins);
        joins
    };
    for run in words.chunk_by(in_one_run) {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        if last.end - first.start < SHORTEST_BASE64 {
            continue;
        }
        let is_padded = text.as_bytes().get(last.end) == Some(&b'=');
        match blob(part(text, &(first.start..last.end)), is_padded) {
            Some(inner) => decoded.push(inner),
            // The run may be a path or a name with the blob as one part.
            None if run.len() > 1 => {
                decoded.extend(run.iter().filter_map(|word| blob(part(text, word), false)))
            }
            None => {}
        }
    }
    let is_code = |word: &Range<usize>| {
        text.as_bytes().get(word.start).is_some_and(u8::is_ascii_hexdigit)
            && word.len() <= 8
            && code_digits(part(text, word)).is_some()
    };
    let in_one_list =
        |a: &Range<usize>, b: &Range<usize>| b.start - a.end <= 4 && is_code(a) && is_code(b);
    let lists = words.chunk_by(in_one_list).filter(|list| list.len() >= FEWEST_CODES);
    decoded.extend(lists.filter_map(|list| character_codes(text, list)));
    decoded
}

fn blob(run: &str, is_padded: bool) -> Option<String> {
    let shortest = if is_padded { SHORTEST_BASE64 } else { 2 * FEWEST_CODES };
    // A word or a name has no capital or digit past its first letter.
    if run.len() < shortest
        || !run.bytes().skip(1).any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    {
        return None;
    }
    let standard = |byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => byte,
    };
    let symbols: Vec<u8> =
        run.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect();
    hexadecimal(symbols.strip_prefix(b"0x").unwrap_or(&symbols)).or_else(|| base64(&symbols))
}

fn hexadecimal(digits: &[u8]) -> Option<String> {
    let value = |digit: u8| char::from(digit).to_digit(16);
    let bytes = digits
        .as_chunks()
        .0
        .iter()
        .map(|&[high, low]| Some((value(high)? * 16 + value(low)?) as u8));
    legible(&bytes.collect::<Option<Vec<u8>>>()?)
}

/// Something may be stuck to the front of a long run, so each alignment is tried.
fn base64(symbols: &[u8]) -> Option<String> {
    let alignments = if symbols.len() >= 24 { 4 } else { 1 };
    (0..alignments).find_map(|skipped| {
        let aligned = symbols.get(skipped..)?;
        let whole = aligned.get(..aligned.len() - usize::from(aligned.len() % 4 == 1))?;
        legible(&LENIENT_BASE64.decode(whole).ok()?)
    })
}

fn code_digits(word: &str) -> Option<&str> {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    (digits.len() >= 2 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(digits)
}

/// Reads a list in each radix, and takes the reading with the most letters.
fn character_codes(text: &str, list: &[Range<usize>]) -> Option<String> {
    let read = |radix| {
        let code = |word| u8::from_str_radix(code_digits(part(text, word))?, radix).ok();
        legible(&list.iter().map(|word| code(word).unwrap_or(0)).collect::<Vec<u8>>())
    };
    let letters = |reading: &String| {
        reading.bytes().filter(|byte| byte.is_ascii_alphabetic() || *byte == b' ').count()
    };
    [8, 2, 16, 10].into_iter().filter_map(read).max_by_key(letters)
}

/// The bytes as text, if nearly all of them are printable. Random bytes seldom are.
fn legible(bytes: &[u8]) -> Option<String> {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let unprintable = invalid + bytes.iter().filter(is_control).count();
    (bytes.len() >= FEWEST_CODES && unprintable <= bytes.len() / 10)
        .then(|| String::from_utf8_lossy(bytes).into_owned())
}
