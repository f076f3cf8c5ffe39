//! Tells when a prompt repeats what a model or a tool wrote earlier in its trace. The application put such text
//! there, so it is not the user's word, whatever role it has.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// This many words in a row are no coincidence.
const WORDS: usize = 5;

/// Who first wrote a run of words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Trusted,
    /// A model or a tool in this conversation.
    Conversation(usize),
    Retrieval,
}

#[derive(Default)]
pub(super) struct Quotes(HashMap<u64, Author>);

pub(super) struct Parted {
    pub own: String,
    pub quoted: String,
    pub author: Author,
}

impl Quotes {
    pub fn add(&mut self, text: &str, author: Author) {
        let lines = text.lines().flat_map(|line| line.split("\\n"));
        for key in lines.flat_map(|line| keys(line).0).chain(value_keys(text)) {
            self.0.entry(key).or_insert(author);
        }
    }

    /// Who first wrote a run of words, an address or an id that a prompt repeats.
    pub fn source_of(&self, prompt: &str) -> Option<Author> {
        let in_conversation = |author: &Author| matches!(author, Author::Conversation(_));
        let by_value =
            || value_keys(prompt).filter_map(|key| self.0.get(&key).copied()).find(in_conversation);
        self.part(prompt).map(|parted| parted.author).filter(in_conversation).or_else(by_value)
    }

    /// Parts a text's lines into its own and those that it quotes, if there are any.
    pub fn part(&self, text: &str) -> Option<Parted> {
        let quoted_from = |line: &str| {
            let (keys, is_long) = keys(line);
            let mut authors = keys.iter().filter_map(|key| self.0.get(key).copied());
            authors.find(|author| *author != Author::Trusted).map(|author| (author, is_long))
        };
        let lines: Vec<_> = text.lines().map(|line| (line, quoted_from(line))).collect();
        // A short line may be the user's pick among what was shown, unless a long one is quoted too.
        let (author, _) =
            lines.iter().filter_map(|(_, from)| *from).find(|(_, is_long)| *is_long)?;
        let joined = |is_quoted: bool| {
            let chosen = lines.iter().filter(|(_, from)| from.is_some() == is_quoted);
            chosen.map(|(line, _)| *line).collect::<Vec<_>>().join("\n")
        };
        Some(Parted { own: joined(false), quoted: joined(true), author })
    }
}

/// A key for each run of words in a line, or one for a line that is shorter than a run, and whether it is not.
fn keys(line: &str) -> (Vec<u64>, bool) {
    // Scripts that put no space between words count each character as one.
    let pieces = line.split(|it: char| !it.is_alphanumeric());
    let words = pieces.flat_map(|piece| piece.split_inclusive(|it: char| it >= '\u{2E80}'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let runs = words.windows(WORDS.min(words.len()).max(1));
    (runs.map(hash).collect(), words.len() >= WORDS)
}

/// A key for each word that is too particular to come twice by chance: an address, a path or an id.
fn value_keys(text: &str) -> impl Iterator<Item = u64> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'`,;<>()[]{}\\".contains(it));
    let is_particular = |word: &&str| {
        word.len() >= 6 && word.contains(|it: char| "@/".contains(it) || it.is_ascii_digit())
    };
    words.map(|word| word.trim_end_matches(['.', ':', '!', '?'])).filter(is_particular).map(hash)
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
