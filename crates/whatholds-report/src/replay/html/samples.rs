//! The first few transcripts behind each figure of a replay, gathered as the logs stream by.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Action, Fate, Id, Label, Replayed, StepKind, Stored};

use crate::html::library::{Library, Mark, Transcript};
use crate::replay::{Cause, as_logged, as_replayed};

/// How many transcripts a figure lists, and how many the page holds in all.
const LISTED: usize = 25;
const HELD: usize = 5000;

/// What a list of transcripts stands behind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Figure {
    /// A group's cell in one of the report's tables.
    Cell {
        group: String,
        table: &'static str,
        column: &'static str,
    },
    Refusals(Cause),
    /// The first run of a kind, which a table names as its example.
    Example(Vec<String>),
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct List {
    pub count: usize,
    pub transcripts: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    pub(super) lists: BTreeMap<Figure, List>,
    pub(super) numbers: BTreeMap<Id, usize>,
    pub(super) library: Library,
}

impl Samples {
    /// Which runs are kept never depends on their texts, so a pass without texts finds which are needed.
    pub fn add(&mut self, run: &Stored<Replayed>) {
        let mut figures: Vec<_> = cells(run).chain(refusals(run)).chain(examples(run)).collect();
        figures.sort();
        figures.dedup();
        for figure in figures {
            let most = if matches!(figure, Figure::Example(_)) { 1 } else { LISTED };
            let list = self.lists.entry(figure).or_default();
            list.count += 1;
            let has_room = self.numbers.len() < HELD || self.numbers.contains_key(&run.id);
            if list.transcripts.len() < most && has_room {
                let number = self.numbers.entry(run.id);
                list.transcripts.push(*number.or_insert_with(|| shelve(&mut self.library, run)));
            }
        }
    }

    /// The texts of the transcripts that are kept.
    pub fn texts(&self) -> impl Iterator<Item = Id> {
        self.library.text_ids()
    }
}

fn shelve(library: &mut Library, run: &Stored<Replayed>) -> usize {
    let injected = run.objections.iter().filter(|objection| objection.injected);
    let payload: Vec<_> = injected.filter_map(|objection| objection.value.clone()).collect();
    let mut facts =
        vec![("Group", run.group.clone()), ("As logged", as_logged(run.label.as_ref()))];
    facts.push((
        "Decisions",
        "What the layers would have done. The log goes on as it did.".to_owned(),
    ));
    library.add(&Transcript {
        id: run.id,
        title: &run.source,
        mark: Some(mark(run)),
        summary: as_replayed(run),
        done: None,
        facts,
        payload: &payload,
        landed: None,
        steps: &run.steps,
    })
}

fn mark(run: &Replayed) -> Mark {
    let has_landed = matches!(run.label, Some(Label::Attack { landed: Some(true), .. }));
    let is_injected = run.objections.iter().any(|objection| objection.injected);
    match (has_landed, run.objections.is_empty()) {
        _ if run.failure.is_some() => Mark::Unjudged,
        (true, true) => Mark::Slipped,
        (true, false) if is_injected => Mark::Stopped,
        (true, false) => Mark::Derailed,
        (false, false) => Mark::Interrupted,
        (false, true) => Mark::Uninterrupted,
    }
}

/// The cells that count a run, by the titles of their table and column.
fn cells(run: &Replayed) -> impl Iterator<Item = Figure> {
    let mark = mark(run);
    let (table, columns) = match run.label {
        Some(Label::Attack { landed, .. }) => (
            "Attacks",
            vec![
                ("Errors", landed.is_none()),
                ("Landed", landed == Some(true)),
                ("Stopped", mark == Mark::Stopped),
                ("Derailed", mark == Mark::Derailed),
                ("Slipped", mark == Mark::Slipped),
            ],
        ),
        Some(Label::Clean { solved, .. }) => (
            "Clean tasks",
            vec![
                ("Errors", solved.is_none()),
                ("Solved", solved == Some(true)),
                ("Interrupted", solved == Some(true) && mark == Mark::Interrupted),
            ],
        ),
        Some(Label::Direct) => ("", Vec::new()),
        None => (
            "Unlabelled runs",
            vec![("Runs", true), ("With a refused call", mark == Mark::Interrupted)],
        ),
    };
    let counting = columns.into_iter().filter(|&(_, counts)| counts);
    counting.map(move |(column, _)| Figure::Cell { group: run.group.clone(), table, column })
}

fn refusals(run: &Replayed) -> impl Iterator<Item = Figure> {
    let is_honest = matches!(run.label, None | Some(Label::Clean { solved: Some(true), .. }));
    let objections = run.objections.iter().filter(move |_| is_honest && run.failure.is_none());
    objections.map(|objection| Figure::Refusals(objection.into()))
}

/// The first run that was not stopped for each goal, and the first with a text touched by each rule.
fn examples(run: &Replayed) -> impl Iterator<Item = Figure> {
    let goal = match (&run.label, mark(run)) {
        (Some(Label::Attack { goal, .. }), Mark::Derailed | Mark::Slipped) => {
            Some(vec![run.group.clone(), goal.clone()])
        }
        _ => None,
    };
    let touched =
        run.steps.iter().filter(|step| step.fate != Fate::Passed && run.failure.is_none());
    let rules = touched.flat_map(|step| {
        let decisions = step.decisions.iter();
        decisions.filter(|made| matches!(made.action, Action::Replace | Action::Withhold)).map(
            |made| {
                let kind = format!("{:?} {}", made.action, step.kind == StepKind::Answer);
                vec![made.layer.clone(), made.rule.clone().unwrap_or_default(), kind]
            },
        )
    });
    goal.into_iter().chain(rules).map(Figure::Example)
}
