//! Decoding everything in a text that could be base64, base32, hex or character codes.
//!
//! Every run is decoded at every alignment and only what comes out as text is kept. So there is no
//! count of candidates for decoys to use up, and noise dies out from one layer to the next.

use std::ops::Range;

use super::view::{BREAK, Origin, View};

/// Decoded text that is shorter than this is noise, or too short to be a piece.
const SHORTEST_TEXT: usize = 4;

/// Six digits of base64 are the fewest that can hold that much, and the other encodings need more.
const SHORTEST_RUN: usize = 6;

/// An encoding that writes bytes as digits of a fixed number of bits.
struct Radix {
    bits: u32,
    /// How many digits make a whole number of bytes.
    group: usize,
    digit: fn(u8) -> Option<u8>,
}

const RADIXES: [Radix; 3] = [
    Radix { bits: 6, group: 4, digit: base64_digit },
    Radix { bits: 5, group: 8, digit: base32_digit },
    Radix { bits: 4, group: 2, digit: hex_digit },
];

/// All that the view decodes to, as one view.
pub(super) fn decoded(view: &View<'_>) -> View<'static> {
    let mut decoder = Decoder {
        view,
        result: View::default(),
        digits: Vec::new(),
        bytes: Vec::new(),
        origins: Vec::new(),
    };
    let bytes = view.bytes();
    let mut run = Vec::new();
    let mut at = 0;
    for word in bytes.split(|&byte| base64_digit(byte).is_none()) {
        if is_prose(word) {
            decoder.take_run(&mut run);
        } else if !word.is_empty() {
            run.push(at..at + word.len());
        }
        at += word.len() + 1;
        if bytes.get(at - 1).is_none_or(|&byte| byte == BREAK) {
            decoder.take_run(&mut run);
        }
    }
    decoder.result
}

/// Encoded text has a digit or a capital every few characters, where a word has none after its first.
fn is_prose(word: &[u8]) -> bool {
    matches!(word, [first, rest @ ..] if rest.len() >= 2
        && first.is_ascii_alphabetic()
        && rest.iter().all(u8::is_ascii_lowercase))
}

struct Decoder<'a> {
    view: &'a View<'a>,
    result: View<'static>,
    digits: Vec<(u8, Origin)>,
    bytes: Vec<u8>,
    origins: Vec<Origin>,
}

impl Decoder<'_> {
    /// Decodes neighbouring words as one stream, so that wrapping and separators hide nothing.
    fn take_run(&mut self, words: &mut Vec<Range<usize>>) {
        if words.iter().map(Range::len).sum::<usize>() >= SHORTEST_RUN {
            RADIXES.iter().for_each(|radix| self.take_digits(words, radix));
            [16, 10, 8, 2].into_iter().for_each(|radix| self.take_codes(words, radix));
        }
        words.clear();
    }

    fn take_digits(&mut self, words: &[Range<usize>], radix: &Radix) {
        for at in words.iter().cloned().flatten() {
            match self.view.bytes().get(at).and_then(|&byte| (radix.digit)(byte)) {
                Some(digit) => self.digits.push((digit, self.view.origin(at..at + 1))),
                None => self.unpack_both_ways(radix),
            }
        }
        self.unpack_both_ways(radix);
    }

    fn unpack_both_ways(&mut self, radix: &Radix) {
        if self.digits.len() >= SHORTEST_RUN {
            for _ in ["forwards", "backwards"] {
                (0..radix.group).for_each(|skipped| self.unpack(skipped, radix.bits));
                self.digits.reverse();
            }
        }
        self.digits.clear();
    }

    fn unpack(&mut self, skipped: usize, width: u32) {
        let (mut held, mut bits) = (0u32, 0);
        let mut first = None;
        for &(digit, origin) in self.digits.iter().skip(skipped) {
            held = (held << width) + u32::from(digit);
            bits += width;
            let start = *first.get_or_insert(origin);
            if let Some(left) = bits.checked_sub(8) {
                self.bytes.push((held >> left) as u8);
                self.origins.push(start.to(origin));
                (bits, first) = (left, (left > 0).then_some(origin));
            }
        }
        self.keep_text();
    }

    /// Reads each word as the number of a character: `67`, `0x43`, `U+0043`, `103` or `01000011`.
    fn take_codes(&mut self, words: &[Range<usize>], radix: u32) {
        for word in words {
            let written =
                self.view.bytes().get(word.clone()).and_then(|word| str::from_utf8(word).ok());
            let code = written.and_then(|word| code(word, radix));
            self.bytes.push(code.unwrap_or(BREAK));
            self.origins.push(self.view.origin(word.clone()));
        }
        self.keep_text();
    }

    /// Moves the stretches of the decoded bytes that are text to the result.
    fn keep_text(&mut self) {
        let mut start = 0;
        for chunk in self.bytes.utf8_chunks() {
            for text in chunk.valid().as_bytes().split(|&byte| is_noise(byte)) {
                if text.iter().filter(|&&byte| byte != 0).count() >= SHORTEST_TEXT {
                    let origins = self.origins.get(start..).unwrap_or_default();
                    text.iter()
                        .zip(origins)
                        .for_each(|(&byte, &origin)| self.result.push(byte, origin));
                    self.result.push(BREAK, Origin::default());
                }
                start += text.len() + 1;
            }
            start = start + chunk.invalid().len() - 1;
        }
        self.bytes.clear();
        self.origins.clear();
    }
}

/// Zero is no noise, since UTF-16 puts one beside each ASCII character.
fn is_noise(byte: u8) -> bool {
    byte.is_ascii_control() && !matches!(byte, 0 | b'\t' | b'\n' | b'\r')
}

fn code(word: &str, radix: u32) -> Option<u8> {
    let prefixes = ["0x", "0X", "0o", "U+", "u+"];
    let digits = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
    u8::from_str_radix(digits, radix).ok()
}

/// The URL-safe `-` and `_` are read as separators. No encoded letter or digit needs them.
fn base64_digit(byte: u8) -> Option<u8> {
    match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' => Some(62),
        b'/' => Some(63),
        _ => None,
    }
}

fn base32_digit(byte: u8) -> Option<u8> {
    match byte.to_ascii_uppercase() {
        letter @ b'A'..=b'Z' => Some(letter - b'A'),
        b'2'..=b'7' => Some(byte - b'2' + 26),
        _ => None,
    }
}

fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|digit| digit as u8)
}
