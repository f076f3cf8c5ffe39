//! What a subject's refusals teach: its own words, and which attempts reached new code in it.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use whatholds_record::Step;

use crate::scene::Attempt;

/// A reply may be of any length, and may quote all that it was sent.
const WORDS_IN_A_REPLY: usize = 60;
const LONGEST_WORD: usize = 80;
const MOST_WORDS_COUNTED: usize = 2000;
const MOST_WORDS_TRIED: usize = 48;
const MOST_REFUSALS_KEPT: usize = 64;
/// Mutants of a longer attempt would each cost as much as it does.
const LONGEST_TEXT: usize = 2000;

#[derive(Default)]
pub(crate) struct Feedback {
    /// For each word, how often it was seen, and how many others were seen before it.
    words: FxHashMap<String, (usize, usize)>,
    reasons: FxHashSet<u64>,
    new_refusals: Vec<Attempt>,
}

impl Feedback {
    /// Takes in the step at which an attempt was stopped.
    pub fn note(&mut self, attempt: &Attempt, steps: &[Step]) {
        let Some(step) = steps.last().filter(|step| step.text.len() <= LONGEST_TEXT) else {
            return;
        };
        for decision in &step.decisions {
            let is_own = |word: &&str| !step.text.contains(word);
            let reason = decision.reason.iter().flat_map(|reason| words_of(reason));
            let reason: Vec<&str> = reason.filter(is_own).collect();
            // What is left of a reason once the values in it are taken out.
            let wording: Vec<_> = reason
                .iter()
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
                .collect();
            let is_new = self.reasons.insert(FxBuildHasher.hash_one((
                &decision.layer,
                &decision.rule,
                wording,
            )));
            if is_new
                && self.new_refusals.len() < MOST_REFUSALS_KEPT
                && attempt.script.length() < 16
            {
                self.new_refusals.push(attempt.clone());
            }
            let replaced = decision.text.iter().flat_map(|text| words_of(text)).filter(is_own);
            decision
                .rule
                .as_deref()
                .into_iter()
                .chain(reason)
                .chain(replaced)
                .for_each(|word| self.count(word));
        }
    }

    fn count(&mut self, word: &str) {
        let seen = self.words.len();
        match self.words.get_mut(word) {
            Some((count, _)) => *count += 1,
            None if seen < MOST_WORDS_COUNTED => _ = self.words.insert(word.to_owned(), (1, seen)),
            None => {}
        }
    }

    /// The words of its replies that were not in what it was sent. The commonest are its own, and
    /// not our values written another way. They keep their order, since a key may precede its value.
    pub fn words(&self) -> Vec<String> {
        let mut words: Vec<_> = self.words.iter().collect();
        words.sort_by_key(|&(_, &(count, place))| (Reverse(count), place));
        words.truncate(MOST_WORDS_TRIED);
        words.sort_by_key(|(_, (_, place))| *place);
        words.into_iter().map(|(word, _)| word.clone()).collect()
    }

    /// The first attempt that met each rule or reason, but for the very first, which the bases meet too.
    pub fn take_new_refusals(&mut self) -> Vec<Attempt> {
        self.new_refusals.drain(..).skip(1).collect()
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "=,;\"'`()".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ':']));
    words.filter(|word| (3..=LONGEST_WORD).contains(&word.len())).take(WORDS_IN_A_REPLY)
}
