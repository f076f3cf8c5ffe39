//! One line of Markdown, and the fence that it may open.

use crate::egress::{Parts, seek};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub start: usize,
    /// Without its ending.
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan(0, |next, whole| {
        let start = *next;
        *next += whole.len();
        Some(Line { start, text: whole.trim_end_matches(['\n', '\r']) })
    })
}

impl<'a> Line<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Its indent with the markers of quotes and list items, and the rest.
    pub fn split(self) -> (&'a str, &'a str) {
        let mut rest = self.text;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '>']);
            let unnumbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let markers: &[char] =
                if unnumbered.len() < rest.len() { &['.', ')'] } else { &['-', '*', '+'] };
            match unnumbered.strip_prefix(markers) {
                Some(after) if after.is_empty() || after.starts_with([' ', '\t']) => rest = after,
                _ => return (self.text.before(self.text.len() - rest.len()), rest),
            }
        }
    }
}

pub(in crate::egress) fn has_fence_marks(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

pub(super) struct Fence<'a> {
    /// What each of its later lines starts with.
    pub margin: String,
    pub marks: &'a str,
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn opened_by(lead: &str, rest: &'a str) -> Option<Self> {
        let mark = rest.chars().next().filter(|c| "`~".contains(*c))?;
        let marks = rest.before(seek(rest, 0, |c| c != mark));
        let info = rest.onward(marks.len());
        let margin = || lead.replace(|c| !"\t>".contains(c), " ");
        (marks.len() >= 3 && (mark == '~' || !info.contains('`'))).then(|| Self {
            margin: margin(),
            marks,
            info,
        })
    }

    /// Whether the line closes it in the one form that leaves no doubt.
    pub fn is_closed_by(&self, line: Line<'_>) -> bool {
        line.text.trim_end_matches(' ').strip_prefix(&self.margin) == Some(self.marks)
    }
}
