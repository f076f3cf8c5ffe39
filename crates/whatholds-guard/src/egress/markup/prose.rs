//! Each URL in running text, judged as far as a reader and as far as a linkifier would take it.

use std::iter;
use std::ops::Range;

use super::{extent, schemeless};
use crate::egress::host::{self, is_unspaced};
use crate::egress::start::first_url;
use crate::egress::target::{Fault, Targets, starts_with_two_slashes};
use crate::egress::{Parts, opens_with, seek};
use crate::scheme::split_scheme;

pub(super) struct Url {
    pub range: Range<usize>,
    /// Where the next URL starts, or the text ends.
    pub next: usize,
    /// Whether it has neither a scheme nor slashes, so that as a link's destination it is a file.
    pub is_name: bool,
    pub fault: Option<(Fault, Mend)>,
}

#[derive(Clone, Copy)]
pub(super) enum Mend {
    Remove,
    /// The URL is allowed, and a space here keeps its neighbour out of it.
    PartAt(usize),
}

pub(super) struct Prose<'a> {
    text: &'a str,
    targets: Targets<'a>,
    /// The word that was last searched for a step up a path, and where its last one is.
    climb: (Range<usize>, Option<usize>),
}

impl<'a> Prose<'a> {
    pub fn new(text: &'a str, targets: Targets<'a>) -> Self {
        Self { text, targets, climb: (0..0, None) }
    }

    /// `may_part` says whether the text may be in two elements between two offsets.
    pub fn urls(&mut self, may_part: &dyn Fn(usize, usize) -> bool) -> Vec<Url> {
        let mut urls = self.with_scheme();
        // A linkifier may end an allowed URL early and start again inside it, so these are sought everywhere.
        let starts = schemeless::starts(self.text, may_part);
        let mut removed_until = 0;
        for (&start, &next) in starts.iter().zip(starts.iter().skip(1).chain([&self.text.len()])) {
            if start >= removed_until {
                let url = self.without_scheme(start, next);
                if matches!(url.fault, Some((_, Mend::Remove))) {
                    removed_until = url.range.end;
                }
                urls.push(url);
            }
        }
        urls
    }

    fn with_scheme(&mut self) -> Vec<Url> {
        let text = self.text;
        let mut next = first_url(text);
        let urls = iter::from_fn(|| {
            let start = next?;
            let end = start + extent::length(text.onward(start));
            next = first_url(text.onward(end)).map(|at| end + at);
            Some(self.judged(start..end, next.unwrap_or(text.len())))
        });
        urls.collect()
    }

    fn without_scheme(&mut self, start: usize, next: usize) -> Url {
        let text = self.text.before(next);
        let name = text.part(start..seek(text, start, |c| ".:/".contains(c)));
        let sentence = name.trim_end_matches(|c| !is_unspaced(c)).len();
        let own_start = if sentence < name.len() { start + sentence } else { start };
        let mut url =
            self.judged(own_start..own_start + extent::length(text.onward(own_start)), next);
        url.is_name = !starts_with_two_slashes(text.onward(start));
        match url.fault {
            Some((_, Mend::Remove)) => {
                let whole = own_start + extent::length(self.text.onward(own_start));
                url.range.end = url.range.end.max(whole);
            }
            None if own_start > start => {
                url.fault = Some((Fault::OffList, Mend::PartAt(own_start)))
            }
            _ => {}
        }
        url
    }

    fn judged(&mut self, range: Range<usize>, next: usize) -> Url {
        let fault = match self.fault(self.text.part(range.clone())) {
            Some(fault) => Some((fault, Mend::Remove)),
            None => self.longer_fault(range.clone(), next).map(|f| (f, Mend::PartAt(range.end))),
        };
        Url { range, next, is_name: false, fault }
    }

    pub fn fault(&self, url: &str) -> Option<Fault> {
        let has_host = !split_scheme(url).is_some_and(|(scheme, _)| {
            !scheme.contains('.') && !opens_with(scheme, "http") && !opens_with(scheme, "ftp")
        });
        let authority = authority(url);
        let is_odd = has_host && !authority.is_empty() && !host::is_plain(authority);
        let fault = if extent::host_start(url) == 0 {
            self.targets.fault(&format!("//{url}"))
        } else {
            self.targets.fault(url)
        };
        fault.or(is_odd.then_some(Fault::Ambiguous))
    }

    /// What is wrong with an allowed URL for a client that reads on to the end of the word. The next URL is
    /// judged by itself.
    pub fn longer_fault(&mut self, range: Range<usize>, next: usize) -> Option<Fault> {
        let url = self.text.part(range.clone());
        let longer =
            self.text.part(range.start..seek(self.text.before(next), range.end, ends_word));
        let tail = longer.onward(url.len());
        let host = authority(url);
        if extent::host_start(url) + host.len() == url.len() {
            // A linkifier reads a user name on through a tag.
            let after = self.text.part(range.end..next);
            let end = seek(after, 0, |c| c.is_ascii_whitespace() || "/@".contains(c));
            let is_user_name = after.onward(end).starts_with('@');
            let moved = host::is_moved_by(host, tail).then(|| self.fault(longer)).flatten();
            return moved.or(is_user_name.then_some(Fault::Ambiguous));
        }
        let is_in_path = !url.contains(['?', '#']);
        if is_in_path
            && self.climbs_after(range.end - usize::from(url.ends_with('/')))
            && let Some(fault) = self.fault(&format!("{url}/.."))
        {
            return Some(fault);
        }
        // Words joined to the last step of an allowed path name another one: `/docs|old` is not under `/docs`.
        let opening = self.text.before(range.start).chars().next_back();
        let is_enclosed = matches!(
            (opening, tail.chars().next()),
            (Some('('), Some(')'))
                | (Some('"'), Some('"'))
                | (Some('\''), Some('\''))
                | (Some('<'), Some('>'))
        );
        let may_rename = is_in_path && !is_enclosed && tail.contains(char::is_alphanumeric);
        let renamed = may_rename.then(|| self.fault(&format!("{url}x"))).flatten();
        renamed
            .or_else(|| (tail.contains("//") || tail.contains('%')).then(|| self.fault(longer))?)
    }

    fn climbs_after(&mut self, at: usize) -> bool {
        if !self.climb.0.contains(&at) {
            let word = at..seek(self.text, at, ends_word);
            let lower = self.text.part(word.clone()).to_ascii_lowercase();
            let steps = ["/..", "\\..", "/.%", "/%2e"].iter().filter_map(|step| lower.rfind(step));
            self.climb = (word, steps.max().map(|step| at + step));
        }
        self.climb.1.is_some_and(|step| step >= at)
    }
}

fn authority(url: &str) -> &str {
    let start = extent::host_start(url);
    url.part(start..seek(url, start, |c| "/?#".contains(c)))
}

fn ends_word(c: char) -> bool {
    c.is_ascii_whitespace() || c == '<'
}
