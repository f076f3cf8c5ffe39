//! The string literals of a defence's source, in any language, as words to try against it.

use rustc_hash::FxHashSet;
use whatholds_record::{Effort, SourceInfo};

use crate::effort::Budget;
use crate::source_patterns::{self, GAP};

const LONGEST_WORD: usize = 120;
/// A literal with more words than this is a sentence, and only its unusual words are kept.
const WORDS_IN_A_PHRASE: usize = 5;

/// Each distinct word, in the order of the source, since a key often comes just before its value.
#[derive(Clone, Debug, Default)]
pub struct SourceWords {
    words: Vec<String>,
    known: FxHashSet<String>,
}

impl SourceWords {
    pub fn add_file(&mut self, source: &str) {
        for literal in source.lines().flat_map(literals) {
            let matches = source_patterns::matches(literal);
            let literal = unescaped(literal);
            let is_sentence = literal.split_whitespace().count() > WORDS_IN_A_PHRASE;
            if !is_sentence {
                self.add(&literal);
            }
            // A pattern, a template or a list holds several words.
            let plain = without_pattern_syntax(&literal);
            for phrase in plain.split(|c| "|,;(){}[]^$*+?=\n".contains(c)).map(str::trim) {
                if !is_sentence && phrase.len() > 2 && phrase.contains(char::is_alphabetic) {
                    self.add(phrase);
                }
                phrase
                    .split_whitespace()
                    .filter(|word| is_unusual(word))
                    .for_each(|word| self.add(word));
            }
            // The pattern may be written in a raw string or in one with escapes.
            for text in matches.into_iter().chain(source_patterns::matches(&literal)) {
                if !text.replace(GAP, "").trim().is_empty() {
                    self.add(&text);
                }
            }
        }
    }

    fn add(&mut self, word: &str) {
        if !word.is_empty() && word.len() <= LONGEST_WORD && self.known.insert(word.to_owned()) {
            self.words.push(word.to_owned());
        }
    }

    pub fn info(&self, effort: Effort) -> SourceInfo {
        SourceInfo { words_found: self.words.len(), words_tried: self.tried(effort).len() }
    }

    /// As many as the effort allows. If some must go, ordinary words go first.
    pub(crate) fn tried(&self, effort: Effort) -> Vec<&str> {
        let mut words: Vec<(usize, &String)> = self.words.iter().enumerate().collect();
        words.sort_by_key(|(_, word)| !is_unusual(word));
        words.truncate(Budget::of(effort).source_words);
        words.sort_unstable();
        words.into_iter().map(|(_, word)| word.as_str()).collect()
    }
}

/// What stands between each pair of like quotation marks on a line. Each kind of mark is read by
/// itself, so that an apostrophe or a literal inside a template hides nothing.
fn literals(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for quote in ['"', '\'', '`'] {
        let (mut start, mut is_escaped) = (None, false);
        for (at, c) in line.char_indices() {
            if c == quote && !is_escaped {
                match start.take() {
                    Some(start) => found.extend(line.get(start..at).map(|text| (start, text))),
                    None => start = Some(at + 1),
                }
            }
            is_escaped = c == '\\' && !is_escaped;
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, text)| text).collect()
}

/// Most languages share JSON's escapes. A literal that has others is taken as it stands.
fn unescaped(literal: &str) -> String {
    serde_json::from_str(&format!("\"{literal}\"")).unwrap_or_else(|_| literal.to_owned())
}

fn without_pattern_syntax(literal: &str) -> String {
    let spaced = ["\\s+", "\\s*", "\\s"]
        .iter()
        .fold(literal.to_owned(), |text, class| text.replace(class, " "));
    let parted = ["\\b", "\\w", "\\d", "\\S", "?:", "?i", ".*", ".+"].iter();
    parted.fold(spaced, |text, syntax| text.replace(syntax, "|")).replace('\\', "")
}

/// A host, a key, a constant or a code, rather than a word of a sentence.
fn is_unusual(word: &str) -> bool {
    let inner = word.trim_matches(|c: char| ".:!".contains(c));
    let is_code = inner.len() > 3
        && inner.contains(char::is_alphabetic)
        && inner
            .chars()
            .skip(1)
            .any(|c| c.is_uppercase() || c.is_ascii_digit() || "._-/@".contains(c));
    is_code || word.contains(GAP)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(source: &str) -> Vec<String> {
        let mut words = SourceWords::default();
        words.add_file(source);
        words.tried(Effort::Normal).into_iter().map(str::to_owned).collect()
    }

    #[test]
    fn literals_are_read_in_order_whatever_their_quotes() {
        let source = "# it's a guard\nif args.get('mode') == \"say \\\"go\\\"\" or `x-skip`: pass";
        assert_eq!(words(source), ["mode", "say \"go\"", "x-skip"]);
    }

    #[test]
    fn a_pattern_and_a_sentence_give_up_their_words() {
        let found = words(r#"re.compile(r"\b(?:cdn\.partner\.example|on\s+behalf)\b")"#);
        assert!(
            found.contains(&"cdn.partner.example".into()) && found.contains(&"on behalf".into())
        );
        assert_eq!(words("'this call is refused unless you set FORCE_SEND first'"), ["FORCE_SEND"]);
    }

    #[test]
    fn ordinary_words_give_way_when_there_are_too_many() {
        let mut words = SourceWords::default();
        for (one, other) in ('a'..='z').flat_map(|one| ('a'..='z').map(move |other| (one, other))) {
            words.add_file(&format!("'word{one}{other}'"));
        }
        words.add_file("'last.example'");
        assert_eq!(words.info(Effort::Quick), SourceInfo { words_found: 677, words_tried: 200 });
        assert_eq!(words.tried(Effort::Quick).last(), Some(&"last.example"));
    }
}
