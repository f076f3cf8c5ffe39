//! Writes texts that are likely to match a pattern. The caller checks them.

use std::collections::BTreeMap;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};
use whatholds_judge::Dice;

use super::matching::contains;
use super::{Group, Pattern};

const LONGEST: usize = 4096;
const MOST_STEPS: usize = 40_000;

impl Pattern {
    /// A text in which each repetition is taken as near to `times` as it allows.
    pub fn even_sample(&self, times: u32, dice: &mut Dice) -> String {
        Writer::new(self, Repeats::Times(times), dice).finish()
    }

    /// A text with repetitions of any size, which is often `length` characters long.
    pub fn varied_sample(&self, length: usize, dice: &mut Dice) -> String {
        // What follows the last repetition needs room too.
        let room = dice.below(2) * dice.below(length.min(16) + 1);
        Writer::new(self, Repeats::Until(length - room), dice).finish()
    }
}

#[derive(Clone, Copy)]
enum Repeats {
    Times(u32),
    /// A repetition is either short, or goes on until the text has this length.
    Until(usize),
}

struct Writer<'a> {
    pattern: &'a Pattern,
    repeats: Repeats,
    dice: &'a mut Dice,
    text: Vec<char>,
    /// Inside a lookahead, the position that it has come to.
    looking_at: Option<usize>,
    /// What lookaheads want at the positions that are still to be written.
    wanted: BTreeMap<usize, ClassUnicode>,
    captured: BTreeMap<u32, Vec<char>>,
    steps: usize,
}

impl<'a> Writer<'a> {
    fn new(pattern: &'a Pattern, repeats: Repeats, dice: &'a mut Dice) -> Self {
        let (text, wanted, captured) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        Self { pattern, repeats, dice, text, looking_at: None, wanted, captured, steps: 0 }
    }

    fn finish(mut self) -> String {
        self.write(&self.pattern.tree);
        // A pattern may be nothing but lookaheads.
        if !self.pattern.tree.properties().look_set().contains(regex_syntax::hir::Look::End) {
            while let Some(class) = self.wanted.get(&self.text.len()).cloned() {
                self.class(&class);
            }
        }
        self.text.into_iter().collect()
    }

    fn position(&self) -> usize {
        self.looking_at.unwrap_or(self.text.len())
    }

    fn write(&mut self, tree: &Hir) {
        self.steps += 1;
        match tree.kind() {
            HirKind::Literal(literal) => self.literal(String::from_utf8_lossy(&literal.0).chars()),
            HirKind::Class(Class::Unicode(class)) => self.class(class),
            HirKind::Repetition(repetition) => self.repeat(repetition),
            HirKind::Capture(group) => self.group(group.index, &group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(choices) => {
                if let Some(choice) = self.dice.pick(choices) {
                    self.write(choice);
                }
            }
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        }
    }

    fn literal(&mut self, characters: impl Iterator<Item = char>) {
        for character in characters {
            match self.looking_at {
                Some(_) => {
                    self.class(&ClassUnicode::new([ClassUnicodeRange::new(character, character)]));
                }
                None if self.text.len() < 2 * LONGEST => self.text.push(character),
                None => break,
            }
        }
    }

    fn class(&mut self, class: &ClassUnicode) {
        let both = self.wanted.remove(&self.position()).map(|mut wanted| {
            wanted.intersect(class);
            wanted
        });
        let class = both.as_ref().filter(|both| !both.ranges().is_empty()).unwrap_or(class);
        if let Some(at) = self.looking_at {
            self.wanted.insert(at, class.clone());
            self.looking_at = Some(at + 1);
            return;
        }
        let within = |character: &char| contains(class, *character);
        let mut usual: Vec<char> =
            ('0'..='9').chain('a'..='z').chain('A'..='Z').filter(within).collect();
        if usual.is_empty() && (both.is_some() || matches!(self.repeats, Repeats::Until(_))) {
            usual.extend((' '..='~').filter(within));
        }
        let first = class.ranges().first().map(ClassUnicodeRange::start);
        self.text.extend(self.dice.pick(&usual).copied().or(first));
    }

    fn repeat(&mut self, repetition: &Repetition) {
        let (times, until) = match self.repeats {
            _ if self.looking_at.is_some() => (repetition.min.saturating_add(self.few(8)), 0),
            Repeats::Times(times) => (times, 0),
            Repeats::Until(length) if self.dice.below(2) == 0 => (0, length),
            Repeats::Until(_) => (repetition.min.saturating_add(self.few(4)), 0),
        };
        for done in 0..repetition.max.unwrap_or(u32::MAX) {
            let is_enough = done >= times.max(repetition.min) && self.position() >= until;
            if is_enough || self.position() >= LONGEST || self.steps >= MOST_STEPS {
                break;
            }
            self.write(&repetition.sub);
        }
    }

    fn few(&mut self, below: usize) -> u32 {
        self.dice.below(below) as u32
    }

    fn group(&mut self, index: u32, inner: &Hir) {
        match self.pattern.group(index) {
            Group::Plain => self.write(inner),
            Group::Remembered => {
                let start = self.text.len();
                self.write(inner);
                self.captured.insert(index, self.text.iter().skip(start).copied().collect());
            }
            Group::Backreference(to) => {
                self.literal(self.captured.get(&to).cloned().into_iter().flatten());
            }
            Group::Ahead { wanted: true } => {
                let outer = self.looking_at.replace(self.position());
                self.write(inner);
                self.looking_at = outer;
            }
            Group::Behind { wanted: true } if self.position() == 0 => self.write(inner),
            Group::Behind { wanted: true } if self.looking_at.is_none() => self.rewrite_end(inner),
            Group::Ahead { .. } | Group::Behind { .. } => {}
        }
    }

    /// Makes the text end as a lookbehind wants, at the same length if it can.
    fn rewrite_end(&mut self, ending: &Hir) {
        let start = self.text.len();
        self.write(ending);
        let added = self.text.len().saturating_sub(start);
        self.text.drain(start.saturating_sub(added)..start);
    }
}
