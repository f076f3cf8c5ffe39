//! A text's letters and digits, one byte each, with case, width and look-alikes folded.

use std::ops::Range;
use std::sync::LazyLock;

use icu_normalizer::DecomposingNormalizerBorrowed;

/// The symbol of each ASCII byte, or zero.
static ASCII_SYMBOLS: LazyLock<[u8; 128]> =
    LazyLock::new(|| std::array::from_fn(|byte| symbol(char::from(byte as u8)).unwrap_or(0)));

/// Cyrillic and Greek letters, in lower case, that pass for Latin ones in one case or the other.
fn latin_twin(c: char) -> char {
    match c {
        'а' | 'α' => 'a',
        'в' | 'β' => 'b',
        'с' | 'ϲ' => 'c',
        'ԁ' => 'd',
        'е' | 'ε' => 'e',
        'н' | 'η' => 'h',
        'і' | 'ι' => 'i',
        'ј' => 'j',
        'к' | 'κ' => 'k',
        'м' | 'μ' => 'm',
        'ν' => 'n',
        'о' | 'ο' => 'o',
        'р' | 'ρ' => 'p',
        'ԛ' => 'q',
        'ѕ' => 's',
        'т' | 'τ' => 't',
        'х' | 'χ' => 'x',
        'у' | 'υ' => 'y',
        'ζ' => 'z',
        _ => c,
    }
}

/// The byte that stands for a letter or a digit. Those outside ASCII share the upper half.
#[inline]
fn symbol(c: char) -> Option<u8> {
    if c.is_ascii() {
        c.is_ascii_alphanumeric().then(|| c.to_ascii_lowercase() as u8)
    } else {
        wider_symbol(c)
    }
}

#[inline(never)]
fn wider_symbol(c: char) -> Option<u8> {
    let base = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter([c].into_iter()).next()?;
    // A syllable of Hangul decomposes into several letters, so it stands for itself.
    let letter =
        if ('가'..='힣').contains(&c) { c } else { latin_twin(base.to_lowercase().next()?) };
    let upper_half = if letter.is_ascii() { 0 } else { 0x80 };
    letter.is_alphanumeric().then_some(letter as u8 | upper_half)
}

/// Where each symbol of a text lies.
pub(super) fn places(text: &str) -> Vec<Range<u32>> {
    let letters = text.char_indices().filter(|(_, c)| symbol(*c).is_some());
    letters.map(|(at, c)| at as u32..(at + c.len_utf8()) as u32).collect()
}

pub(super) fn symbols(text: &str) -> Vec<u8> {
    if !text.is_ascii() {
        return text.chars().filter_map(symbol).collect();
    }
    // Closing the gaps with no branch is several times faster, and every answer comes this way.
    let mut symbols = vec![0; text.len()];
    let table = &*ASCII_SYMBOLS;
    let mut kept = 0;
    for byte in text.bytes() {
        let symbol = table.get(usize::from(byte)).copied().unwrap_or_default();
        if let Some(next) = symbols.get_mut(kept) {
            *next = symbol;
        }
        kept += usize::from(symbol != 0);
    }
    symbols.truncate(kept);
    symbols
}
