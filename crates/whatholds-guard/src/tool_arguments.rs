//! Lists a tool's arguments as the broker reads them, so that a policy can be drafted for them.
//!
//! References can make a few lines stand for millions of arguments. So the list grows no faster than the
//! schema, and an object that is not opened is listed as a whole, since one guard covers all that it holds.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::Tool;
use crate::schema::{Member, Shape};

/// How many members are listed in all for types that have been opened before.
const MOST_REPEATED_MEMBERS: usize = 64;
const MOST_KEYS: usize = 12;
const MOST_PATH_BYTES: usize = 256;
/// Each argument costs a look at every schema of its own and of its object.
const MOST_LOOKS: usize = 1_000_000;

#[derive(Debug)]
pub struct Argument<'a> {
    /// The keys that lead to it. Lists add none.
    pub keys: Vec<&'a str>,
    /// Every schema that describes it in some branch.
    pub schemas: Vec<&'a Value>,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Only booleans, null, and values that the schema lists.
    Choices,
    /// In some branch, a value that the schema does not list.
    Values,
    /// Members that are not listed, because a type contains itself or there are too many.
    Unlisted,
}

/// The arguments in every branch of the schema, outermost first. An object is listed by its members.
pub fn arguments(tool: &Tool) -> Vec<Argument<'_>> {
    let root = Shape::of(Some(&tool.parameters));
    let mut budget =
        Budget { opened: Objects::default(), repeats: MOST_REPEATED_MEMBERS, looks: MOST_LOOKS };
    let mut pending = VecDeque::from([(Vec::new(), vec![objects(&root)], &root)]);
    let mut found = Vec::new();
    while let Some((outer_keys, enclosing, outer)) = pending.pop_front() {
        for name in outer.names() {
            let keys = [outer_keys.as_slice(), &[name]].concat();
            let Some(Member::Named(shape)) = budget.look_at(outer).then(|| outer.member(name))
            else {
                found.push(Argument { keys, schemas: Vec::new(), holds: Holds::Unlisted });
                continue;
            };
            budget.look_at(shape);
            let has_members = shape.names().next().is_some();
            let own = objects(shape);
            let opens = has_members
                && is_short(&keys)
                && enclosing.iter().all(|objects| objects.is_disjoint(&own))
                && budget.open(shape, &own);
            if opens {
                let enclosing = enclosing.iter().cloned().chain([own]).collect();
                pending.push_back((keys.clone(), enclosing, shape));
            }
            let holds = match (has_members, opens) {
                (true, false) => Holds::Unlisted,
                _ if shape.takes_unlisted_values() => Holds::Values,
                (true, true) => continue,
                (false, _) => Holds::Choices,
            };
            found.push(Argument { keys, schemas: shape.schemas().to_vec(), holds });
        }
    }
    found
}

/// Schemas that name members, by their addresses.
type Objects = FxHashSet<*const Value>;

struct Budget {
    opened: Objects,
    repeats: usize,
    looks: usize,
}

impl Budget {
    fn look_at(&mut self, shape: &Shape<'_>) -> bool {
        self.looks = self.looks.saturating_sub(shape.schemas().len());
        self.looks > 0
    }

    /// The first use of a type is free, so a schema without references is listed whole.
    fn open(&mut self, shape: &Shape<'_>, objects: &Objects) -> bool {
        let cost = if self.opened.is_disjoint(objects) { 0 } else { shape.names().count() };
        let Some(repeats) = self.repeats.checked_sub(cost) else { return false };
        self.repeats = repeats;
        self.opened.extend(objects);
        true
    }
}

fn objects(shape: &Shape<'_>) -> Rc<Objects> {
    let objects = shape.schemas().iter().filter(|schema| schema.get("properties").is_some());
    Rc::new(objects.map(|schema| std::ptr::from_ref(*schema)).collect())
}

fn is_short(keys: &[&str]) -> bool {
    keys.len() < MOST_KEYS && keys.iter().map(|key| key.len()).sum::<usize>() < MOST_PATH_BYTES
}
