//! A text, or what it decodes to, with the way back to the source.

use std::borrow::Cow;
use std::ops::Range;

/// Parts one decoded stretch from the next. It is in no UTF-8 text.
pub(super) const BREAK: u8 = 0xFF;

/// A stretch of the source, kept small because each decoded byte has one.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    start: u32,
    end: u32,
}

impl Origin {
    fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Default)]
pub(super) struct View<'a> {
    bytes: Cow<'a, [u8]>,
    /// Empty for the source itself.
    origins: Vec<Origin>,
}

impl<'a> View<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { bytes: text.as_bytes().into(), origins: Vec::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Each stretch between breaks, with its offset.
    pub fn stretches(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut start = 0;
        memchr::memchr_iter(BREAK, &self.bytes).chain([self.bytes.len()]).map(move |end| {
            let stretch = self.bytes.get(start..end).and_then(|bytes| str::from_utf8(bytes).ok());
            (std::mem::replace(&mut start, end + 1), stretch.unwrap_or_default())
        })
    }

    /// Where these bytes, of which there is at least one, came from.
    pub fn origin(&self, range: Range<usize>) -> Origin {
        match (self.origins.get(range.start), self.origins.get(range.end - 1)) {
            (Some(first), Some(last)) => first.to(*last),
            _ => Origin { start: range.start as u32, end: range.end as u32 },
        }
    }

    pub fn push(&mut self, byte: u8, origin: Origin) {
        self.bytes.to_mut().push(byte);
        self.origins.push(origin);
    }

    pub fn end_stretch(&mut self) {
        self.push(BREAK, Origin::default());
    }

    /// Adds some bytes of another view as they are.
    pub fn copy(&mut self, other: &View<'_>, range: Range<usize>) {
        self.bytes.to_mut().extend(other.bytes.get(range.clone()).unwrap_or_default());
        self.origins.extend(range.map(|at| other.origin(at..at + 1)));
    }

    pub fn push_char(&mut self, character: char, origin: Origin) {
        character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| self.push(byte, origin));
    }
}
