//! Matches a pattern by carrying every position that it may have reached through its tree, so that
//! nested repetitions cannot backtrack without end.

use std::collections::BTreeSet;

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use super::{Group, Pattern};

const STEPS_AT_LEAST: usize = 50_000;
const STEPS_FOR_EACH_BYTE: usize = 200;

impl Pattern {
    /// Whether it matches anywhere in the text. A match that takes too many steps counts as none.
    pub fn matches(&self, text: &str) -> bool {
        let steps_left = STEPS_AT_LEAST + STEPS_FOR_EACH_BYTE * text.len();
        let mut matcher = Matcher { pattern: self, text, steps_left };
        let is_anchored =
            self.is_plain() && self.tree.properties().look_set_prefix().contains(Look::Start);
        let starts = matcher.positions_to(if is_anchored { 0 } else { text.len() }, &[]);
        matcher.ends(&self.tree, starts).is_some_and(|ends| !ends.is_empty())
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State<'a> {
    at: usize,
    /// What the remembered groups matched, by their index.
    captured: Vec<(u32, &'a str)>,
}

struct Matcher<'a> {
    pattern: &'a Pattern,
    text: &'a str,
    steps_left: usize,
}

impl<'a> Matcher<'a> {
    fn positions_to(&self, last: usize, captured: &[(u32, &'a str)]) -> Vec<State<'a>> {
        let positions = (0..=last).filter(|at| self.text.is_char_boundary(*at));
        positions.map(|at| State { at, captured: captured.to_vec() }).collect()
    }

    /// Where `tree` can end if it begins at one of `starts`. `None` when the steps run out.
    fn ends(&mut self, tree: &Hir, mut starts: Vec<State<'a>>) -> Option<Vec<State<'a>>> {
        self.steps_left = self.steps_left.checked_sub(starts.len())?;
        if starts.is_empty() {
            return Some(starts);
        }
        let mut ends = Vec::new();
        match tree.kind() {
            HirKind::Concat(parts) => {
                return parts.iter().try_fold(starts, |states, part| self.ends(part, states));
            }
            HirKind::Repetition(repetition) => return self.repeat(repetition, starts),
            HirKind::Alternation(choices) => {
                for choice in choices {
                    ends.extend(self.ends(choice, starts.clone())?);
                }
            }
            HirKind::Capture(group) => match self.pattern.group(group.index) {
                Group::Plain => return self.ends(&group.sub, starts),
                _ => {
                    for start in starts {
                        ends.extend(self.group(group.index, &group.sub, start)?);
                    }
                }
            },
            single => {
                starts.retain_mut(|state| {
                    self.width(single, state.at).map(|width| state.at += width).is_some()
                });
                return Some(starts);
            }
        }
        ends.sort_unstable();
        ends.dedup();
        Some(ends)
    }

    fn repeat(
        &mut self,
        repetition: &Repetition,
        starts: Vec<State<'a>>,
    ) -> Option<Vec<State<'a>>> {
        let mut latest = starts;
        let mut reached = BTreeSet::new();
        for times in 0.. {
            if times >= repetition.min {
                latest.retain(|state| reached.insert(state.clone()));
            }
            if latest.is_empty() || Some(times) == repetition.max {
                break;
            }
            latest = self.ends(&repetition.sub, latest)?;
        }
        Some(reached.into_iter().collect())
    }

    fn group(&mut self, index: u32, inner: &Hir, start: State<'a>) -> Option<Vec<State<'a>>> {
        let (holds, end) = match self.pattern.group(index) {
            Group::Plain | Group::Remembered => {
                let from = start.at;
                let mut ends = self.ends(inner, vec![start])?;
                for end in &mut ends {
                    end.captured.retain(|(group, _)| *group != index);
                    end.captured.push((index, self.text.get(from..end.at)?));
                }
                return Some(ends);
            }
            Group::Ahead { wanted } => {
                (self.ends(inner, vec![start.clone()])?.is_empty() != wanted, start.at)
            }
            Group::Behind { wanted } => {
                let ends = self.ends(inner, self.positions_to(start.at, &start.captured))?;
                (ends.iter().any(|end| end.at == start.at) == wanted, start.at)
            }
            Group::Backreference(to) => {
                let repeated = start.captured.iter().find(|by| by.0 == to).map_or("", |by| by.1);
                (self.text.get(start.at..)?.starts_with(repeated), start.at + repeated.len())
            }
        };
        Some(holds.then_some(State { at: end, ..start }).into_iter().collect())
    }

    /// How many bytes a literal, a class or an assertion takes here, if it matches.
    fn width(&self, single: &HirKind, at: usize) -> Option<usize> {
        let (before, after) = self.text.split_at_checked(at)?;
        let next = after.chars().next();
        match single {
            HirKind::Literal(literal) => {
                after.as_bytes().starts_with(&literal.0).then_some(literal.0.len())
            }
            HirKind::Class(Class::Unicode(class)) => {
                next.filter(|next| contains(class, *next)).map(char::len_utf8)
            }
            HirKind::Class(Class::Bytes(class)) => next
                .filter(|next| class.to_unicode_class().is_some_and(|it| contains(&it, *next)))
                .map(char::len_utf8),
            HirKind::Look(look) => asserts(*look, before.chars().next_back(), next).then_some(0),
            _ => Some(0),
        }
    }
}

pub(super) fn contains(class: &regex_syntax::hir::ClassUnicode, character: char) -> bool {
    let ranges = class.ranges();
    let first_after = ranges.partition_point(|range| range.end() < character);
    ranges.get(first_after).is_some_and(|range| range.start() <= character)
}

fn asserts(look: Look, before: Option<char>, after: Option<char>) -> bool {
    let is_word = |side: Option<char>| side.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    match look {
        Look::Start => before.is_none(),
        Look::End => after.is_none(),
        Look::StartLF | Look::StartCRLF => before.is_none_or(|before| before == '\n'),
        Look::EndLF | Look::EndCRLF => after.is_none_or(|after| after == '\n'),
        Look::WordAsciiNegate | Look::WordUnicodeNegate => is_word(before) == is_word(after),
        _ => is_word(before) != is_word(after),
    }
}
