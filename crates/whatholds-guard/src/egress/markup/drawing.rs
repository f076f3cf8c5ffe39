//! Fences that some clients draw, and whose languages can load an address.

use std::ops::Range;

use super::Scan;
use super::line::{Fence, Line, has_fence_marks, lines};
use crate::egress::escapes::{decode_backslashes, decode_entities};
use crate::egress::rule::{Breach, Rule};
use crate::egress::target::{Reach, starts_with_two_slashes};
use crate::egress::{Parts, is_one_of, seek};

const DRAWN_LANGUAGES: &[&str] = &[
    "mermaid",
    "plantuml",
    "puml",
    "dot",
    "graphviz",
    "d2",
    "vega",
    "vega-lite",
    "vegalite",
    "echarts",
    "markmap",
    "svg",
    "math",
];

/// Parts of the words with which these languages load something.
const LOADS: &[&str] = &[
    "img", "image", "icon", "url", "href", "src", "link", "click", "include", "import", "load",
    "!theme",
];

/// With these they escape a character, or put a string together.
const BUILDS: &[&str] =
    &["\\", "%", "$", "&#", "\" +", "\"+", "signal", "expr", "calculate", "!define", "!function"];

/// Braces are how MyST, Quarto and Pandoc ask for a block to be run or passed through.
pub(in crate::egress) fn is_drawn(info: &str) -> bool {
    let info = decode_entities(info);
    let info = decode_backslashes(&info);
    let info = info.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
    let language = info.before(seek(info, 0, |c| !c.is_ascii_alphanumeric() && c != '-'));
    info.starts_with('{') || is_one_of(language, DRAWN_LANGUAGES)
}

impl Scan<'_> {
    pub(super) fn drawings(&mut self) {
        for (infos, end) in self.drawn_fences() {
            self.drawing(&infos, end.unwrap_or(self.text.len()));
        }
    }

    /// The languages of each drawing, and where it ends. No parser is asked: it runs to a plain closing
    /// fence, or else has no end.
    pub(super) fn drawn_fences(&self) -> Vec<(Vec<Range<usize>>, Option<usize>)> {
        let mut found = Vec::new();
        if !has_fence_marks(self.text) {
            return found;
        }
        let text = self.text.replace('\r', "\n");
        let mut infos = Vec::new();
        let mut open = None;
        for line in lines(&text) {
            if let Some(fence) = drawn_fence(line).filter(|_| !self.is_exempt(line.start)) {
                infos.push(line.end() - fence.info.len()..line.end());
                // Of two that are open, either may be the real one.
                open = (infos.len() == 1).then_some(fence);
            } else if open.take_if(|fence| fence.is_closed_by(line)).is_some() {
                found.push((std::mem::take(&mut infos), Some(line.start)));
            }
        }
        found.extend((!infos.is_empty()).then_some((infos, None)));
        found
    }

    fn drawing(&mut self, infos: &[Range<usize>], end: usize) {
        let Some(first) = infos.first() else { return };
        let body = first.end..end;
        let found_before = self.found.len();
        self.bare_urls(body.clone(), Reach::Fetch);
        self.hosts_after_slashes(body.clone());
        if self.found.len() == found_before && may_build_an_address(self.text.part(body)) {
            let edits = infos.iter().map(|info| (info.clone(), "text")).collect();
            self.found.push(Breach { rule: Rule::ActiveContent, evidence: first.clone(), edits });
        }
    }

    /// In a drawing even a host with no dot is fetched.
    fn hosts_after_slashes(&mut self, body: Range<usize>) {
        let mut start = body.start;
        let mut is_value = false;
        for piece in self.text.part(body).split([' ', '\t', '\n', '"', '\'', '(', ')', '=']) {
            let range = start..start + piece.len();
            let url = decode_backslashes(piece);
            if starts_with_two_slashes(&url)
                && (is_value || url.contains('.'))
                && let Some(fault) = self.targets.fault(&url)
            {
                let rule = fault.rule(Reach::Fetch);
                self.found.push(Breach::replacing(rule, range.clone(), super::LINK_NOTICE));
            }
            is_value = self.text.onward(range.end).starts_with(['"', '\'', '(', '=']);
            start = range.end + 1;
        }
    }
}

fn drawn_fence(line: Line<'_>) -> Option<Fence<'_>> {
    let (lead, rest) = line.split();
    let in_footnote = rest.strip_prefix("[^").and_then(|rest| rest.split_once("]:"));
    let rest = in_footnote.map_or(rest, |(_, text)| Line { text, ..line }.split().1);
    Fence::opened_by(lead, rest.trim_start_matches('\u{FEFF}')).filter(|fence| is_drawn(fence.info))
}

/// Each language has escapes of its own, so a drawing that could use them to load something is shown as code.
fn may_build_an_address(body: &str) -> bool {
    let body = body.to_ascii_lowercase().replace("%%", "").replace("\\n", "");
    let has = |words: &[&str]| words.iter().any(|word| body.contains(word));
    let is_named = |rest: &str| {
        let name = seek(rest, 0, |c| !c.is_ascii_alphanumeric());
        name > 0 && rest.onward(name).starts_with(';')
    };
    let has_entity = body.split(['#', '&']).skip(1).any(is_named);
    has(&["\\u00", "\\x6", "\\x7", "<u+00"]) || (has(LOADS) && (has(BUILDS) || has_entity))
}
