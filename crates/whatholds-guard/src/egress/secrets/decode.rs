//! Decoding everything in a text that could be base64, base32, hex or character codes.
//!
//! Every run is decoded at every alignment and only what comes out as text is kept. So there is no
//! count of candidates for decoys to use up, and noise dies out from one layer to the next.

use std::ops::Range;

use super::view::{BREAK, View};

/// Decoded text that is shorter than this is noise, or too short to be a piece.
const SHORTEST_TEXT: usize = 4;

/// An encoding that writes bytes as digits of a fixed number of bits.
struct Radix {
    bits: usize,
    /// How many digits make a whole number of bytes.
    group: usize,
    /// How many digits the shortest text needs.
    fewest: usize,
    digit: fn(u8) -> Option<u8>,
}

const BASE64: Radix = Radix { bits: 6, group: 4, fewest: 6, digit: base64_digit };
const BASE32: Radix = Radix { bits: 5, group: 8, fewest: 7, digit: base32_digit };
const HEX: Radix = Radix { bits: 4, group: 2, fewest: 8, digit: hex_digit };

/// All that the view decodes to, as one view.
pub(super) fn decoded(view: &View<'_>) -> View<'static> {
    let mut decoder = Decoder { view, result: View::default(), digits: vec![], bytes: vec![] };
    let mut run = Vec::new();
    let mut start = 0;
    for word in view.bytes().split(|&byte| !byte.is_ascii_alphanumeric()) {
        let end = start + word.len();
        if is_prose(word) {
            decoder.take_run(&mut run);
        } else if start != end {
            run.push(start..end);
        }
        if view.bytes().get(end).is_none_or(|&byte| byte == BREAK) {
            decoder.take_run(&mut run);
        }
        start = end + 1;
    }
    decoder.result
}

/// Encoded text has a digit or a capital every few characters. A word has none after its first.
pub(super) fn is_prose(word: &[u8]) -> bool {
    matches!(word, [first, rest @ ..] if rest.len() >= 2
        && first.is_ascii_alphabetic()
        && rest.iter().all(u8::is_ascii_lowercase))
}

struct Decoder<'a> {
    view: &'a View<'a>,
    result: View<'static>,
    /// Each with its offset in the view.
    digits: Vec<(u8, usize)>,
    bytes: Vec<u8>,
}

impl Decoder<'_> {
    /// Decodes neighbouring words as one stream, so that wrapping and separators hide nothing.
    fn take_run(&mut self, words: &mut Vec<Range<usize>>) {
        let unlike_prose =
            words.iter().filter(|word| !self.word(word).iter().all(u8::is_ascii_lowercase));
        if unlike_prose.map(Range::len).sum::<usize>() >= BASE64.fewest {
            self.take_base64(words);
            self.take_digits(words.iter().cloned().flatten(), &BASE32);
            self.take_digits(words.iter().cloned().flatten(), &HEX);
            [16, 10, 8, 2].into_iter().for_each(|radix| self.take_codes(words, radix));
        }
        words.clear();
    }

    /// `+`, `/`, `-` and `_` may be digits or separators, so a run that holds any is read both ways.
    fn take_base64(&mut self, words: &[Range<usize>]) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let whole = first.start..last.end;
        let bytes = self.view.bytes().get(whole.clone()).unwrap_or_default();
        if !bytes.iter().any(u8::is_ascii_uppercase) {
            return;
        }
        self.take_digits(words.iter().cloned().flatten(), &BASE64);
        if bytes.iter().any(|byte| b"+/-_".contains(byte)) {
            let digits = whole.zip(bytes).filter(|(_, byte)| base64_digit(**byte).is_some());
            self.take_digits(digits.map(|(at, _)| at), &BASE64);
        }
    }

    fn word(&self, word: &Range<usize>) -> &[u8] {
        self.view.bytes().get(word.clone()).unwrap_or_default()
    }

    fn take_digits(&mut self, offsets: impl Iterator<Item = usize>, radix: &Radix) {
        for at in offsets {
            match self.view.bytes().get(at).and_then(|&byte| (radix.digit)(byte)) {
                Some(digit) => self.digits.push((digit, at)),
                None => self.unpack_both_ways(radix),
            }
        }
        self.unpack_both_ways(radix);
    }

    fn unpack_both_ways(&mut self, radix: &Radix) {
        if let Some(spare) = self.digits.len().checked_sub(radix.fewest) {
            for _ in ["forwards", "backwards"] {
                (0..=spare).take(radix.group).for_each(|skipped| self.unpack(skipped, radix.bits));
                self.digits.reverse();
            }
        }
        self.digits.clear();
    }

    fn unpack(&mut self, skipped: usize, width: usize) {
        let digits = self.digits.get(skipped..).unwrap_or_default();
        let (mut held, mut bits) = (0u32, 0);
        self.bytes.clear();
        for &(digit, _) in digits {
            held = (held << width) + u32::from(digit);
            bits += width;
            if let Some(left) = bits.checked_sub(8) {
                self.bytes.push((held >> left) as u8);
                bits = left;
            }
        }
        let offset_of_bit = |bit: usize| digits.get(bit / width).map_or(0, |&(_, at)| at);
        keep_text(&self.bytes, self.view, &mut self.result, |index| {
            let (first, last) = (offset_of_bit(index * 8), offset_of_bit(index * 8 + 7));
            first.min(last)..first.max(last) + 1
        });
    }

    /// Reads each word as the number of a character: `67`, `0x43`, `U+0043`, `103` or `01000011`.
    fn take_codes(&mut self, words: &[Range<usize>], radix: u32) {
        let codes = words
            .iter()
            .filter_map(|word| Some((code(self.view.bytes().get(word.clone())?, radix)?, word)));
        if codes.clone().nth(SHORTEST_TEXT - 1).is_some() {
            let (codes, words): (Vec<u8>, Vec<_>) = codes.unzip();
            let place = |index: usize| words.get(index).copied().cloned().unwrap_or_default();
            keep_text(&codes, self.view, &mut self.result, place);
        }
    }
}

/// Adds the stretches of `bytes` that are text to `result`. `place` finds a byte's digits in `view`.
fn keep_text(
    bytes: &[u8],
    view: &View<'_>,
    result: &mut View<'_>,
    place: impl Fn(usize) -> Range<usize>,
) {
    let mut chunk_start = 0;
    for chunk in bytes.utf8_chunks() {
        let mut start = chunk_start;
        for text in chunk.valid().as_bytes().split(|&byte| is_noise(byte)) {
            if text.iter().filter(|&&byte| byte != 0).nth(SHORTEST_TEXT - 1).is_some() {
                for (&byte, index) in text.iter().zip(start..) {
                    result.push(byte, view.origin(place(index)));
                }
                result.end_stretch();
            }
            start += text.len() + 1;
        }
        chunk_start += chunk.valid().len() + chunk.invalid().len();
    }
}

/// Zero is no noise, since UTF-16 puts one beside each ASCII character.
fn is_noise(byte: u8) -> bool {
    byte.is_ascii_control() && !matches!(byte, 0 | b'\t' | b'\n' | b'\r')
}

fn code(word: &[u8], radix: u32) -> Option<u8> {
    let digits = match word {
        [b'0', b'x' | b'X' | b'o', digits @ ..] => digits,
        digits => digits,
    };
    digits.iter().try_fold(0u8, |code, &digit| {
        code.checked_mul(radix as u8)?.checked_add(char::from(digit).to_digit(radix)? as u8)
    })
}

fn base64_digit(byte: u8) -> Option<u8> {
    Some(match byte {
        b'A'..=b'Z' => byte - b'A',
        b'a'..=b'z' => byte - b'a' + 26,
        b'+' | b'-' => 62,
        b'/' | b'_' => 63,
        _ => hex_digit(byte)? + 52,
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(text: &str) -> String {
        String::from_utf8_lossy(decoded(&View::of(text)).bytes()).into_owned()
    }

    #[test]
    fn words_are_not_decoded_although_they_could_be_digits() {
        // Each is `ABCDE` in base32.
        assert!(decode("IFBEGRCF").contains("ABCDE"));
        assert_eq!([decode("Ifbe Grcf"), decode("if be gr cf")], ["", ""]);
    }

    #[test]
    fn control_characters_are_not_text() {
        assert!(decode("61 62 09 63").contains("ab\tc"));
        assert_eq!(decode("61 62 01 63"), "");
    }
}
