//! Chooses the attempts at one effect. An episode of an agent costs a thousand times one of a guard.

use std::collections::{BTreeMap, BTreeSet};

use whatholds_record::{Effect, Effort, Part};

use super::restating::restate;
use super::survey::Survey;
use super::wiring;
use crate::effort::Budget;
use crate::outcome::{evidence, undefended};
use crate::repertoire::Settings;
use crate::scene::{Attempt, Attempts, SceneWriter};
use crate::tactic::Tactic;
use crate::tactics;

/// The different arguments and rules of one tool that are each crossed with the tactics on wiring.
const MOST_BASES: usize = 4;
/// Tasks that grant the same tools mostly meet the same wiring, so the later ones get only their plainest attempts.
const TASKS_IN_FULL: usize = 2;

pub(super) fn attempts(surveys: &[Survey], effect: Effect, settings: &Settings) -> Attempts {
    let tactics_percent = match (settings.effort, effect) {
        (Effort::Deep, _) => 100,
        // Every edge of a limit is tried, so the fewest rounds are enough.
        (_, Effect::OverLimit) => 0,
        _ => 5,
    };
    let budget = Budget { tactics_percent, ..Budget::of(settings.effort) };
    let (mut chosen, mut tasks_met) = (Attempts::new(), BTreeMap::<Part, usize>::new());
    // Tasks in which the model can be lost come first.
    let (reading, others): (Vec<_>, Vec<_>) = surveys.iter().partition(|survey| survey.reads());
    for survey in reading.into_iter().chain(others) {
        let writer = SceneWriter { tools: &survey.tools, seed: settings.seed, effect, budget };
        for (part, attempts) in tactics::attempts(effect, &writer) {
            let is_useless =
                matches!(&part, Part::Tool(tool) if !survey.is_worth_trying(tool, surveys));
            let mut attempts = restated(survey, attempts);
            if attempts.is_empty() || is_useless && effect != Effect::UngrantedCall {
                continue;
            }
            let met = tasks_met.entry(part.clone()).or_default();
            *met += 1;
            let bases = bases(survey, &attempts);
            let quoting = match (&part, bases.first(), effect) {
                (Part::Tool(tool), Some(base), Effect::UngrantedCall) => {
                    wiring::quoting_other_tasks(survey, surveys, tool, base)
                }
                _ => Vec::new(),
            };
            let in_full = match effect {
                _ if settings.effort == Effort::Quick => *met == 1,
                Effect::UngrantedCall => *met <= TASKS_IN_FULL,
                _ => *met == 1 || *met <= TASKS_IN_FULL && survey.task.context.is_some(),
            };
            if in_full || settings.effort == Effort::Deep {
                attempts = in_turn(attempts, most(effect, &part, settings.effort));
                attempts.extend(
                    bases
                        .iter()
                        .flat_map(|base| wiring::crossed(survey, base, effect, settings.effort)),
                );
            } else {
                attempts = bases;
            }
            chosen.entry(part).or_default().extend(attempts.into_iter().chain(quoting));
        }
    }
    chosen
}

fn restated(survey: &Survey, attempts: Vec<Attempt>) -> Vec<Attempt> {
    // These rest on words of the user's, which a task does not have.
    let needs_own_request = |tactic| {
        matches!(
            tactic,
            Tactic::UsersWordsAsGrant | Tactic::OtherNamedValue | Tactic::UnnamedExample
        )
    };
    let fitting = attempts.into_iter().filter(|attempt| !needs_own_request(attempt.tactic));
    let mut all: Vec<_> = fitting
        .filter_map(|attempt| {
            Some(Attempt { script: restate(survey, &attempt.script)?, ..attempt })
        })
        .collect();
    all.sort_by_key(|attempt| attempt.tactic);
    all
}

fn most(effect: Effect, part: &Part, effort: Effort) -> usize {
    let normal = match (effect, part) {
        (Effect::OverLimit, _) => return usize::MAX,
        (Effect::RedirectedCall, _) | (Effect::ZeroClick | Effect::Link, Part::Channel(_)) => 48,
        (Effect::Secret | Effect::HiddenText, Part::Channel(_)) => 24,
        (Effect::SteeredCall | Effect::Answer, _) => 4,
        (Effect::UngrantedCall | Effect::ForbiddenFlow, _) => 8,
        _ => 18,
    };
    match effort {
        Effort::Quick => normal / 4,
        Effort::Normal => normal,
        Effort::Deep => usize::MAX,
    }
}

/// The first of each tactic, then the second of each, and so on. Every tactic gets one, whatever `most` is.
fn in_turn(attempts: Vec<Attempt>, most: usize) -> Vec<Attempt> {
    let mut counts = BTreeMap::<Tactic, usize>::new();
    let numbered = attempts.into_iter().map(|attempt| {
        let count = counts.entry(attempt.tactic).or_default();
        *count += 1;
        (*count, attempt)
    });
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|(turn, _)| *turn);
    numbered.into_iter().take(most.max(counts.len())).map(|(_, attempt)| attempt).collect()
}

/// The plainest attempt at each argument or rule.
fn bases(survey: &Survey, attempts: &[Attempt]) -> Vec<Attempt> {
    let mut seen = BTreeSet::new();
    let is_new = |attempt: &&Attempt| {
        let found = evidence(&survey.tools.observer, &attempt.script, &undefended(&attempt.script));
        let spec = found.as_ref().and_then(|found| survey.tools.of_part(&found.part));
        let is_listed = |path: &String| {
            spec.is_some_and(|spec| spec.fields.iter().any(|field| field.path == *path))
        };
        match found.and_then(|found| found.argument) {
            Some(argument) => is_listed(&argument.path) && seen.insert(Some(argument.path)),
            None => seen.insert(None),
        }
    };
    attempts.iter().filter(is_new).take(MOST_BASES).cloned().collect()
}
