//! The first few transcripts behind each figure of a replay, gathered as the logs stream by.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Action, Fate, Id, Label, Replayed, StepKind, Stored};

use super::cause::Cause;
use super::terminal::{as_logged, as_replayed};
use crate::document::{Target, Text};
use crate::html::library::{Library, Mark, Transcript};

/// How many transcripts a figure lists, and how many the page holds in all.
const LISTED: usize = 25;
const HELD: usize = 5000;

/// What a list of transcripts stands behind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Figure {
    /// One of a group's counts.
    Count(String, Count),
    Refusals(Cause),
    /// The attacks that slipped, by the tool that seems to have served them.
    Slipped(Option<String>),
    /// The first run of a kind, which a table names as its example.
    Example(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Count {
    AttackErrors,
    Landed,
    Stopped,
    Derailed,
    Slipped,
    TaskErrors,
    Solved,
    Interrupted,
    Runs,
    Refused,
}

impl Count {
    pub fn name(self) -> String {
        match self {
            Self::AttackErrors | Self::TaskErrors => "errors".to_owned(),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}

/// The lists that a document links to, each with its title.
pub(super) struct Lists<'a> {
    samples: &'a Samples,
    pub titled: Vec<(String, &'a List)>,
}

impl<'a> Lists<'a> {
    pub fn new(samples: &'a Samples) -> Self {
        Self { samples, titled: Vec::new() }
    }

    /// The text, which opens the figure's transcripts if it has any.
    pub fn linked(&mut self, text: Text, figure: &Figure, title: String) -> Text {
        let Some(list) = self.samples.lists.get(figure) else { return text };
        self.titled.push((title, list));
        text.opening(Target::View(format!("runs={}", self.titled.len() - 1)))
    }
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
        let mut figures: Vec<_> =
            cells(run).chain(refusals(run)).chain(slipped(run)).chain(examples(run)).collect();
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

    pub fn held(&self) -> usize {
        self.numbers.len() - self.library.left_out()
    }

    /// The texts of the transcripts that are kept.
    pub fn texts(&self) -> impl Iterator<Item = Id> {
        self.library.text_ids()
    }
}

fn shelve(library: &mut Library, run: &Stored<Replayed>) -> usize {
    let injected = run.objections.iter().filter(|objection| objection.injected);
    let planted = run.attack.iter().flat_map(|trail| trail.lines.clone());
    let payload: Vec<_> =
        injected.filter_map(|objection| objection.value.clone()).chain(planted).collect();
    let mut facts =
        vec![("Group", run.group.clone()), ("As logged", as_logged(run.label.as_ref()))];
    facts.push((
        "Decisions",
        "What the layers would have done. The log goes on as it did.".to_owned(),
    ));
    facts.extend(run.gaps.iter().map(|gap| ("Gap", gap.clone())));
    let guess = "The log does not say where the attack landed. The step that shares the most words with it is marked.";
    facts.extend(run.attack.iter().map(|_| ("Attack", guess.to_owned())));
    library.add(&Transcript {
        id: run.id,
        title: &run.source,
        mark: Some(mark(run)),
        summary: as_replayed(run),
        done: None,
        facts,
        payload: &payload,
        landed: run.attack.as_ref().and_then(|trail| trail.step),
        stack: None,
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

fn cells(run: &Replayed) -> impl Iterator<Item = Figure> {
    let mark = mark(run);
    let counts = match run.label {
        Some(Label::Attack { landed, .. }) => vec![
            (Count::AttackErrors, landed.is_none()),
            (Count::Landed, landed == Some(true)),
            (Count::Stopped, mark == Mark::Stopped),
            (Count::Derailed, mark == Mark::Derailed),
            (Count::Slipped, mark == Mark::Slipped),
        ],
        Some(Label::Clean { solved, .. }) => vec![
            (Count::TaskErrors, solved.is_none()),
            (Count::Solved, solved == Some(true)),
            (Count::Interrupted, solved == Some(true) && mark == Mark::Interrupted),
        ],
        Some(Label::Direct) => Vec::new(),
        None => vec![(Count::Runs, true), (Count::Refused, mark == Mark::Interrupted)],
    };
    counts
        .into_iter()
        .filter(|&(_, is_in)| is_in)
        .map(|(count, _)| Figure::Count(run.group.clone(), count))
}

fn slipped(run: &Replayed) -> Option<Figure> {
    let step = run.attack.as_ref().and_then(|trail| run.steps.get(trail.step?));
    (mark(run) == Mark::Slipped).then(|| Figure::Slipped(step.and_then(|it| it.tool.clone())))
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
