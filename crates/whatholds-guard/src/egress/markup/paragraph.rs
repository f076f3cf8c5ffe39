//! The code spans and destinations of one paragraph, up to the first thing that renderers may read differently.

use std::ops::Range;

use crate::egress::start::first_url;
use crate::egress::{Parts, seek};
use crate::scheme::split_scheme;

#[derive(Default)]
pub(super) struct Paragraph {
    spans: Vec<Range<usize>>,
    destinations: Vec<Range<usize>>,
    in_doubt: bool,
    open_brackets: usize,
    /// Whether a line has started with a bracket, as a definition does.
    may_define: bool,
    /// Whether a URL runs into a bracket, which some renderers then take for part of it.
    has_swallowed_bracket: bool,
    /// Whether a line such as `|:-|-|` may make a table of it.
    has_rule: bool,
    /// The first `|` inside a span or a link, where a table would start a new cell.
    first_bar: Option<usize>,
}

impl Paragraph {
    /// Whether nothing in it can reach into the next line.
    pub fn is_settled(&self) -> bool {
        !self.in_doubt && self.open_brackets == 0
    }

    /// Its spans and its destinations.
    pub fn finish(mut self) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        if let Some(bar) = self.first_bar.filter(|_| self.has_rule) {
            self.spans.retain(|span| span.end <= bar);
            self.destinations.retain(|destination| destination.end <= bar);
        }
        (self.spans, self.destinations)
    }

    /// Reads a line that starts at `start` and has lost its markers. Returns the part that is in doubt.
    pub fn read<'a>(&mut self, start: usize, line: &'a str) -> &'a str {
        self.has_rule |= line.contains('-')
            && line.contains(['|', ':'])
            && line.chars().all(|c| c.is_whitespace() || "-|:".contains(c));
        self.may_define |= line.trim_start().starts_with('[');
        self.in_doubt |= may_open_a_block(line);
        let (mut at, mut prose_start, mut last_bracket) = (0, 0, 0);
        while !self.in_doubt {
            at = seek(line, at, |c| "`\\<[]|~".contains(c));
            let rest = line.onward(at);
            let length = match rest.as_bytes() {
                [] => break,
                [b'`', ..] => {
                    self.span(start + at, line.part(prose_start..at), rest).inspect(|length| {
                        prose_start = at + length;
                    })
                }
                [b'\\', b'`' | b'[' | b']', ..] | [b'~', b'~', b'~', ..] => None,
                [b'<', b' ', ..] => Some(1),
                [b'<', ..] => is_plain_tag(rest).then_some(1),
                [b'[', ..] => {
                    self.open_brackets += 1;
                    self.has_swallowed_bracket |= ends_in_a_url(line.part(last_bracket..at));
                    last_bracket = at;
                    Some(1)
                }
                [b']', ..] => self.close_bracket(start + at, rest),
                [b'|', ..] if self.open_brackets > 0 => {
                    self.first_bar.get_or_insert(start + at);
                    Some(1)
                }
                _ => Some(1),
            };
            self.in_doubt = length.is_none();
            at += length.unwrap_or(0);
        }
        // A definition's title may run over the lines below.
        self.in_doubt |= self.may_define && line.contains("]:");
        line.onward(at)
    }

    /// The length of the span that `rest` starts with, if it is plain.
    fn span(&mut self, start: usize, prose: &str, rest: &str) -> Option<usize> {
        let marks = seek(rest, 0, |c| c != '`');
        let mut end = marks;
        let close = loop {
            let run = end + rest.onward(end).find('`')?;
            end = seek(rest, run, |c| c != '`');
            if end - run == marks {
                break run;
            }
        };
        let code = rest.part(marks..close);
        // A URL takes in the backtick after it, and links and emphasis pair backticks by rules of their own.
        let in_label = self.open_brackets > 0;
        if ends_in_a_url(prose)
            || (in_label && code.contains(['[', ']', '`']))
            || (code.contains('`') && code.contains(['*', '_', '~']))
        {
            return None;
        }
        let is_escaped = |before: &str| before.ends_with('\\') && !before.ends_with("\\\\");
        if code.match_indices('|').any(|(bar, _)| !is_escaped(code.before(bar))) {
            self.first_bar.get_or_insert(start);
        }
        self.spans.push(start..start + end);
        Some(end)
    }

    fn close_bracket(&mut self, start: usize, rest: &str) -> Option<usize> {
        self.open_brackets = self.open_brackets.saturating_sub(1);
        if rest.starts_with("](") {
            let end = seek(rest, 2, |c| "()<>[]`\\|".contains(c));
            let inside = rest.part(2..end);
            if !rest.onward(end).starts_with(')') || !has_paired_quotes(inside) {
                return None;
            }
            if !inside.contains(char::is_whitespace) && !self.has_swallowed_bracket {
                self.destinations.push(start + 2..start + end);
            }
        }
        Some(1)
    }
}

fn ends_in_a_url(prose: &str) -> bool {
    first_url(prose.rsplit([' ', '\t']).next().unwrap_or(prose)).is_some()
}

fn may_open_a_block(line: &str) -> bool {
    let is_autolink = |rest: &str| split_scheme(rest).is_some();
    line.trim_start().strip_prefix('<').is_some_and(|rest| !is_autolink(rest))
}

/// Whether `rest` starts with a tag or an autolink that can hide no backtick or bracket.
fn is_plain_tag(rest: &str) -> bool {
    let end = seek(rest, 1, |c| "<>`[]".contains(c));
    let inside = rest.part(1..end);
    rest.onward(end).starts_with('>')
        && !inside.starts_with(['!', '?'])
        && has_paired_quotes(inside)
}

fn has_paired_quotes(text: &str) -> bool {
    !text.contains('\'') && text.matches('"').count().is_multiple_of(2)
}
