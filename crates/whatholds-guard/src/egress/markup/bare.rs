//! URLs in running text, which clients link and preview, and in diagrams, which fetch them.

use std::iter;
use std::ops::Range;

use super::{LINK_NOTICE, Scan};
use crate::egress::escapes::{decode_backslashes, decode_entities};
use crate::egress::rule::Breach;
use crate::egress::start::first_url;
use crate::egress::target::{Fault, Reach, Targets, starts_with_two_slashes};
use crate::egress::{Parts, seek};
use crate::scheme::split_scheme;

/// Punctuation that ends a sentence or an emphasis, not the URL before it.
const TRAILING: [char; 11] = ['.', ',', ':', ';', '!', '?', '*', '_', '~', '\'', '\\'];

impl Scan<'_> {
    pub(super) fn bare_urls(&mut self) {
        let layouts = self.layouts;
        layouts.drawings().iter().for_each(|drawing| self.drawing(drawing.clone()));
        if self.strict {
            self.add_all(0..self.text.len(), Reach::Click);
        }
    }

    fn drawing(&mut self, range: Range<usize>) {
        self.add_all(range.clone(), Reach::Fetch);
        let mut start = range.start;
        for piece in self.text.part(range).split([' ', '\t', '\n', '"', '\'', '(', ')', '=']) {
            let url = decode_backslashes(piece);
            if starts_with_two_slashes(&url)
                && url.contains('.')
                && let Some(fault) = self.targets.fault(&url)
            {
                self.add(fault, Reach::Fetch, start..start + piece.len());
            }
            start += piece.len() + 1;
        }
    }

    fn add_all(&mut self, within: Range<usize>, reach: Reach) {
        let text = self.text.part(within.clone());
        for (url, fault) in faulty_urls(text, self.targets).chain(escaped_urls(text, self.targets))
        {
            self.add(fault, reach, within.start + url.start..within.start + url.end);
        }
    }

    fn add(&mut self, fault: Fault, reach: Reach, url: Range<usize>) {
        if !self.is_exempt(url.start) {
            self.found.push(Breach::replacing(fault.rule(reach), url, LINK_NOTICE));
        }
    }
}

fn faulty_urls(text: &str, targets: Targets<'_>) -> impl Iterator<Item = (Range<usize>, Fault)> {
    let mut next = first_url(text);
    let urls = iter::from_fn(move || {
        let start = next?;
        let url = Extent::read(text.onward(start));
        let end = start + url.length;
        next = first_url(text.onward(end)).map(|at| end + at);
        let rest_of_word = text.part(end..next.unwrap_or(text.len()));
        let tail =
            rest_of_word.before(seek(rest_of_word, 0, |c| c.is_ascii_whitespace() || c == '<'));
        let faulty = |end| Some((start..end, targets.bare_fault(text.part(start..end))?));
        // Some clients read on to the end of the word.
        Some(faulty(end).or_else(|| url.is_moved_by(tail).then(|| faulty(end + tail.len()))?))
    });
    urls.flatten()
}

/// The words that hold more faulty URLs once their entities and backslashes are undone.
fn escaped_urls(text: &str, targets: Targets<'_>) -> impl Iterator<Item = (Range<usize>, Fault)> {
    let ends_word = |c: char| c.is_ascii_whitespace() || "`<>".contains(c);
    let mut done = 0;
    let words = iter::from_fn(move || {
        let rest = text.onward(done);
        let at = memchr::memchr2(b'&', b'\\', rest.as_bytes())?;
        let word = done + rest.before(at).trim_end_matches(|c| !ends_word(c)).len()
            ..seek(text, done + at, ends_word);
        done = word.end;
        Some(word)
    });
    words.filter_map(move |range| {
        let word = text.part(range.clone());
        let decoded = decode_entities(word);
        let decoded = decode_backslashes(&decoded);
        let (_, fault) = faulty_urls(&decoded, targets).nth(faulty_urls(word, targets).count())?;
        Some((range, fault))
    })
}

/// Where a reader would take a URL to end.
struct Extent {
    length: usize,
    has_path: bool,
}

impl Extent {
    fn read(text: &str) -> Self {
        let rest = split_scheme(text).filter(|(scheme, _)| !scheme.contains('.'));
        let host = rest.map_or(text, |(_, rest)| rest).trim_start_matches(['/', '\\']);
        let host_start = text.len() - host.len();
        let mut has_path = false;
        let mut depth = 0;
        let mut previous = ' ';
        let end = seek(text, host_start, |c| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            has_path |= "/?#".contains(c);
            let ends = depth < 0 || ends_url(c) || (!has_path && ends_host(previous, c));
            previous = c;
            ends
        });
        let body = text.part(host_start..end).trim_end_matches(TRAILING);
        Self { length: host_start + body.len(), has_path: body.contains(['/', '?', '#']) }
    }

    /// Whether it could lead somewhere else with the rest of its word.
    fn is_moved_by(&self, tail: &str) -> bool {
        if self.has_path {
            ["/.", "\\.", "//", "%"].iter().any(|mark| tail.contains(mark))
        } else {
            let authority = tail.before(seek(tail, 0, |c| "/?#".contains(c)));
            // No host can hold one of these, so only a user name can reach past it.
            let host = authority.before(seek(authority, 0, |c| "[]^|>".contains(c)));
            let host = host.trim_end_matches(|c: char| !c.is_alphanumeric());
            authority.contains('@') || host.contains(['.', '。', '．', '｡', '%'])
        }
    }
}

fn ends_url(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '<' | '>' | '"' | '`' | '|' | '«' | '»')
        || matches!(c, '\u{2012}'..='\u{2026}' | '\u{3001}'..='\u{3011}' | '！' | '（' | '）' | '，' | '：' | '；' | '？')
}

/// Chinese, Japanese and Korean put no space after a host. A `[` opens one only in IPv6.
fn ends_host(previous: char, c: char) -> bool {
    match c {
        '\u{3040}'..='\u{D7A3}' => previous.is_ascii_alphabetic(),
        '[' => previous != ' ',
        _ => "'({},;!*~^=&$+".contains(c),
    }
}
