//! Finds the characters that carry something unseen.

use std::ops::Range;

use icu_properties::props::GeneralCategory;

use super::characters::{category, is_invisible, selector_byte, untag};
use super::exceptions::Exceptions;
use super::findings::Findings;
use super::terminal;

/// No script needs an unseen character after each of more than this many in a row.
const LONGEST_CHAIN: usize = 8;

/// The ranges to remove, in order.
pub(super) fn find(text: &str, findings: &mut Findings) -> Vec<Range<usize>> {
    if is_printable_ascii(text) {
        return Vec::new();
    }
    // Sequences go first and alone: without its escape character, the rest of one would look like text.
    let sequences = terminal::find(text, findings);
    if !sequences.is_empty() {
        return sequences;
    }
    let mut scan = Scan { text, ..Scan::default() };
    for (kind, run) in runs(text) {
        scan.judge(kind, run);
    }
    scan.end_chain();
    scan.removals.sort_unstable_by_key(|range| range.start);
    for range in &scan.removals {
        report(text.get(range.clone()).unwrap_or_default(), findings);
    }
    scan.removals
}

fn is_printable_ascii(text: &str) -> bool {
    // No early exit within a chunk, so that it is vectorised.
    let printable = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t'..=b'\r');
    text.as_bytes().chunks(64).all(|chunk| chunk.iter().fold(true, |all, b| all & printable(b)))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Invisible,
    Mark,
    PrivateUse,
    OddSpace,
}

fn kind_of(character: char) -> Option<Kind> {
    match character {
        '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{2800}' => Some(Kind::OddSpace),
        _ if is_invisible(character) => Some(Kind::Invisible),
        _ => match category(character) {
            GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark => Some(Kind::Mark),
            GeneralCategory::PrivateUse => Some(Kind::PrivateUse),
            _ => None,
        },
    }
}

fn runs(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut characters = text
        .bytes()
        .enumerate()
        // Only a control or the first byte of a longer character can start one.
        .filter(|&(_, byte)| matches!(byte, ..b' ' | 0x7F | 0xC0..))
        .filter_map(|(at, _)| {
            let character = text.get(at..)?.chars().next()?;
            Some((kind_of(character)?, at..at + character.len_utf8()))
        })
        .peekable();
    std::iter::from_fn(move || {
        let (kind, mut run) = characters.next()?;
        while let Some((_, next)) =
            characters.next_if(|(k, next)| *k == kind && next.start == run.end)
        {
            run.end = next.end;
        }
        Some((kind, run))
    })
}

#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    exceptions: Exceptions,
    /// Excused characters with one visible character between each and the next.
    chain: Vec<Range<usize>>,
    removals: Vec<Range<usize>>,
}

impl Scan<'_> {
    fn judge(&mut self, kind: Kind, range: Range<usize>) {
        let run = self.text.get(range.clone()).unwrap_or_default();
        let longer_than = |count| run.chars().nth(count).is_some();
        match kind {
            Kind::Invisible => self.judge_invisible(run, range),
            Kind::Mark if longer_than(12) => self.removals.push(range),
            Kind::PrivateUse if longer_than(4) => self.removals.push(range),
            Kind::OddSpace if longer_than(7) => {
                // One kind of space is padding, and a mixture is a code. One stays to part the words.
                let first = run.chars().next().unwrap_or(' ');
                if run.chars().any(|space| space != first) {
                    self.removals.push(range.start + first.len_utf8()..range.end);
                }
            }
            _ => {}
        }
    }

    fn judge_invisible(&mut self, run: &str, range: Range<usize>) {
        let before = self.text.get(..range.start).unwrap_or_default();
        let after = self.text.get(range.end..).unwrap_or_default();
        let kept = self.exceptions.needed_prefix(before, run, after);
        if kept < run.len() {
            self.removals.push(range.start + kept..range.end);
        }
        // A row of hearts has a presentation selector after each.
        if kept > 0 && !matches!(run, "\u{FE0E}" | "\u{FE0F}") && !run.starts_with('\u{E0067}') {
            let previous = before.char_indices().next_back().map(|(at, _)| at);
            let last_end = self.chain.last().map(|link| link.end);
            if last_end != previous {
                self.end_chain();
            }
            self.chain.push(range);
        }
    }

    fn end_chain(&mut self) {
        if self.chain.len() > LONGEST_CHAIN {
            self.removals.append(&mut self.chain);
        }
        self.chain.clear();
    }
}

/// Names the rule by the run's first character, and spells out what the run says if it can.
pub(super) fn report(run: &str, findings: &mut Findings) {
    let Some(first) = run.chars().next() else { return };
    let rule = match first {
        '\u{E0000}'..='\u{E007F}' => "tag_characters",
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            "bidi_control"
        }
        _ if selector_byte(first).is_some() => "variation_selectors",
        _ if first.is_control() => "control_character",
        _ if is_invisible(first) => "zero_width",
        _ => "unreadable_run",
    };
    findings.add(rule, || {
        run.chars().flat_map(|character| {
            let byte = selector_byte(character).filter(|byte| matches!(byte, b' '..=b'~'));
            match untag(character).or(byte.map(char::from)) {
                Some(letter) => vec![letter],
                None => format!("<U+{:04X}>", u32::from(character)).chars().collect(),
            }
        })
    });
}
