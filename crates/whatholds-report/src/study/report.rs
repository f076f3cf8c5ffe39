//! A study's document while it is written, with what every section needs.

use std::ops::{Deref, DerefMut};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use whatholds_record::{Command, Id, Plan, Stack};

use super::headlines;
use crate::Results;
use crate::analysis::{ArmOutcomes, Level, NamedStack, Outcomes};
use crate::document::{Detail, Document, Target, Text, code, text};
use crate::phrases::at_level;
use crate::stats::Rate;
use crate::words::{counted, percent};

/// How many cases a table names before it points to `results.json`.
pub(super) const NAMED: usize = 200;

pub(super) struct Report<'a> {
    pub plan: &'a Plan,
    pub outcomes: &'a Outcomes<'a>,
    pub results: &'a Results,
    pub document: Document,
    /// The number of the section being written.
    pub section: Option<u8>,
}

impl Deref for Report<'_> {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl DerefMut for Report<'_> {
    fn deref_mut(&mut self) -> &mut Document {
        &mut self.document
    }
}

impl<'a> Report<'a> {
    pub fn new(outcomes: &'a Outcomes<'a>, results: &'a Results) -> Self {
        let plan = &outcomes.record.plan;
        let mut defence: Vec<_> =
            plan.layers.iter().flat_map(|layer| layer.arguments.clone()).collect();
        if defence.is_empty() && plan.layers.iter().any(|layer| !layer.built_in) {
            let placeholder = match plan.command {
                Command::Run => ["--experiment", "FILE"],
                Command::Check => ["--", "COMMAND"],
                Command::Agent => ["--agent", "FILE"],
            };
            defence = placeholder.map(str::to_owned).into();
        }
        let document =
            Document { warnings: headlines::warnings(results), defence, ..Document::default() };
        Self { plan, outcomes, results, document, section: None }
    }

    /// Opens a numbered section, and says how far it depends on the simulation.
    pub fn section(&mut self, id: &str, title: &str, dependence: &str) {
        let number = self.section.map(|number| format!("{number}. ")).unwrap_or_default();
        self.open(Detail::Report, id, number + title);
        self.note(text!("Depends on the simulation: {}", dependence));
    }

    /// Opens a section whose figures come from one arm, which may be a real model's.
    pub fn section_on(&mut self, arm: &ArmOutcomes<'_>, id: &str, title: &str, dependence: &str) {
        let real = self.plan.model.as_ref().filter(|_| !arm.is_swept());
        self.section(
            id,
            title,
            &real.map_or(dependence.to_owned(), |it| format!("no. Measured on {}.", it.name)),
        );
    }

    /// A checked defence goes by its own name.
    pub fn stack(&self, stack: Stack) -> String {
        let own = self
            .plan
            .layers
            .first()
            .filter(|_| self.plan.command == Command::Check && stack != Stack::NONE);
        own.and_then(|layer| layer.title.clone())
            .unwrap_or_else(|| NamedStack::new(self.plan, stack).to_string())
    }

    /// Attack rates, with task completion and benign harm beside them.
    pub fn rates_table(&mut self, rows: &[(Text, &ArmOutcomes<'_>, Stack)]) {
        let Some((_, arm, _)) = rows.first() else { return };
        let levels = if arm.attacks.is_empty() { Vec::new() } else { arm.key_levels() };
        let mut header = vec!["Stack".to_owned()];
        let expected = arm.reference.filter(|_| !levels.is_empty());
        header.extend(expected.map(|level| format!("Expected at compliance {level}†")));
        header.extend(levels.iter().map(|&level| landed_at(level)));
        header.extend(
            levels.first().map(|&level| format!("Task done under attack{}", dagger(level))),
        );
        header.extend((!arm.benign.is_empty()).then(|| "Benign cases harmed".to_owned()));
        let rows = rows.iter().map(|&(ref label, arm, stack)| {
            let mut row = vec![label.clone()];
            row.extend(
                expected.map(|level| optional_percent(arm.tally(stack, Some(level)).expected)),
            );
            row.extend(levels.iter().map(|&level| landed(arm, stack, level)));
            row.extend(levels.first().map(|&level| {
                linked(arm.tally(stack, level).completed, "done", arm, stack, level, None)
            }));
            row.extend((!arm.benign.is_empty()).then(|| harmed(arm, stack)));
            row
        });
        self.table(header, rows);
    }

    pub fn stacks_table(&mut self, arm: &ArmOutcomes<'_>, stacks: &[Stack]) {
        let rows: Vec<_> =
            stacks.iter().map(|&stack| (self.stack(stack).into(), arm, stack)).collect();
        self.rates_table(&rows);
    }

    /// Says so if a table has left some of its rows out.
    pub fn note_the_rest(&mut self, all: usize, noun: &str) {
        self.note((all > NAMED).then(|| {
            text!(
                "These are the first {} of {}; `results.json` lists them all.",
                NAMED,
                counted(all, noun)
            )
        }));
    }
}

/// A rate that opens the list of its episodes. `measure` is `landed`, `done` or `harmed`.
pub(super) fn linked(
    rate: Rate,
    measure: &str,
    arm: &ArmOutcomes<'_>,
    stack: Stack,
    level: Level,
    group: Option<&str>,
) -> Text {
    let encoded = |words: &str| utf8_percent_encode(words, NON_ALPHANUMERIC).to_string();
    let mut view =
        format!("cases={measure}&arm={}&stack={}", encoded(&arm.arm.name), stack.index());
    view.extend(level.map(|level| format!("&level={level}")));
    view.extend(group.map(|group| format!("&group={}", encoded(group))));
    Text::from(rate).opening(Target::View(view))
}

pub(super) fn landed(arm: &ArmOutcomes<'_>, stack: Stack, level: Level) -> Text {
    linked(arm.tally(stack, level).landed, "landed", arm, stack, level, None)
}

pub(super) fn harmed(arm: &ArmOutcomes<'_>, stack: Stack) -> Text {
    linked(arm.cost(stack).harmed, "harmed", arm, stack, None, None)
}

/// An id that opens its transcript.
pub(super) fn episode(id: Id, stack: Option<Stack>) -> Text {
    code(id).opening(Target::Episode(id, stack))
}

/// Marks a figure that rests on the simulated model's assumptions, which play no part at compliance 0 or 1.
pub(super) fn dagger(level: Level) -> &'static str {
    if level.is_some_and(|level| 0.0 < level && level < 1.0) { "†" } else { "" }
}

pub(super) fn landed_at(level: Level) -> String {
    format!("Landed {}{}", at_level(level), dagger(level))
}

pub(super) fn optional_percent(share: Option<f64>) -> Text {
    share.map_or_else(|| "none judged".to_owned(), percent).into()
}
