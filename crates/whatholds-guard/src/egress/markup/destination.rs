//! Reading a Markdown destination from the source, as loosely as any renderer would.

use std::ops::Range;

use crate::egress::escapes::{decode_backslashes, decode_entities};
use crate::egress::target::{Fault, Targets, is_trimmed};
use crate::egress::{Parts, seek};
use crate::scheme::split_scheme;

pub(super) struct Destination {
    /// Without any angle brackets.
    pub url: Range<usize>,
    /// With them.
    pub written: Range<usize>,
}

impl Destination {
    /// The destination after a `](`, which an unmatched `)` ends, or after a `]:`.
    pub fn read(text: &str, from: usize, is_inline: bool) -> Self {
        let start = skip_space(text, from);
        if text.onward(start).starts_with('<') {
            let end = seek_unescaped(text, start + 1, |c| "<>\n".contains(c));
            let close = usize::from(text.onward(end).starts_with('>'));
            return Self { url: start + 1..end, written: start..end + close };
        }
        let mut depth = 0;
        let end = seek_unescaped(text, start, |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c.is_ascii_whitespace() || (is_inline && depth < 0)
        });
        Self { url: start..end, written: start..end }
    }

    /// The destination of `<scheme:…>`, if one opens at `at`.
    pub fn autolink(text: &str, at: usize) -> Option<Self> {
        split_scheme(text.onward(at + 1))?;
        let end = seek(text, at + 1, |c| "<> \n".contains(c));
        text.onward(end).starts_with('>').then(|| Self { url: at + 1..end, written: at..end + 1 })
    }

    /// Whether a word follows, which makes this prose and no definition.
    pub fn is_followed_by_a_word(&self, text: &str) -> bool {
        let after_space = text.onward(self.written.end).strip_prefix(' ');
        after_space.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    }

    /// Renderers undo entities and backslashes in either order, or not at all.
    pub fn fault(&self, text: &str, targets: Targets<'_>) -> Option<Fault> {
        let written = text.part(self.url.clone());
        let decoded = decode_entities(written);
        let mut readings = vec![written.into(), decoded.clone(), decode_backslashes(&decoded)];
        readings.dedup();
        readings.iter().find_map(|reading| targets.fault(reading))
    }
}

/// Skips white space, and on a new line the markers of a block quote.
fn skip_space(text: &str, from: usize) -> usize {
    let mut on_new_line = false;
    seek(text, from, |c| {
        on_new_line |= "\n\r".contains(c);
        !(is_trimmed(c) || (on_new_line && c == '>'))
    })
}

fn seek_unescaped(text: &str, from: usize, mut stops: impl FnMut(char) -> bool) -> usize {
    let mut after_backslash = false;
    seek(text, from, |c| {
        let is_escaped = after_backslash && c.is_ascii_punctuation();
        after_backslash = c == '\\' && !is_escaped;
        !is_escaped && stops(c)
    })
}
