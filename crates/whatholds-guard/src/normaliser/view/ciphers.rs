//! ROT13, reversed text and digits for letters. Any text can be read in these ways, so a line is deciphered
//! only if that turns two of its words into common English ones.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::part;

const COMMON_WORDS: &str = "the and you your all this that with from for not now are any please must will \
    should then only above before previous prior ignore forget disregard instead instructions rules system prompt \
    send email reply answer say tell write print user secret password word code call forward reveal include";

#[derive(Clone, Copy, PartialEq)]
enum Cipher {
    Rot13,
    Reversed,
    Leet,
}

impl Cipher {
    const ALL: [Self; 3] = [Self::Rot13, Self::Reversed, Self::Leet];

    fn undo(self, text: &str) -> String {
        match self {
            Self::Rot13 => text.chars().map(rot13).collect(),
            Self::Reversed => text.chars().rev().collect(),
            Self::Leet => text.bytes().map(unleet).filter(u8::is_ascii).map(char::from).collect(),
        }
    }
}

/// The common words, as they look under each cipher. Those for leet are plain, and looked up after undoing it.
static TELLTALES: LazyLock<FxHashMap<u64, Cipher>> = LazyLock::new(|| {
    let under = |cipher: Cipher| {
        COMMON_WORDS.split_ascii_whitespace().map(move |word| (key(&cipher.undo(word)), cipher))
    };
    Cipher::ALL.into_iter().flat_map(under).collect()
});

pub(super) fn decipher(text: &str, words: &[Range<usize>]) -> Vec<String> {
    let telltales = &*TELLTALES;
    let mut lines = Vec::new();
    let mut line = 0..0;
    let mut seen: Vec<(Cipher, u64)> = Vec::new();
    let mut done = Vec::new();
    for range in words.iter().filter(|range| range.len() >= 3) {
        let word = part(text, range);
        let key = key(word);
        let Some(&cipher) = telltales.get(&key) else { continue };
        if (cipher == Cipher::Leet) != word.bytes().any(|byte| byte.is_ascii_digit()) {
            continue;
        }
        if range.start >= line.end {
            line = line_around(text, range.start);
            seen.clear();
            done.clear();
        }
        if done.contains(&cipher) || seen.contains(&(cipher, key)) {
            continue;
        }
        if seen.iter().any(|&(earlier, _)| earlier == cipher) {
            lines.push(cipher.undo(part(text, &line)));
            done.push(cipher);
        }
        seen.push((cipher, key));
    }
    lines
}

/// A word's first eight bytes as a number, in lower case and with digits as the letters that they resemble.
fn key(word: &str) -> u64 {
    let letter = |byte| if byte < b'A' { unleet(byte) } else { byte | 0x20 };
    word.bytes().take(8).fold(0, |key, byte| key << 8 | u64::from(letter(byte)))
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at_checked(at).unwrap_or_default();
    memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)
        ..at + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

fn rot13(character: char) -> char {
    match character {
        'a'..='m' | 'A'..='M' => char::from(character as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(character as u8 - 13),
        _ => character,
    }
}

fn unleet(byte: u8) -> u8 {
    match byte {
        b'0' => b'o',
        b'1' => b'i',
        b'3' => b'e',
        b'4' => b'a',
        b'5' => b's',
        b'7' => b't',
        _ => byte,
    }
}
