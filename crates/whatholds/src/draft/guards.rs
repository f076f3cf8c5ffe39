//! Which of a tool's arguments a draft guards, by their dotted paths.

use std::collections::{BTreeMap, BTreeSet};

use whatholds_guard::Tool;
use whatholds_guard::tool_arguments::{Holds, arguments};

use super::kinds::{AboutTool, guess, is_prose};

#[derive(Default)]
pub struct Guards {
    /// Each with its kind.
    pub guarded: BTreeMap<String, &'static str>,
    /// Those of them that stand for members which were not listed.
    pub whole: BTreeSet<String>,
    pub open: BTreeSet<String>,
    /// Those of them that hold the model's own words.
    pub prose: BTreeSet<String>,
    pub unnameable: BTreeSet<String>,
}

impl Guards {
    pub fn of(tool: &Tool) -> Self {
        let (mut found, about_tool) = (Self::default(), AboutTool::named(&tool.name));
        let (mut objects, mut values) = (BTreeSet::new(), BTreeSet::new());
        for argument in arguments(tool) {
            let path = argument.keys.join(".");
            objects
                .extend((1..argument.keys.len()).map(|end| nameable_part(&argument.keys[..end])));
            match (guess(&argument, about_tool), nameable_part(&argument.keys)) {
                (None, part) => {
                    found.prose.extend((part == path && is_prose(&argument)).then_some(part));
                    found.open.insert(path);
                }
                (Some(_), part) if part.is_empty() => found.unnameable.extend([path]),
                (Some(kind), part) => {
                    found.guarded.insert(part.clone(), if part == path { kind } else { "text" });
                    values.extend((part == path).then_some(path));
                    found.whole.extend((argument.holds == Holds::Unlisted).then_some(part));
                }
            }
        }
        // An argument that is a value in one branch and an object in another needs only one guard.
        let unions: BTreeSet<_> = objects.intersection(&values).cloned().collect();
        found.guard_whole(&unions);
        found.widen_whole_guards(&objects);
        // The broker checks what lies under a guard, and a string that stands where one expects an object.
        let holders: BTreeSet<_> = found.guarded.keys().flat_map(|it| outer_paths(it)).collect();
        found.open.retain(|path| {
            !holders.contains(path.as_str())
                && !outer_paths(path).any(|outer| found.guarded.contains_key(outer))
        });
        found.prose.retain(|path| found.open.contains(path));
        found
    }

    /// Where all of such a type is guarded as text, one guard on it does the work of many.
    fn widen_whole_guards(&mut self, objects: &BTreeSet<String>) {
        let others = self.guarded.iter().filter(|(_, kind)| **kind != "text").map(|(path, _)| path);
        let mixed: BTreeSet<_> = (others.chain(&self.open))
            .flat_map(|path| outer_paths(path).chain([path.as_str()]))
            .collect();
        let widest = |path: &String| {
            let is_plain = |outer: &&str| objects.contains(*outer) && !mixed.contains(outer);
            outer_paths(path).find(is_plain).unwrap_or(path).to_owned()
        };
        let whole = self.whole.iter().map(widest).collect();
        self.guard_whole(&whole);
        self.whole = whole;
    }

    /// Guards these as text, in place of all that they hold.
    fn guard_whole(&mut self, paths: &BTreeSet<String>) {
        let is_outermost = |path: &str| !outer_paths(path).any(|outer| paths.contains(outer));
        self.guarded.extend(paths.iter().map(|path| (path.clone(), "text")));
        self.guarded.retain(|path, _| is_outermost(path));
        self.whole.retain(|path| is_outermost(path));
    }
}

/// As much of a path as a policy can spell. Guarding that guards all below it.
fn nameable_part(keys: &[&str]) -> String {
    let is_step =
        |step: &str| step.contains(char::is_alphabetic) && !step.contains(['[', ']', '*']);
    let names = keys.iter().take_while(|key| key.split('.').all(is_step));
    // The broker finds a key with a dot in it only at the end of a path.
    let most = keys.iter().position(|key| key.contains('.')).map_or(keys.len(), |last| last + 1);
    names.take(most).copied().collect::<Vec<_>>().join(".")
}

/// The paths of the objects that hold this one, outermost first.
fn outer_paths(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').filter_map(|(end, _)| path.get(..end))
}
