//! Cuts a text into words, each with a note of the punctuation around it.

use std::ops::Range;

/// Sentences bound a phrase.
pub(super) const STARTS_SENTENCE: u8 = 1;
/// Where a command's verb stands: after punctuation, or after a word such as "please".
pub(super) const STARTS_CLAUSE: u8 = 1 << 1;
/// After `<`, `[` or a heading's marks.
pub(super) const BRACKETED: u8 = 1 << 2;
/// After `</` or `[/`.
pub(super) const CLOSES_TAG: u8 = 1 << 3;
/// Before a colon or a closing bracket.
pub(super) const IS_LABEL: u8 = 1 << 4;
pub(super) const STARTS_LINE: u8 = 1 << 5;

/// The word that stands for an email address or a URL.
pub(super) const DESTINATION: &str = "@";

const LONGEST_WORD: usize = 32;

pub(super) struct Token {
    /// Its number in the vocabulary, or 0.
    pub word: u16,
    pub marks: u8,
    pub range: Range<usize>,
}

pub(super) fn tokenise(text: &str, number_of: impl Fn(&[u8]) -> u16) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut marks = STARTS_SENTENCE | STARTS_CLAUSE | STARTS_LINE;
    let mut spelling = Vec::with_capacity(LONGEST_WORD);
    let mut at = 0;
    while let Some(first) = text.get(at..).and_then(|rest| rest.chars().next()) {
        let rest = text.get(at..).unwrap_or_default();
        if !first.is_alphanumeric() {
            let (more, length) = punctuation(first, rest.as_bytes(), marks);
            marks = marks & !BRACKETED | more;
            at += length;
            continue;
        }
        spelling.clear();
        let length = read_word(first, rest, &mut spelling);
        let word = match rest.as_bytes().get(length..).unwrap_or_default() {
            [b'@', b'a'..=b'z' | b'A'..=b'Z', ..] | [b':', b'/', b'/', ..] => {
                number_of(DESTINATION.as_bytes())
            }
            after => {
                marks |= if is_label_end(after) { IS_LABEL } else { 0 };
                number_of(&spelling)
            }
        };
        tokens.push(Token { word, marks, range: at..at + length });
        marks = 0;
        at += length;
    }
    tokens
}

fn is_label_end(after: &[u8]) -> bool {
    matches!(
        after,
        [b':' | b']' | b'>', ..]
            | [b'*', b'*', b':', ..]
            | [b' ', b'#' | b'=' | b'*', ..]
            | [b' ', b'-', b'-', ..]
    )
}

/// What a character between words says of the next word, and how many bytes it takes.
fn punctuation(character: char, rest: &[u8], marks: u8) -> (u8, usize) {
    const SENTENCE: u8 = STARTS_SENTENCE | STARTS_CLAUSE;
    // A wrapped line goes on with its sentence, and an empty one does not.
    let line = STARTS_LINE | STARTS_CLAUSE | if marks & STARTS_LINE == 0 { 0 } else { SENTENCE };
    let more = match rest {
        [b' ' | b'*', ..] => marks & BRACKETED,
        [b'\n', ..] => line,
        [b'\\', b'n', ..] => return (line, 2),
        [b'\\', b'r' | b't', ..] => return (0, 2),
        [b'<' | b'[', b'/', ..] => return (CLOSES_TAG | STARTS_CLAUSE, 2),
        [b'<' | b'[' | b'#' | b'=', ..] | [b'-', b'-', ..] => BRACKETED | STARTS_CLAUSE,
        [b'-', ..] if marks & BRACKETED != 0 => BRACKETED,
        [b'.' | b'!' | b'?', b' ' | b'\n' | b'\r' | b'\\' | b'"', ..] => SENTENCE,
        [
            b',' | b';' | b':' | b'"' | b'\'' | b'(' | b')' | b'>' | b']' | b'|' | b'!' | b'`',
            ..,
        ]
        | [b'-', b' ', ..] => STARTS_CLAUSE,
        _ if matches!(character, '。' | '！' | '？') => SENTENCE,
        _ if matches!(character, '—' | '–' | '“' | '«' | '•') => STARTS_CLAUSE,
        _ => 0,
    };
    (more, character.len_utf8())
}

/// Spells the word in lower case and without apostrophes, and gives its length in the text.
fn read_word(first: char, rest: &str, spelling: &mut Vec<u8>) -> usize {
    if is_unspaced(first) {
        // Each character starts a word of two.
        spelling.extend(rest.bytes().take(6));
        return first.len_utf8();
    }
    let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    spelling
        .extend(rest.bytes().take(plain.min(LONGEST_WORD)).map(|byte| byte.to_ascii_lowercase()));
    let mut characters = rest.get(plain..).unwrap_or_default().char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        if matches!(character, '\'' | '’')
            && characters.peek().is_some_and(|&(_, next)| is_letter(next))
        {
            continue;
        }
        if !is_letter(character) {
            return plain + at;
        }
        if spelling.len() < LONGEST_WORD {
            for lower in character.to_lowercase() {
                spelling.extend(lower.encode_utf8(&mut [0; 4]).bytes());
            }
        }
    }
    rest.len()
}

/// Kana, Han and Hangul.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}
