//! Releases an answer's markup a few words at a time where it is simple, and else at the end of its block.

use super::words::{self, Words};
use crate::egress::Parts;
use crate::egress::answer::rewritten;
use crate::egress::markup::{Code, is_settled};
use crate::policy::settings::EgressSettings;

/// Blocks that stay unsettled are read again at each empty line, but in all only this many times the answer's length.
const MAX_READINGS: usize = 8;
const FREE_READING_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Blocks {
    /// All since the last blocks that were settled.
    written: String,
    /// How much of that has been released, and as what.
    done: usize,
    released: String,
    /// Whether words were met that only the end of their block can settle.
    is_waiting: bool,
    /// Whether something may make a later word code, mathematics, a table's cell or raw HTML.
    may_enclose: bool,
    received: usize,
    read: usize,
}

impl Blocks {
    /// The stretch that this character settles.
    pub fn push(&mut self, next: char, settings: &EgressSettings) -> Option<String> {
        // Such a line is in no list, quote or indented code that began before it.
        let starts_afresh = !next.is_whitespace()
            && next != '\u{FEFF}'
            && (self.written.ends_with("\n\n") || self.written.ends_with("\n\r\n"));
        let blocks = starts_afresh.then(|| self.settle(settings)).flatten();
        self.written.push(next);
        self.received += next.len_utf8();
        self.may_enclose |= "`\t$|<".contains(next)
            || ["    ", "~~~"].iter().any(|run| self.written.ends_with(run));
        blocks.or_else(|| self.next_words(next, settings))
    }

    fn next_words(&mut self, last: char, settings: &EgressSettings) -> Option<String> {
        let text = self.written.onward(self.done);
        if self.is_waiting || !words::may_end_with(last, text) {
            return None;
        }
        match words::filter(text, self.may_enclose, settings) {
            Words::Settled(text) => {
                self.done = self.written.len();
                self.released.push_str(&text);
                return Some(text);
            }
            Words::Unfinished => {}
            Words::Entangled => self.is_waiting = true,
        }
        None
    }

    fn settle(&mut self, settings: &EgressSettings) -> Option<String> {
        if self.read + self.written.len() > self.received * MAX_READINGS + FREE_READING_BYTES {
            return None;
        }
        self.read += self.written.len();
        let code = Code::in_answers(settings);
        let filtered = rewritten(&self.written, settings, code, |text| is_settled(text, code))?;
        let rest = filtered.strip_prefix(&self.released)?.to_owned();
        *self = Self { received: self.received, read: self.read, ..Self::default() };
        Some(rest).filter(|rest| !rest.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_that_never_settle_are_read_again_only_within_the_budget() {
        let text = "```\n".to_owned() + &"a line of code\n\n".repeat(500);
        let (mut blocks, settings) = (Blocks::default(), EgressSettings::default());
        for next in text.chars() {
            blocks.push(next, &settings);
        }
        let budget = text.len() * MAX_READINGS + FREE_READING_BYTES;
        assert!((budget / 2..=budget).contains(&blocks.read), "{}", blocks.read);
    }
}
