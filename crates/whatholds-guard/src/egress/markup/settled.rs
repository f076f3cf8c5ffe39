//! Whether the blocks of a text stand alone: nothing after them can change how they are read, and they change the
//! reading of nothing after them.

use super::dialects::Layouts;
use super::html::ACTIVE_ELEMENTS;
use super::table::table_tag;
use super::tag::Tag;
use super::{Code, Scan};
use crate::egress::target::Targets;
use crate::egress::{Parts, opens_with, seek};

/// It is read as a link and a span only where no fence or raw HTML is open, and code is not yet in doubt.
const NEXT_PARAGRAPH: &str = "[a](b) `c`";

/// `blocks` ends with an empty line.
pub(in crate::egress) fn is_settled(blocks: &str, code: Code) -> bool {
    let text = blocks.to_owned() + NEXT_PARAGRAPH;
    let layouts = Layouts::new(&text);
    let scan = Scan::new(&text, Targets::new(&[]), true, code, &layouts);
    layouts.is_destination(blocks.len() + "[a](".len())
        && layouts.is_code(text.len() - "c`".len())
        && scan.drawn_fences().iter().all(|(_, end)| end.is_some())
        && memchr::memchr2_iter(b'[', b']', blocks.as_bytes()).all(|at| scan.is_bracket_settled(at))
        && scan.are_tags_settled()
}

impl Scan<'_> {
    /// A definition, a reference to one and a footnote all reach across blocks.
    fn is_bracket_settled(&self, at: usize) -> bool {
        if self.is_exempt(at) {
            return true;
        }
        let is_code = || self.layouts.is_code(at);
        match self.text.onward(at).as_bytes() {
            [b']', b'(', ..] => self.layouts.all().all(|layout| {
                let link = layout.link_closed_at(at);
                link.is_some_and(|link| {
                    self.text.part(link.range.clone()).matches('[').count() == 1
                })
            }),
            [b']', b':', ..] => false,
            [b']', b'[', ..] | [b'[', b'^', ..] => is_code(),
            [b'[', ..] if self.text.before(at).ends_with('!') => {
                let label_end = seek(self.text, at + 1, |c| "[]`\\<".contains(c));
                self.text.onward(label_end).starts_with("](") || is_code()
            }
            _ => true,
        }
    }

    /// A tag is read to its end even from inside code.
    fn are_tags_settled(&self) -> bool {
        let (text, mut read_until) = (self.text, 0);
        let last_close = text.rfind('>');
        memchr::memchr_iter(b'<', text.as_bytes()).all(|at| {
            let rest = text.onward(at + 1);
            if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) {
                return true;
            } else if last_close < Some(at) {
                return false;
            }
            let is_start_tag = rest.starts_with(|c: char| c.is_ascii_alphabetic());
            let inside = rest.before(seek(rest, 0, |c| "<>".contains(c)));
            // One that opens within another ends with it, unless a quote sets them apart.
            if is_start_tag && (at >= read_until || inside.contains(['"', '\''])) {
                let tag = Tag::read(text, at, &|| self.layouts.is_quoted(at));
                if !tag.is_closed || at < read_until {
                    return false;
                }
                read_until = tag.end;
            }
            let reaches_on = table_tag(text.onward(at)).is_some()
                || ACTIVE_ELEMENTS.iter().any(|name| opens_with(rest, name))
                || rest.starts_with(['!', '?'])
                || !rest.onward(inside.len()).starts_with('>')
                || !is_start_tag && inside.contains(['"', '\'']);
            !reaches_on || self.is_exempt(at)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_settled_unless_something_in_them_reaches_further() {
        let is_settled = |block: &str| is_settled(&format!("{block}\n\n"), Code::Exempt);
        for block in ["Plain words.", "[a](/b)", "![a](/b)", "A [note] in brackets.", "<b>a</b>"] {
            assert!(is_settled(block), "{block}");
        }
        let reaching =
            ["[c]: /d", "[a][c]", "![c]", "A note[^1]", "```\ncode", "<table>", "a <b c='d>"];
        for block in reaching {
            assert!(!is_settled(block), "{block}");
        }
    }
}
