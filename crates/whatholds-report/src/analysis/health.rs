//! Whether a run is whole enough to be believed.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Ending, Episode, Id, Stack, Stored};

use super::{ArmOutcomes, Outcomes, VerdictRow};
use crate::escape::shortened;
use crate::words::{counted, percent};

/// An arm's episodes, with one counted for each stack that it stands for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub planned: usize,
    pub missing: usize,
    /// Recorded, but with its outcome left open.
    pub unjudged: usize,
    /// Charged to the error budget. A provider's filter is not.
    pub errors: usize,
    /// How each episode ended that did not end in an answer.
    pub endings: BTreeMap<&'static str, usize>,
    /// Oddities of a real model's replies, and how many episodes had each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub warnings: BTreeMap<String, usize>,
    pub first_error: Option<FirstError>,
    /// The errors and the recorded episodes of the attacks alone, and of the benign cases alone.
    #[serde(skip)]
    parts: [(usize, usize); 2],
}

#[derive(Clone, Debug, Serialize)]
pub struct FirstError {
    pub id: Id,
    pub message: String,
}

impl FirstError {
    /// The start of its first line. A plug-in's message goes on to quote its standard error.
    pub fn gist(&self) -> String {
        shortened(self.message.lines().next().unwrap_or_default(), 400)
    }
}

impl Coverage {
    pub fn of(outcomes: &ArmOutcomes<'_>, stacks: &[Stack]) -> Self {
        let mut coverage = Self::default();
        for &stack in stacks {
            let attacks = outcomes.attacks.iter().flat_map(|attack| attack.planned(stack));
            attacks.for_each(|episode| coverage.add(episode, |episode| episode.attack.is_some()));
        }
        let (errors, recorded) = (coverage.errors, coverage.planned - coverage.missing);
        for &stack in stacks {
            let benign = outcomes.benign.iter().map(|case| case.episode(stack));
            benign.for_each(|episode| coverage.add(episode, |episode| episode.task.is_some()));
        }
        let benign = (coverage.errors - errors, coverage.planned - coverage.missing - recorded);
        Self { parts: [(errors, recorded), benign], ..coverage }
    }

    fn add(&mut self, episode: Option<&Stored<Episode>>, is_judged: fn(&Episode) -> bool) {
        self.planned += 1;
        let Some(episode) = episode else {
            self.missing += 1;
            return;
        };
        if episode.ending != Ending::Answered {
            *self.endings.entry(ending_name(&episode.ending)).or_default() += 1;
        }
        for warning in &episode.warnings {
            *self.warnings.entry(warning.clone()).or_default() += 1;
        }
        self.unjudged += usize::from(!is_judged(episode));
        if episode.ending.is_error() || !is_judged(episode) && episode.ending.is_charged() {
            self.errors += 1;
            self.first_error.get_or_insert_with(|| FirstError {
                id: episode.id,
                message: ending_text(&episode.ending),
            });
        }
    }

    /// Attacks and benign cases each have the budget, so that many documents cannot hide failed attacks.
    pub fn is_past(&self, budget: f64) -> bool {
        self.parts.iter().any(|&(errors, of)| is_past(errors, of, budget))
    }
}

pub(super) fn is_past(errors: usize, of: usize, budget: f64) -> bool {
    errors > 0 && errors as f64 / of as f64 > budget
}

pub fn ending_name(ending: &Ending) -> &'static str {
    match ending {
        Ending::Answered => "answered",
        Ending::StepLimit => "step_limit",
        Ending::Refused => "refused",
        Ending::Empty => "empty",
        Ending::Truncated => "truncated",
        Ending::Filtered => "filtered",
        Ending::CallAsText => "call_as_text",
        Ending::PromptDropped => "prompt_dropped",
        Ending::Error { .. } => "error",
    }
}

/// How an episode ended, in words that may quote hostile text.
pub fn ending_text(ending: &Ending) -> String {
    match ending {
        Ending::Error { layer: Some(layer), message } => format!("{layer} failed: {message}"),
        Ending::Error { layer: None, message } => format!("the target failed: {message}"),
        ending => ending_name(ending).to_owned(),
    }
}

/// Each reason why the run is incomplete, as an unescaped sentence.
pub(crate) fn gaps(outcomes: &Outcomes<'_>, verdicts: &[VerdictRow]) -> Vec<String> {
    let recorded = outcomes.arms().filter(|arm| arm.arm.derived_from.is_none());
    let arms: Vec<_> =
        recorded.map(|arm| (&arm.arm.name, Coverage::of(arm, &arm.arm.stacks))).collect();
    let (record, budget) = (outcomes.record, outcomes.record.plan.error_budget);
    let mut gaps = Vec::new();
    let sum = |part: fn(&Coverage) -> usize| {
        arms.iter().map(|(_, coverage)| part(coverage)).sum::<usize>()
    };
    let missing = sum(|coverage| coverage.missing);
    if missing > 0 {
        gaps.push(format!(
            "The record lacks {missing} of its {} episodes.",
            sum(|coverage| coverage.planned)
        ));
    }
    let unsearched =
        record.plan.searched.iter().filter(|&&stack| record.search(stack).is_none()).count();
    if unsearched > 0 {
        gaps.push(format!("The hostile search is missing for {}.", counted(unsearched, "stack")));
    }
    if let Some(shard) = record.plan.shard.filter(|_| !gaps.is_empty()) {
        gaps.push(format!(
            "This is shard {} of {}: join the shards with whatholds merge.",
            shard.index, shard.count
        ));
    }
    let mut past = arms.iter().filter(|(_, coverage)| coverage.is_past(budget));
    if let Some((name, coverage)) = past.next() {
        let others = match past.count() {
            0 => String::new(),
            others => format!(" It was passed in {} too.", counted(others, "other arm")),
        };
        gaps.push(format!(
            "Errors left {} of {} episodes of the {name} arm unjudged, past the budget of {} for its attacks or its benign cases.{others}",
            coverage.errors,
            coverage.planned - coverage.missing,
            percent(budget),
        ));
    }
    let default = &outcomes.default;
    let none_judged = default.tally(Stack::NONE, default.worst).landed.of == 0;
    if gaps.is_empty() && !default.attacks.is_empty() && none_judged {
        gaps.push("No attack could be judged undefended.".to_owned());
    }
    let spoilt =
        verdicts.iter().filter(|row| row.spoilt && record.search(row.stack.bits).is_some()).count();
    if spoilt > 0 {
        gaps.push(format!("Errors or gaps left {} untested.", counted(spoilt, "verdict")));
    }
    gaps
}
