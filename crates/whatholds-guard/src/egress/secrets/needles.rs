//! Matching runs of a secret's letters and digits: forwards, backwards and in ROT13.

use std::cell::LazyCell;
use std::ops::Range;
use std::{iter, mem};

use super::skeleton::{places, symbols};
use super::view::View;

/// The shortest piece, and the length of the runs that are looked up.
const GRAM: usize = 4;

/// The shortest piece that counts as whole words, and the shortest that counts anywhere.
const SHORTEST: (usize, usize) = (GRAM, 6);

/// The same for a secret of digits alone, which other numbers match by chance more often.
pub(super) const SHORTEST_OF_DIGITS: (usize, usize) = (6, 8);

/// A secret has left once half of its symbols have, and this many more.
const MARGIN: usize = 4;

/// A part of a secret, found in a text.
pub(super) struct Piece {
    pub secret: usize,
    /// Which of the secret's symbols.
    pub part: Range<usize>,
    /// Where in the source.
    pub place: Range<usize>,
}

pub(super) struct Needles<'a> {
    secrets: &'a [String],
    /// How many symbols each secret has.
    lengths: Vec<usize>,
    spellings: Vec<Spelling>,
    /// A hash table of each run of each spelling. A slot holds the index of the last run put in it.
    slots: Vec<u32>,
    grams: Vec<Gram>,
}

/// So many that most runs of a text fall on an empty slot.
const SLOTS_PER_GRAM: usize = 16;

struct Gram {
    spelling: usize,
    offset: usize,
    /// The run that was in its slot before it.
    previous: u32,
}

struct Spelling {
    secret: usize,
    symbols: Vec<u8>,
    is_reversed: bool,
    shortest: (usize, usize),
}

impl<'a> Needles<'a> {
    pub fn new(secrets: &'a [String]) -> Self {
        let (mut lengths, mut spellings) = (Vec::new(), Vec::new());
        for (secret, plain) in secrets.iter().map(|secret| symbols(secret)).enumerate() {
            lengths.push(plain.len());
            let all_digits = plain.iter().all(u8::is_ascii_digit);
            let shortest = if all_digits { SHORTEST_OF_DIGITS } else { SHORTEST };
            let reversed = plain.iter().rev().copied().collect();
            let rotated = plain.iter().copied().map(rot13).collect();
            let forms = [(plain, false), (reversed, true), (rotated, false)];
            spellings.extend(forms.map(|(symbols, is_reversed)| Spelling {
                secret,
                symbols,
                is_reversed,
                shortest,
            }));
        }
        let total: usize = spellings.iter().map(|spelling| spelling.symbols.len()).sum();
        let mut slots = vec![u32::MAX; total * SLOTS_PER_GRAM];
        let mut grams = Vec::with_capacity(total);
        for (spelling, Spelling { symbols, .. }) in spellings.iter().enumerate() {
            for (offset, gram) in symbols.array_windows().enumerate() {
                let index = slot_of(gram, slots.len());
                let Some(slot) = slots.get_mut(index) else { continue };
                let previous = mem::replace(slot, grams.len() as u32);
                grams.push(Gram { spelling, offset, previous });
            }
        }
        Self { secrets, lengths, spellings, slots, grams }
    }

    /// Whether this many of a secret's symbols give it away.
    pub fn is_enough(&self, secret: usize, count: usize) -> bool {
        self.lengths.get(secret).is_some_and(|&length| count >= length.min(length / 2 + MARGIN))
    }

    pub fn find(&self, view: &View<'_>, pieces: &mut Vec<Piece>) {
        for (start, text) in view.stretches() {
            let mut add = |secret, part, place: Range<usize>| {
                let place = view.origin(start + place.start..start + place.end).range();
                pieces.push(Piece { secret, part, place });
            };
            self.find_verbatim(text, &mut add);
            self.find_runs(text, &mut add);
        }
    }

    /// This finds a secret however short it is, and takes its punctuation with it.
    fn find_verbatim(&self, text: &str, add: &mut impl FnMut(usize, Range<usize>, Range<usize>)) {
        for (index, (secret, &length)) in self.secrets.iter().zip(&self.lengths).enumerate() {
            let secret = secret.trim();
            if (1..=text.len()).contains(&secret.len()) {
                let found = memchr::memmem::find_iter(text.as_bytes(), secret);
                found.for_each(|at| add(index, 0..length, at..at + secret.len()));
            }
        }
    }

    fn find_runs(&self, text: &str, add: &mut impl FnMut(usize, Range<usize>, Range<usize>)) {
        let symbols = symbols(text);
        let places = LazyCell::new(|| places(text));
        for (at, gram) in symbols.array_windows().enumerate() {
            for (spelling, offset) in self.candidates(gram) {
                let Some(run) = spelling.run(offset, &symbols, at) else { continue };
                let Some(counted) = spelling.counted(run, &places) else { continue };
                let part = spelling.part(offset + counted.start - at, counted.len());
                if let (Some(first), Some(last)) =
                    (places.get(counted.start), places.get(counted.end - 1))
                {
                    add(spelling.secret, part, first.start as usize..last.end as usize);
                }
            }
        }
    }

    fn candidates(&self, gram: &[u8; GRAM]) -> impl Iterator<Item = (&Spelling, usize)> {
        let get = |index: &u32| self.grams.get(*index as usize);
        let last = self.slots.get(slot_of(gram, self.slots.len())).and_then(get);
        iter::successors(last, move |gram| get(&gram.previous))
            .filter_map(|gram| Some((self.spellings.get(gram.spelling)?, gram.offset)))
    }
}

impl Spelling {
    /// The symbols of the text that agree with this from `offset` on, unless those before do too.
    fn run(&self, offset: usize, symbols: &[u8], at: usize) -> Option<Range<usize>> {
        let (own_before, own) = self.symbols.split_at_checked(offset)?;
        let (before, rest) = symbols.split_at_checked(at)?;
        if own_before.last().is_some_and(|last| before.last() == Some(last)) {
            return None;
        }
        let length = own.iter().zip(rest).take_while(|(own, other)| own == other).count();
        (length >= GRAM).then_some(at..at + length)
    }

    /// A short run could be chance, so only the whole words in it count.
    fn counted(&self, run: Range<usize>, places: &[Range<u32>]) -> Option<Range<usize>> {
        let (as_words, anywhere) = self.shortest;
        if run.len() >= anywhere {
            return Some(run);
        }
        let is_edge = |&at: &usize| {
            let before = at.checked_sub(1).and_then(|at| places.get(at));
            before.zip(places.get(at)).is_none_or(|(before, after)| before.end != after.start)
        };
        let mut edges = (run.start..=run.end).filter(is_edge);
        Some(edges.next()?..edges.next_back()?).filter(|words| words.len() >= as_words)
    }

    fn part(&self, offset: usize, length: usize) -> Range<usize> {
        let start = if self.is_reversed { self.symbols.len() - offset - length } else { offset };
        start..start + length
    }
}

fn slot_of(gram: &[u8; GRAM], slots: usize) -> usize {
    let hash = u32::from_le_bytes(*gram).wrapping_mul(0x9E37_79B1);
    ((u64::from(hash) * slots as u64) >> u32::BITS) as usize
}

fn rot13(symbol: u8) -> u8 {
    match symbol {
        b'a'..=b'm' => symbol + 13,
        b'n'..=b'z' => symbol - 13,
        _ => symbol,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookup_gives_few_candidates() {
        let secrets = ["abcdefghijklmnopqrstuvwxyz0123456789".to_owned()];
        let needles = Needles::new(&secrets);
        for gram in secrets[0].as_bytes().array_windows() {
            assert!((1..=4).contains(&needles.candidates(gram).count()), "{gram:?}");
        }
    }
}
