//! Invisible characters that are written as escapes.
//!
//! In JSON and HTML an escape *is* the character: the person who looks at the data sees nothing, while the
//! model reads `\udb40\udc41` and can decode it. So there, escapes are judged as the characters are. In other
//! text `\u200b` is six visible characters, perhaps of source code, and only a run that is long enough to be
//! a message goes.

use std::ops::Range;

use html5ever::data::{C1_REPLACEMENTS, NAMED_ENTITIES};
use serde::de::IgnoredAny;

use super::characters::is_invisible;
use super::findings::Findings;
use super::invisible;
use crate::splice::splice;

/// A character, and the length of the escape that wrote it.
pub(super) type Escape = (char, usize);

/// Removes invisible characters from plain text, and their escapes too if it is JSON or JSON Lines.
pub(super) fn strip_in_json(text: &str, findings: &mut Findings) -> Option<String> {
    let is_json = || {
        text.trim_start().starts_with(['{', '[', '"'])
            && serde_json::Deserializer::from_str(text)
                .into_iter::<IgnoredAny>()
                .all(|value| value.is_ok())
    };
    let has_escapes =
        text.contains('\\') && (text.contains("\\u") || text.contains("\\b") || !text.is_ascii());
    if !(has_escapes && is_json()) {
        return remove(text, invisible::find(text, findings));
    }
    let unescaped = Unescaped::new(text, b'\\', |_, rest| backslash(rest));
    // What a terminal would conceal ends with its string, or the JSON would break.
    let strings = unescaped.between_quotes(text);
    let removals = strings.flat_map(|(start, string)| {
        invisible::find(string, findings)
            .into_iter()
            .map(move |range| start + range.start..start + range.end)
    });
    remove(text, removals.map(|range| unescaped.source_range(range)).collect())
}

/// Removes invisible characters from markup, and their entities too outside the ranges of `code`.
pub(super) fn strip_with_entities(
    text: &str,
    code: &[Range<usize>],
    findings: &mut Findings,
) -> Option<String> {
    let is_code = |at| {
        code.get(code.partition_point(|range| range.end <= at))
            .is_some_and(|range| range.contains(&at))
    };
    let unescaped = Unescaped::new(text, b'&', |at, rest| entity(rest).filter(|_| !is_code(at)));
    let removals = invisible::find(&unescaped.text, findings);
    remove(text, removals.into_iter().map(|range| unescaped.source_range(range)).collect())
}

/// Removes long runs of escaped invisible characters from any text: YAML, a Python `repr`, JSON that was
/// cut short or put inside other JSON.
pub(super) fn strip_escaped_messages(text: &str, findings: &mut Findings) -> Option<String> {
    let mut removals = Vec::new();
    let mut end = 0;
    for start in memchr::memchr2_iter(b'\\', b'&', text.as_bytes()) {
        if start < end {
            continue;
        }
        let mut run = String::new();
        end = start;
        let next =
            |at: usize| text.get(at..).and_then(|rest| backslashes(rest).or_else(|| entity(rest)));
        while let Some((character, length)) =
            next(end).filter(|&(c, _)| is_invisible(c) && !c.is_control())
        {
            run.push(character);
            end += length;
        }
        if is_message(&run) {
            invisible::report(&run, findings);
            removals.push(start..end);
        }
        end += leading_backslashes(text.get(end..).filter(|_| run.is_empty()).unwrap_or_default());
    }
    remove(text, removals)
}

/// Longer than a flag, or than a list of characters that some code strips.
fn is_message(run: &str) -> bool {
    run.chars().filter(|&character| character >= '\u{E0000}').count() > 6
        || run.chars().count() >= 32
}

fn remove(text: &str, removals: Vec<Range<usize>>) -> Option<String> {
    (!removals.is_empty()).then(|| splice(text, removals.into_iter().map(|range| (range, ""))))
}

/// A text with its escapes decoded, and the way back to the source.
pub(super) struct Unescaped {
    pub text: String,
    /// Where each escape ends, here and in the source.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    pub fn new(source: &str, lead: u8, read: impl Fn(usize, &str) -> Option<Escape>) -> Self {
        let (mut text, mut ends, mut done) = (String::with_capacity(source.len()), Vec::new(), 0);
        for start in memchr::memchr_iter(lead, source.as_bytes()) {
            let Some(plain) = source.get(done..start) else { continue };
            if let Some((character, length)) =
                source.get(start..).and_then(|rest| read(start, rest))
            {
                text.push_str(plain);
                text.push(character);
                done = start + length;
                ends.push((text.len(), done));
            }
        }
        text.push_str(source.get(done..).unwrap_or_default());
        Self { text, ends }
    }

    fn source_offset(&self, offset: usize) -> usize {
        let last = self.ends.partition_point(|&(end, _)| end <= offset).checked_sub(1);
        last.and_then(|index| self.ends.get(index))
            .map_or(offset, |(end, source_end)| source_end + offset - end)
    }

    fn source_range(&self, range: Range<usize>) -> Range<usize> {
        self.source_offset(range.start)..self.source_offset(range.end)
    }

    /// The pieces between the quotation marks that were not escaped, each with its offset.
    fn between_quotes<'a>(&'a self, source: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let quotes = memchr::memchr_iter(b'"', self.text.as_bytes())
            .filter(|&at| source.as_bytes().get(self.source_offset(at)) == Some(&b'"'));
        quotes.scan(0, |start, quote| {
            let piece = (*start, self.text.get(*start..quote)?);
            *start = quote + 1;
            Some(piece)
        })
    }
}

fn leading_backslashes(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'\\').count()
}

/// An escape that may itself have been escaped, any number of times.
fn backslashes(text: &str) -> Option<Escape> {
    let extra = leading_backslashes(text).checked_sub(1)?;
    backslash(text.get(extra..)?).map(|(character, length)| (character, length + extra))
}

/// An escape of JSON, Python, YAML, JavaScript or Rust.
pub(super) fn backslash(text: &str) -> Option<Escape> {
    let hex = |range: Range<usize>| number(text.get(range)?, 16);
    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'b' => Some(('\u{8}', 2)),
        &itself @ (b'"' | b'\\' | b'/') => Some((itself.into(), 2)),
        b'x' => Some((char::from_u32(hex(2..4)?)?, 4)),
        b'U' => Some((char::from_u32(hex(2..10)?)?, 10)),
        b'u' if text.as_bytes().get(2) == Some(&b'{') => {
            let closing = text.bytes().take(10).position(|byte| byte == b'}')?;
            Some((char::from_u32(hex(3..closing)?)?, closing + 1))
        }
        b'u' => match char::from_u32(hex(2..6)?) {
            Some(character) => Some((character, 6)),
            None => {
                let low = 6 + leading_backslashes(text.get(6..)?);
                let digits = text.get(low..low + 5)?.strip_prefix('u').filter(|_| low > 6)?;
                let units = [hex(2..6)? as u16, number(digits, 16)? as u16];
                Some((char::decode_utf16(units).next()?.ok()?, low + 5))
            }
        },
        _ => None,
    }
}

/// A character reference, read as a browser does.
pub(super) fn entity(text: &str) -> Option<Escape> {
    let body = text.strip_prefix('&')?;
    let Some(numeric) = body.strip_prefix('#') else {
        let name = body.bytes().take(32).take_while(u8::is_ascii_alphanumeric).count();
        return match body
            .get(..=name)
            .filter(|key| key.ends_with(';'))
            .and_then(|key| NAMED_ENTITIES.get(key))
        {
            Some(&(code, 0)) => Some((char::from_u32(code)?, name + 2)),
            // The one invisible character whose name needs no semicolon.
            _ => body.starts_with("shy").then_some(('\u{AD}', 4)),
        };
    };
    let (digits, radix) = numeric.strip_prefix(['x', 'X']).map_or((numeric, 10), |hex| (hex, 16));
    let (digits, rest) =
        digits.split_at_checked(digits.chars().take_while(|c| c.is_digit(radix)).count())?;
    let code = number(digits, radix).filter(|&code| code > 0)?;
    let windows_1252 =
        code.checked_sub(0x80).and_then(|index| *C1_REPLACEMENTS.get(index as usize)?);
    let length = text.len() - rest.strip_prefix(';').unwrap_or(rest).len();
    Some((windows_1252.or(char::from_u32(code))?, length))
}

fn number(digits: &str, radix: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}
