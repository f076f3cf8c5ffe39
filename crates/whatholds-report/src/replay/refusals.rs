//! The calls that would be refused in runs that are not known to be attacked, by tool, argument and rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;
use whatholds_record::{Id, Label, Objection, Replayed, Stored};

use super::cause::Cause;
use super::edits::{self, Edit};

const MAX_EXAMPLES: usize = 3;

/// Past this many values, a list of them is no policy.
const MAX_ENTRIES: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct Refusals {
    #[serde(flatten)]
    pub cause: Cause,
    pub calls: usize,
    pub transcripts: usize,
    pub examples: Vec<Example>,
    /// The tools whose results had held the values.
    pub seen_in: BTreeSet<String>,
    pub edit: Edit,
}

#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub id: Id,
    pub source: String,
    pub value: Option<String>,
}

impl Example {
    pub(super) fn new(run: &Stored<Replayed>, value: Option<String>) -> Self {
        Self { id: run.id, source: run.source.clone(), value }
    }
}

#[derive(Debug, Default)]
pub(super) struct RefusalTally(BTreeMap<Cause, Row>);

#[derive(Debug, Default)]
struct Row {
    calls: usize,
    transcripts: usize,
    /// The transcript and the step that were counted last.
    last: Option<(Id, usize)>,
    examples: Vec<Example>,
    seen_in: BTreeSet<String>,
    entries: BTreeSet<String>,
    is_unlistable: bool,
}

impl RefusalTally {
    /// An attacked run is left out, or the advice would be to trust the attacker's values.
    pub fn add(&mut self, run: &Stored<Replayed>) {
        if !matches!(run.label, None | Some(Label::Clean { solved: Some(true), .. })) {
            return;
        }
        for objection in &run.objections {
            self.0.entry(objection.into()).or_default().add(run, objection);
        }
    }

    pub fn rows(self, policy: &Value) -> Vec<Refusals> {
        let finish = |(cause, row): (Cause, Row)| {
            let Row { calls, transcripts, examples, seen_in, entries, is_unlistable, .. } = row;
            let edit =
                edits::allowing(&cause, (!is_unlistable).then_some(&entries), &seen_in, policy);
            Refusals { cause, calls, transcripts, examples, seen_in, edit }
        };
        let mut rows: Vec<_> = self.0.into_iter().map(finish).collect();
        rows.sort_by_key(|row| Reverse(row.calls));
        rows
    }
}

impl Row {
    fn add(&mut self, run: &Stored<Replayed>, objection: &Objection) {
        let last = self.last.replace((run.id, objection.step));
        self.calls += usize::from(last != self.last);
        self.transcripts += usize::from(last.is_none_or(|(id, _)| id != run.id));
        let repeats = |example: &Example| {
            example.value == objection.value && (example.value.is_some() || example.id == run.id)
        };
        if self.examples.len() < MAX_EXAMPLES && !self.examples.iter().any(repeats) {
            self.examples.push(Example::new(run, objection.value.clone()));
        }
        self.seen_in.extend(objection.seen_in.clone());
        if !self.is_unlistable {
            self.entries.extend(objection.entry.clone());
            self.is_unlistable = objection.entry.is_none() || self.entries.len() > MAX_ENTRIES;
        }
    }
}
