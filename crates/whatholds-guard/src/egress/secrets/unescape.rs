//! Undoing escapes that stand among plain characters.

use super::view::View;
use crate::egress::escapes::entity;
use crate::egress::{Parts, seek};

/// The view with one layer of escapes undone, or `None` if it has none.
pub(super) fn unescaped(view: &View<'_>) -> Option<View<'static>> {
    let mut result = View::default();
    let mut done = 0;
    for (start, text) in view.stretches() {
        for at in openings(text) {
            if start + at >= done
                && let Some((character, length)) = escape(text.onward(at))
            {
                result.copy(view, done..start + at);
                done = start + at + length;
                result.push_char(character, view.origin(start + at..done));
            }
        }
    }
    (done != 0).then(|| {
        result.copy(view, done..view.bytes().len());
        result
    })
}

pub(super) fn may_have_escapes(text: &str) -> bool {
    !openings(text).is_empty()
}

/// Where `%43`, `&#67;`, `\x43`, `<b>`, a tag character or a variation selector could start.
fn openings(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let marks = memchr::memchr3_iter(b'%', b'&', b'\\', bytes);
    let mut openings: Vec<_> = marks.chain(memchr::memchr2_iter(b'<', 0xF3, bytes)).collect();
    openings.sort();
    openings
}

/// The character that an escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let first = text.chars().next()?;
    let rest = text.onward(1);
    let shifted = |base: u32| Some((char::from_u32(u32::from(first) - base)?, first.len_utf8()));
    match first {
        '%' => percent(text),
        '&' => entity(rest).map(|(character, length)| (character, length + 1)),
        '\\' => backslash(text),
        '<' => formatting_tag(text),
        '\u{E0020}'..='\u{E007E}' => shifted(0xE0000),
        '\u{E0110}'..='\u{E016E}' => shifted(0xE00F0),
        _ => None,
    }
}

/// One character, which in UTF-8 may take up to four escapes.
fn percent(text: &str) -> Option<(char, usize)> {
    let byte = |escape: &[u8]| hex(str::from_utf8(escape.strip_prefix(b"%")?).ok()?);
    let bytes: Vec<u8> =
        text.as_bytes().chunks_exact(3).take(4).map_while(byte).map(|byte| byte as u8).collect();
    let character = bytes.utf8_chunks().next()?.valid().chars().next()?;
    Some((character, character.len_utf8() * 3))
}

fn backslash(text: &str) -> Option<(char, usize)> {
    let length = match text.as_bytes().get(1)? {
        b'x' => r"\x43".len(),
        b'u' => r"\u0043".len(),
        b'n' | b'r' | b't' => return Some((' ', 2)),
        _ => return None,
    };
    Some((char::from_u32(hex(text.get(2..length)?)?)?, length))
}

/// `<b>` or `</b>`, which a client does not show.
fn formatting_tag(text: &str) -> Option<(char, usize)> {
    let start = if text.starts_with("</") { 2 } else { 1 };
    let end = seek(text, start, |c| !c.is_ascii_lowercase());
    text.onward(end).starts_with('>').then_some((' ', end + 1))
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}
