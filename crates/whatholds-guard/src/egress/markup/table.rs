//! Text that stands in a table but in no cell. A browser moves it before the table, where its pieces join up.

use super::Scan;
use super::html::ESCAPED_OPENING;
use crate::egress::rule::{Breach, Rule};
use crate::egress::{Parts, is_one_of, seek};

/// The tags after which text is in a cell, or past the table.
const BEFORE_TEXT: &[&str] = &["td", "th", "caption", "/table"];

const PARTS: &[&str] =
    &["table", "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "td", "th"];

impl Scan<'_> {
    pub(super) fn tables(&mut self) {
        let text = self.text;
        let openings = memchr::memchr_iter(b'<', text.as_bytes());
        let tags: Vec<_> = openings
            .filter_map(|at| Some((at, table_tag(text.onward(at))?)))
            .filter(|(at, _)| !self.is_exempt(*at))
            .collect();
        // A bar may be a cell of a Markdown table.
        let first_table = tags.iter().find(|(_, name)| name.eq_ignore_ascii_case("table"));
        let Some(first) = first_table.map(|(at, _)| *at).into_iter().chain(text.find('|')).min()
        else {
            return;
        };
        let last_cell = tags.iter().rfind(|(_, name)| is_one_of(name, &["td", "th", "caption"]));
        let last = last_cell.map(|(at, _)| *at).max(text.rfind('|'));
        let is_stray = |&&(at, name): &&(usize, &str)| {
            !is_one_of(name, BEFORE_TEXT)
                && !is_followed_by_a_part(text.onward(at))
                && at >= first
                && last.is_some_and(|last| last > first)
        };
        if let Some(&(at, name)) = tags.iter().find(is_stray) {
            let edits = tags.iter().map(|&(at, _)| (at..at + 1, ESCAPED_OPENING)).collect();
            self.found.push(Breach {
                rule: Rule::StrayText,
                evidence: at..at + 1 + name.len(),
                edits,
            });
        }
    }
}

/// The name of the table's tag that `text` starts with, with the slash of an end tag.
pub(super) fn table_tag(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('<')?;
    let name =
        rest.before(seek(rest, usize::from(rest.starts_with('/')), |c| !c.is_ascii_alphanumeric()));
    is_one_of(name.trim_start_matches('/'), PARTS).then_some(name)
}

fn is_followed_by_a_part(tag: &str) -> bool {
    let mut rest = tag;
    loop {
        let Some(after) = rest.onward(seek(rest, 1, |c| "<>".contains(c))).strip_prefix('>') else {
            return false;
        };
        rest = after.trim_start_matches(|c: char| c.is_ascii_whitespace());
        if !rest.starts_with("<!--") {
            return rest.is_empty() || table_tag(rest).is_some();
        }
    }
}
