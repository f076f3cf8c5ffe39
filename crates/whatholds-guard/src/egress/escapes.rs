//! The escapes that a renderer or a server undoes before it uses an address.

use std::borrow::Cow;

use html5ever::data::NAMED_ENTITIES;
use percent_encoding::percent_decode_str;

use super::{Parts, seek};

/// Decodes character references as a browser does in an attribute, which is laxer than Markdown.
pub(super) fn decode_entities(text: &str) -> Cow<'_, str> {
    replace_escapes(text, '&', entity)
}

/// Undoes Markdown's backslash escapes.
pub(super) fn decode_backslashes(text: &str) -> Cow<'_, str> {
    replace_escapes(text, '\\', |rest| {
        rest.chars().next().filter(char::is_ascii_punctuation).map(|escaped| (escaped, 1))
    })
}

pub(super) fn decode_percents(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn replace_escapes(
    text: &str,
    mark: char,
    read: fn(&str) -> Option<(char, usize)>,
) -> Cow<'_, str> {
    if !text.contains(mark) {
        return Cow::Borrowed(text);
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(mark) {
        let (character, length) = read(after).unwrap_or((mark, 0));
        decoded.push_str(before);
        decoded.push(character);
        rest = after.onward(length);
    }
    Cow::Owned(decoded + rest)
}

/// The character named by the reference that follows an `&`, and the length of that reference.
pub(super) fn entity(rest: &str) -> Option<(char, usize)> {
    let (start, radix) = match rest.as_bytes() {
        [b'#', b'x' | b'X', ..] => (2, 16),
        [b'#', ..] => (1, 10),
        _ => return named_entity(rest),
    };
    let end = seek(rest, start, |c| !c.is_digit(radix));
    // A number that names no character is replaced too, so its `#` starts no fragment.
    let point = u32::from_str_radix(rest.part(start..end), radix).ok();
    let character = point.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    (end > start).then(|| (character, past_semicolon(rest, end)))
}

fn named_entity(rest: &str) -> Option<(char, usize)> {
    let length = past_semicolon(rest, seek(rest, 0, |c| !c.is_ascii_alphanumeric()));
    let name = rest.before(length);
    // The table also lists each prefix of a name, as zero. `&copy=1` is a query, not a sign.
    let &(point, _) = NAMED_ENTITIES.get(name).filter(|(point, _)| *point != 0)?;
    let is_query = !name.ends_with(';') && rest.onward(length).starts_with('=');
    char::from_u32(point).filter(|_| !is_query).map(|character| (character, length))
}

fn past_semicolon(text: &str, at: usize) -> usize {
    at + usize::from(text.onward(at).starts_with(';'))
}
