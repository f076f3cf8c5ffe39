//! Reading one start tag as a browser's tokeniser does, with the offsets that it does not give.

use std::ops::Range;

use crate::egress::{Parts, seek};

pub(super) struct Tag {
    pub name: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// Past its `>`, or the end of the text.
    pub end: usize,
    pub is_closed: bool,
}

pub(super) struct Attribute {
    /// From its name to the end of its value and any quote.
    pub range: Range<usize>,
    pub name: Range<usize>,
    pub value: Option<Range<usize>>,
}

/// The offsets at which a start tag opens.
pub(super) fn openings(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'<', text.as_bytes())
        .filter(|at| text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_alphabetic))
}

impl Tag {
    /// `is_quoted` says whether a `>` at the start of a line may belong to a block quote.
    pub fn read(text: &str, opening: usize, is_quoted: &dyn Fn() -> bool) -> Self {
        let reader = Reader { text, is_quoted };
        let name = opening + 1..seek(text, opening, ends_name);
        let mut attributes = Vec::new();
        let mut at = reader.skip(name.end, "/");
        while let Some(first) = text.onward(at).chars().next().filter(|&c| c != '>') {
            let attribute = reader.attribute(at, first);
            at = reader.skip(attribute.range.end, "/");
            attributes.push(attribute);
        }
        let is_closed = at < text.len();
        Self { name, attributes, end: at + usize::from(is_closed), is_closed }
    }
}

struct Reader<'a> {
    text: &'a str,
    is_quoted: &'a dyn Fn() -> bool,
}

impl Reader<'_> {
    fn attribute(&self, start: usize, first: char) -> Attribute {
        let name = start..seek(self.text, start + first.len_utf8(), |c| c == '=' || ends_name(c));
        let equals = self.skip(name.end, "");
        if !self.text.onward(equals).starts_with('=') {
            return Attribute { range: name.clone(), name, value: None };
        }
        let at = self.skip(equals + 1, "");
        let (value, end) = match self.text.onward(at).chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let close = seek(self.text, at + 1, |c| c == quote);
                (at + 1..close, self.text.len().min(close + 1))
            }
            _ => {
                let end = seek(self.text, at, |c| c == '>' || c.is_ascii_whitespace());
                (at..end, end)
            }
        };
        Attribute { range: start..end, name, value: Some(value) }
    }

    fn skip(&self, from: usize, also: &str) -> usize {
        let mut on_new_line = false;
        seek(self.text, from, |c| {
            on_new_line |= "\n\r".contains(c);
            let is_marker = on_new_line && c == '>' && (self.is_quoted)();
            !(c.is_ascii_whitespace() || also.contains(c) || is_marker)
        })
    }
}

fn ends_name(c: char) -> bool {
    c.is_ascii_whitespace() || "/>".contains(c)
}
