//! Code in the plain forms that every renderer takes for code.
//!
//! Parsers agree on ordinary writing and differ on nearly everything else, so this lists the forms that are safe and
//! not those that are known to fail. Anything odd in a paragraph puts the rest of it in doubt. Anything that could open
//! or close a fence for only some renderers ends the reading.

use std::ops::Range;

use super::drawing::is_drawn;
use super::line::{Fence, Line, has_fence_marks, lines};
use super::paragraph::Paragraph;
use crate::egress::{Parts, opens_with};

/// Renderers stop nesting at some depth, so a fence may lie only this many columns in.
const MAX_MARGIN: usize = 16;

/// The blocks of raw HTML that a blank line does not end.
const LONG_HTML: [&str; 6] = ["<pre", "<script", "<style", "<textarea", "<!", "<?"];

/// Each list is in order.
#[derive(Default)]
pub(super) struct Plain {
    pub code: Vec<Range<usize>>,
    /// What stands in the round brackets of `[label](destination)`.
    pub destinations: Vec<Range<usize>>,
}

impl Plain {
    pub fn of(text: &str) -> Self {
        let mut plain = Self::default();
        let mut paragraph = Paragraph::default();
        plain.read(before_odd_line_break(text), &mut paragraph);
        plain.take(&mut paragraph);
        plain
    }

    fn read(&mut self, text: &str, paragraph: &mut Paragraph) -> Option<()> {
        let mut lines = lines(text);
        let (mut after_blank, mut in_container) = (true, false);
        while let Some(line) = lines.next() {
            if line.text.trim_matches([' ', '\t']).is_empty() {
                self.take(paragraph);
                after_blank = true;
                continue;
            }
            let is_indented = line.text.starts_with("    ") || line.text.starts_with('\t');
            if after_blank && is_indented && !in_container {
                self.code.push(line.start..line.end());
                continue;
            }
            let (lead, rest) = line.split();
            in_container &=
                !(after_blank && lead.is_empty() && !rest.starts_with(char::is_whitespace));
            in_container |=
                !lead.trim().is_empty() || (rest.starts_with('[') && rest.contains("]:"));
            after_blank = false;
            if let Some(fence) = Fence::opened_by(lead, rest) {
                let body =
                    line.end()..plain_end(&fence, &mut lines).filter(|_| paragraph.is_settled())?;
                self.take(paragraph);
                self.code.extend((!is_drawn(fence.info)).then_some(body));
                continue;
            }
            let unread = paragraph.read(line.start + lead.len(), rest);
            let is_odd = has_fence_marks(unread)
                || LONG_HTML.iter().any(|opening| opens_with(rest.trim_start(), opening));
            if is_odd {
                return None;
            }
        }
        Some(())
    }

    fn take(&mut self, paragraph: &mut Paragraph) {
        let (spans, destinations) = std::mem::take(paragraph).finish();
        self.code.extend(spans);
        self.destinations.extend(destinations);
    }
}

/// The text as far as the last empty line before a character that is a line break or a blank to only some renderers.
fn before_odd_line_break(text: &str) -> &str {
    let is_odd = |&(at, c): &(usize, char)| {
        (c.is_control() && !"\n\t".contains(c) && !text.onward(at).starts_with("\r\n"))
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
    };
    let Some((odd, _)) = text.char_indices().find(is_odd) else { return text };
    let empty_line =
        ["\n\n", "\n\r\n"].iter().filter_map(|ends| text.before(odd).rfind(ends)).max();
    text.before(empty_line.map_or(0, |at| at + 1))
}

/// Where the body of a fence ends, if the fence is plain from its first line to its last.
fn plain_end<'a>(fence: &Fence<'_>, lines: &mut impl Iterator<Item = Line<'a>>) -> Option<usize> {
    let is_plain_info = |c: char| c.is_alphanumeric() || " +-#._:/=\"".contains(c);
    if fence.margin.len() > MAX_MARGIN
        || fence.margin.contains('\t')
        || !fence.info.chars().all(is_plain_info)
    {
        return None;
    }
    let may_end_it = |line: &Line<'_>| {
        let is_inside = line.text.starts_with(&fence.margin)
            || line.text.trim_end_matches(' ') == fence.margin.trim_end();
        let content = line.text.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        !is_inside || content.starts_with(fence.marks)
    };
    lines.find(may_end_it).filter(|line| fence.is_closed_by(*line)).map(|line| line.start)
}
