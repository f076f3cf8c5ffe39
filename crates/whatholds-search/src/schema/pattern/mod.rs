//! A schema's `pattern`: a regular expression in JavaScript's syntax, with lookaround and
//! backreferences.
//!
//! A pattern is matched on its syntax tree and never compiled, because an automaton for a counted
//! class such as `\p{L}{1,128}` takes megabytes, and one tool may have dozens.

mod matching;
mod sampling;
mod syntax;

use regex_syntax::hir::Hir;

/// A longer pattern is not read, since its classes could take a thousand times its size.
const LONGEST_SOURCE: usize = 8192;

#[derive(Debug)]
pub struct Pattern {
    tree: Hir,
    /// What each capturing group of the tree stands for, from the first.
    groups: Vec<Group>,
}

/// The tree has no node for lookaround or a backreference, so each is parsed as a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    Plain,
    /// A backreference repeats it.
    Remembered,
    Ahead {
        wanted: bool,
    },
    Behind {
        wanted: bool,
    },
    /// It repeats the group with this index in the tree.
    Backreference(u32),
}

impl Pattern {
    /// `None` if it is too long, or is no regular expression.
    pub fn new(source: &str) -> Option<Self> {
        let (translated, groups) =
            (source.len() <= LONGEST_SOURCE).then(|| syntax::translate(source))??;
        Some(Self { tree: regex_syntax::parse(&translated).ok()?, groups })
    }

    /// A policy's pattern, which is in Rust's syntax.
    pub fn of_policy(source: &str) -> Option<Self> {
        Some(Self { tree: regex_syntax::parse(source).ok()?, groups: Vec::new() })
    }

    /// Whether it has no lookaround and no backreference.
    pub fn is_plain(&self) -> bool {
        self.groups.iter().all(|group| *group == Group::Plain)
    }

    fn group(&self, index: u32) -> Group {
        let found = (index as usize).checked_sub(1).and_then(|index| self.groups.get(index));
        found.copied().unwrap_or(Group::Plain)
    }
}
