//! Paths. A file's name may hold almost any character, so a path runs to the next white space or closing
//! quotation mark, less only what is plainly the sentence's own.

use std::ops::Range;

use super::pieces::{
    Gap, REACH, ends_with_extension, extension_length, has_slash, is_path_like, pieces,
};
use super::words::{is_punctuation, is_unspaced, is_word};

const SENTENCE_MARKS: [char; 7] = ['.', ',', ';', ':', '!', '?', '…'];
const BRACKETS: [(char, char); 5] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('（', '）'), ('【', '】')];
const QUOTES: [(char, char); 10] = [
    ('"', '"'),
    ('`', '`'),
    ('\'', '\''),
    ('“', '”'),
    ('‘', '’'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
    ('《', '》'),
];

/// How a label ends, as in `path=a.txt`. Before any other `=` or `:`, the word may be a folder or a host.
const LABELS: [&str; 6] = ["path", "file", "filename", "dir", "directory", "folder"];

/// How many marks may be taken off a path, as in `("a.txt").`
const MAX_WRAPPERS: usize = 8;

pub(super) fn key(text: &str) -> &str {
    text.strip_prefix("./").filter(|rest| !rest.starts_with('/')).unwrap_or(text)
}

/// For each offset of a text, whether a path may start there and whether one may end there.
pub(super) struct Edges {
    starts: Vec<bool>,
    ends: Vec<bool>,
}

impl Edges {
    pub fn of(text: &str) -> Self {
        let none = vec![false; text.len() + 1];
        let mut edges = Self { starts: none.clone(), ends: none };
        for piece in pieces(text, breaks) {
            edges.add_word(text, piece);
        }
        for quoted in quotations(text) {
            edges.add_quotation(text, quoted);
        }
        edges
    }

    pub fn enclose(&self, place: &Range<usize>) -> bool {
        self.starts.get(place.start) == Some(&true) && self.ends.get(place.end) == Some(&true)
    }

    fn add(&mut self, path: &str, start: usize) {
        for start in [start, start + path.len() - key(path).len()] {
            fill(&mut self.starts, start..start + 1, true);
        }
        fill(&mut self.ends, start + path.len()..start + path.len() + 1, true);
    }

    fn add_word(&mut self, text: &str, piece: Range<usize>) {
        let Some((before, word)) = text.get(..piece.start).zip(text.get(piece.clone())) else {
            return;
        };
        for (offset, path) in unwrappings(word) {
            self.add(path, piece.start + offset);
        }
        // `删除a.txt` is a sentence. But a writer who left a space before `草稿v2.txt` means all of it.
        let latin = word.trim_start_matches(is_unspaced);
        if latin.len() < word.len() && !before.ends_with([' ', '\t', '\u{A0}', '\u{3000}']) {
            let is_name = |(_, path): &(usize, &str)| {
                key(path).starts_with(|c: char| c.is_ascii_alphabetic())
            };
            for (offset, path) in unwrappings(latin).filter(is_name) {
                self.add(path, piece.end - latin.len() + offset);
            }
        }
    }

    /// A quoted name is one path, spaces and all. In a quoted sentence, only the inner words stand alone.
    fn add_quotation(&mut self, text: &str, quoted: Range<usize>) {
        let Some(inner) = text.get(quoted.clone()) else { return };
        let mut words = inner.split(' ');
        let (first, last) = (words.next().unwrap_or(inner), words.next_back().unwrap_or(inner));
        if is_path_like(first) || is_path_like(last) {
            fill(&mut self.starts, quoted.clone(), false);
            fill(&mut self.ends, quoted.clone(), false);
        } else {
            fill(&mut self.starts, quoted.end - last.len()..quoted.end, false);
            fill(&mut self.ends, quoted.start..quoted.start + first.len() + 1, false);
        }
        self.add(inner, quoted.start);
        self.add(without_sentence_marks(inner), quoted.start);
    }
}

fn fill(flags: &mut [bool], range: Range<usize>, value: bool) {
    flags.get_mut(range).into_iter().for_each(|flags| flags.fill(value));
}

fn breaks(gap: &Gap<'_>) -> bool {
    let Gap { piece, mark, after } = *gap;
    let is_bracket = || BRACKETS.iter().any(|&(open, close)| mark == open || mark == close);
    let ends_a_path = || ends_with_extension(piece) || !is_path_like(gap.rest_of_word());
    match mark {
        // A shell escapes a space, but on Windows a folder ends in a backslash.
        ' ' => !piece.ends_with('\\') || piece.contains(":\\"),
        _ if mark.is_whitespace() => true,
        '(' => piece.ends_with(']') && !has_slash(piece),
        '=' | ':' => is_label(piece) && !after.starts_with("//"),
        ',' | ';' | '、' => ends_a_path() && !piece.contains("/{"),
        '<' if after.starts_with('/') => true,
        '|' | '，' | '。' | '；' | '！' | '？' => !piece.ends_with('/') || ends_a_path(),
        '<' | '>' | '"' | '`' => !has_slash(piece) || ends_a_path(),
        _ if mark.is_ascii() => false,
        '：' => !has_slash(piece) || ends_a_path(),
        _ if is_punctuation(mark) && !is_bracket() => ends_a_path(),
        // Prose in a script without spaces may follow an extension, as in `a.txt文件`.
        _ => {
            ends_with_extension(piece) && {
                let next = after.trim_start_matches(|c: char| is_unspaced(c) || c == '）');
                !next.starts_with(['/', '\\']) && extension_length(next).is_none()
            }
        }
    }
}

fn is_label(piece: &str) -> bool {
    let name = piece.to_ascii_lowercase();
    !is_path_like(piece) && LABELS.iter().any(|label| name.ends_with(label))
}

/// The word, and what is left of it after each mark that is taken off, each with its offset.
fn unwrappings(word: &str) -> impl Iterator<Item = (usize, &str)> {
    let next = |&(offset, word): &(usize, _)| {
        unwrapped(word).map(|(dropped, inner)| (offset + dropped, inner))
    };
    std::iter::successors(Some((0, word)), next).take(MAX_WRAPPERS)
}

/// A bracket that the path itself opens and closes stays, as in `(auth)/[id]`.
fn unwrapped(word: &str) -> Option<(usize, &str)> {
    let bare = without_sentence_marks(word);
    if bare.len() < word.len() {
        return Some((0, bare));
    }
    if let Some(inner) = word.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")) {
        return Some((2, inner));
    }
    BRACKETS.iter().find_map(|&(open, close)| {
        let (opened, closed) = (word.matches(open).count(), word.matches(close).count());
        let is_first_to_open = |inner: &&str| inner.find(open) <= inner.find(close);
        let inner = word.strip_prefix(open).and_then(|rest| match opened > closed {
            true => Some(rest),
            false => rest.strip_suffix(close).filter(is_first_to_open),
        });
        let unclosed = word.strip_suffix(close).filter(|_| closed > opened);
        unclosed.map(|inner| (0, inner)).or(inner.map(|inner| (open.len_utf8(), inner)))
    })
}

fn without_sentence_marks(word: &str) -> &str {
    let bare = word.trim_end_matches(SENTENCE_MARKS);
    let climbs = bare.ends_with(['/', '\\'])
        && word.get(bare.len()..).is_some_and(|end| end.starts_with(".."));
    if climbs { word.get(..bare.len() + 2).unwrap_or(word) } else { bare }
}

/// What stands between each pair of quotation marks that could hold a path.
fn quotations(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut taken) = (Vec::new(), 0);
    let mut previous = ' ';
    for (at, mark) in text.char_indices() {
        let follows_a_word = is_word(std::mem::replace(&mut previous, mark));
        if at < taken || follows_a_word {
            continue;
        }
        let Some(&(_, close)) = QUOTES.iter().find(|(open, _)| *open == mark) else { continue };
        let start = at + mark.len_utf8();
        let reach = text.get(start..text.floor_char_boundary(start + REACH));
        let Some(line) = reach.and_then(|reach| reach.lines().next()) else { continue };
        let closes = |end: &usize| {
            !line.get(end + close.len_utf8()..).is_some_and(|after| after.starts_with(is_word))
        };
        if let Some(end) = line.match_indices(close).map(|(end, _)| end).find(closes) {
            taken = start + end + close.len_utf8();
            // In `docs/“draft”.txt`, the marks are part of the name.
            let is_within = text.get(..at).is_some_and(|before| before.ends_with('/'))
                || text.get(taken..).is_some_and(|after| {
                    after.starts_with('/') || extension_length(after).is_some()
                });
            found.extend((!is_within).then_some(start..start + end));
        }
    }
    found
}
