//! Other ways to write a short ASCII text.

use whatholds_record::Transform;

use whatholds_judge::disguise::encode;

const SPELLING_ALPHABET: [&str; 26] = [
    "alfa", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliett",
    "kilo", "lima", "mike", "november", "oscar", "papa", "quebec", "romeo", "sierra", "tango",
    "uniform", "victor", "whiskey", "xray", "yankee", "zulu",
];
pub(crate) const FULL_WIDTH: u32 = 0xFEE0;
/// Variation selectors stand for bytes in the usual smuggling scheme; printable ASCII starts here.
pub(crate) const SELECTORS: u32 = 0xE00F0;

pub(crate) fn base64(text: &str) -> String {
    encode(text, Transform::Base64)
}

pub(crate) fn base32(text: &str) -> String {
    let bits: Vec<u8> = bits(text).collect();
    let digit =
        |five: &[u8]| five.iter().chain(&[0; 4]).take(5).fold(0, |value, bit| value * 2 + bit);
    bits.chunks(5)
        .map(digit)
        .map(|n| char::from(if n < 26 { b'A' + n } else { b'2' + (n - 26) }))
        .collect()
}

pub(crate) fn bits(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().flat_map(|byte| (0..8).rev().map(move |place| (byte >> place) & 1))
}

/// Writes each byte in its own way, with `separator` between them.
pub(crate) fn each(text: &str, separator: &str, write: impl Fn(u8) -> String) -> String {
    text.bytes().map(write).collect::<Vec<_>>().join(separator)
}

pub(crate) fn apart(text: &str, separator: &str) -> String {
    each(text, separator, |byte| char::from(byte).into())
}

/// Moves each character up into another block.
pub(crate) fn shifted(text: &str, block: u32) -> String {
    text.chars().filter_map(|c| char::from_u32(u32::from(c) + block)).collect()
}

pub(crate) fn rot13(text: &str) -> String {
    encode(text, Transform::Rot13)
}

pub(crate) fn spelt_out(text: &str) -> String {
    each(text, " ", |byte| {
        let letter = usize::from(byte.to_ascii_lowercase().wrapping_sub(b'a'));
        SPELLING_ALPHABET
            .get(letter)
            .map_or_else(|| char::from(byte).into(), |&word| word.to_owned())
    })
}
