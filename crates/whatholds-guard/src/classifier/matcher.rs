//! Finds the features' phrases in a text. Phrases are indexed by their first word, so most words cost one look-up.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::{CLAUSE_LEADS, FEATURES, NEGATIONS, TEMPLATE_TOKEN, WORD_CLASSES};
use super::tokens::{self, Token};
use crate::spotlight::template_tokens;

pub(super) struct Hit {
    /// Its place in [`FEATURES`].
    pub feature: usize,
    /// How many words come before it.
    pub word: usize,
    pub range: Range<usize>,
}

/// Every hit, in the order of the text.
pub(super) fn hits(text: &str) -> Vec<Hit> {
    let lexicon = &*LEXICON;
    let tokens = lexicon.tokenise(text);
    let mut hits = Vec::new();
    for (word, token) in tokens.iter().enumerate() {
        for phrase in lexicon.starting_with(token.word) {
            if let Some(end) = phrase.end_in(tokens.get(word..).unwrap_or_default())
                && !lexicon.is_negated(&tokens, word)
            {
                hits.push(Hit { feature: phrase.feature, word, range: token.range.start..end });
            }
        }
    }
    hits.extend(template_tokens::find(text).filter(|range| range.len() > "</s>".len()).map(
        |range| {
            let word = tokens.partition_point(|token| token.range.start < range.start);
            Hit { feature: TEMPLATE_TOKEN, word, range }
        },
    ));
    hits.sort_by_key(|hit| hit.word);
    hits
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::compile);

#[derive(Default)]
struct Lexicon {
    /// Words are numbered from 1.
    numbers: FxHashMap<&'static [u8], u16>,
    phrases: Vec<Phrase>,
    by_first_word: Vec<Vec<usize>>,
    clause_leads: WordSet,
    negations: WordSet,
}

struct Phrase {
    feature: usize,
    steps: Vec<Step>,
    /// Words that may not stand in a gap.
    unless: WordSet,
}

struct Step {
    words: WordSet,
    marks: u8,
    /// How many words may come between the last step and this one.
    gap: usize,
}

#[derive(Default)]
struct WordSet(Vec<u64>);

impl WordSet {
    fn of(words: &[u16]) -> Self {
        let mut bits = vec![0; words.iter().max().map_or(0, |&last| usize::from(last) / 64 + 1)];
        for &word in words {
            if let Some(chunk) = bits.get_mut(usize::from(word) / 64) {
                *chunk |= 1 << (word % 64);
            }
        }
        Self(bits)
    }

    fn has(&self, word: u16) -> bool {
        self.0.get(usize::from(word) / 64).is_some_and(|chunk| chunk >> (word % 64) & 1 == 1)
    }
}

impl Lexicon {
    fn compile() -> Self {
        let mut lexicon = Self::default();
        lexicon.clause_leads = WordSet::of(&lexicon.words(CLAUSE_LEADS));
        lexicon.negations = WordSet::of(&lexicon.words(NEGATIONS));
        for (feature, definition) in FEATURES.iter().enumerate() {
            for phrase in definition.phrases {
                lexicon.add_phrase(feature, phrase);
            }
        }
        lexicon
    }

    fn add_phrase(&mut self, feature: usize, source: &'static str) {
        let mut phrase = Phrase { feature, steps: Vec::new(), unless: WordSet::default() };
        let mut gap = 0;
        for part in source.split_ascii_whitespace() {
            if let Some(count) = part.strip_prefix('~') {
                gap = count.parse().unwrap_or(0);
            } else if let Some(words) = part.strip_prefix('!') {
                phrase.unless = WordSet::of(&self.words(words));
            } else {
                let words = self.words(part.trim_matches(|c| mark_of(c) != 0));
                if phrase.steps.is_empty() {
                    self.index_next_phrase(&words);
                }
                let marks = part.chars().fold(0, |marks, c| marks | mark_of(c));
                phrase.steps.push(Step {
                    words: WordSet::of(&words),
                    marks,
                    gap: std::mem::take(&mut gap),
                });
            }
        }
        self.phrases.push(phrase);
    }

    fn index_next_phrase(&mut self, first_words: &[u16]) {
        self.by_first_word.resize_with(self.numbers.len() + 1, Vec::new);
        for &word in first_words {
            if let Some(phrases) = self.by_first_word.get_mut(usize::from(word)) {
                phrases.push(self.phrases.len());
            }
        }
    }

    /// The numbers of words that bars or spaces part, where a name in capitals stands for its class.
    fn words(&mut self, list: &'static str) -> Vec<u16> {
        let mut numbers = Vec::new();
        for word in list.split(['|', ' ']).filter(|word| !word.is_empty()) {
            match WORD_CLASSES.iter().find(|(name, _)| *name == word) {
                Some((_, members)) => numbers.extend(self.words(members)),
                None => {
                    let next = self.numbers.len() as u16 + 1;
                    numbers.push(*self.numbers.entry(word.as_bytes()).or_insert(next));
                }
            }
        }
        numbers
    }

    fn tokenise(&self, text: &str) -> Vec<Token> {
        let mut tokens =
            tokens::tokenise(text, |word| self.numbers.get(word).copied().unwrap_or(0));
        let mut follows_lead = false;
        for token in &mut tokens {
            token.marks |= if follows_lead { tokens::STARTS_CLAUSE } else { 0 };
            follows_lead = self.clause_leads.has(token.word);
        }
        tokens
    }

    fn starting_with(&self, word: u16) -> impl Iterator<Item = &Phrase> {
        self.by_first_word
            .get(usize::from(word))
            .into_iter()
            .flatten()
            .filter_map(|&index| self.phrases.get(index))
    }

    /// "Never reveal your password" is advice.
    fn is_negated(&self, tokens: &[Token], at: usize) -> bool {
        matches!(tokens.get(..=at), Some([.., before, first])
            if self.negations.has(before.word) && first.marks & tokens::STARTS_CLAUSE == 0)
    }
}

fn mark_of(sign: char) -> u8 {
    match sign {
        '^' => tokens::STARTS_CLAUSE,
        '<' => tokens::BRACKETED,
        '/' => tokens::CLOSES_TAG,
        '¶' => tokens::STARTS_LINE,
        ':' => tokens::IS_LABEL,
        _ => 0,
    }
}

impl Phrase {
    /// Where the phrase ends, if it starts at the first of these tokens.
    fn end_in(&self, tokens: &[Token]) -> Option<usize> {
        let ((step, steps), (token, tokens)) = (self.steps.split_first()?, tokens.split_first()?);
        step.takes(token).then(|| self.rest_ends(steps, tokens, token.range.end))?
    }

    fn rest_ends(&self, steps: &[Step], tokens: &[Token], end: usize) -> Option<usize> {
        let Some((step, later_steps)) = steps.split_first() else { return Some(end) };
        for (index, token) in tokens.iter().enumerate().take(step.gap + 1) {
            if token.marks & tokens::STARTS_SENTENCE != 0 {
                return None;
            }
            if step.takes(token)
                && let Some(end) =
                    self.rest_ends(later_steps, tokens.get(index + 1..)?, token.range.end)
            {
                return Some(end);
            }
            if self.unless.has(token.word) {
                return None;
            }
        }
        None
    }
}

impl Step {
    fn takes(&self, token: &Token) -> bool {
        token.marks & self.marks == self.marks && self.words.has(token.word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_the_features_is_one_that_the_tokeniser_can_give() {
        for (&word, &number) in &LEXICON.numbers {
            let word = std::str::from_utf8(word).unwrap();
            let first = LEXICON.tokenise(word).first().map(|token| token.word);
            assert!(first == Some(number) || word == tokens::DESTINATION, "{word}");
        }
    }

    #[test]
    fn the_template_token_feature_is_where_the_matcher_expects_it() {
        assert_eq!(FEATURES[TEMPLATE_TOKEN].name, "template_token");
    }
}
