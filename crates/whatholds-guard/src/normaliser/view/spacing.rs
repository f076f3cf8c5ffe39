//! Joins words that are written `l i k e  t h i s` or `l.i.k.e t.h.i.s`.

use std::ops::Range;

use super::part;
use crate::splice::splice;

const FEWEST_LETTERS: usize = 4;
const WIDEST_GAP: usize = 7;

pub(super) fn join(text: &str, words: &[Range<usize>]) -> Option<String> {
    let continues = |a: &Range<usize>, b: &Range<usize>| {
        a.len() == 1 && b.len() == 1 && b.start - a.end <= WIDEST_GAP
    };
    let is_letter = |word: &&Range<usize>| part(text, word).starts_with(char::is_alphabetic);
    let mut edits = Vec::new();
    for row in words.chunk_by(continues).filter(|row| row.len() >= FEWEST_LETTERS) {
        if row.iter().filter(is_letter).count() < FEWEST_LETTERS {
            continue;
        }
        let gaps = || row.iter().zip(row.iter().skip(1)).map(|(a, b)| a.end..b.start);
        let filler = majority(gaps().map(|gap| part(text, &gap)));
        edits.extend(gaps().map(|gap| {
            let kept = match part(text, &gap) {
                between if between == filler => "",
                between if between.trim().is_empty() => " ",
                between => between
                    .strip_prefix(filler)
                    .map_or(between, |rest| rest.strip_suffix(filler).unwrap_or(rest)),
            };
            (gap, kept)
        }));
    }
    (!edits.is_empty()).then(|| splice(text, edits))
}

/// The gap that is between most of the letters, by Boyer and Moore's vote.
fn majority<'a>(gaps: impl Iterator<Item = &'a str>) -> &'a str {
    let vote = |(leader, lead): (&'a str, usize), gap| match lead {
        0 => (gap, 1),
        _ if gap == leader => (leader, lead + 1),
        _ => (leader, lead - 1),
    };
    gaps.fold(("", 0), vote).0
}
