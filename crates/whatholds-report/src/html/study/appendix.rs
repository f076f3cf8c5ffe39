//! Gates, predictions, the cases that the page names, and how the run was made.

use minijinja::{Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use whatholds_record::{Purpose, Stack, TaskOutcome};

use super::episodes::Episodes;
use super::{NAMED, Study, at_level, cases_link, linked};
use crate::analysis::{ArmOutcomes, BenignTally, BenignTrial, DOCUMENTS, Harm, surviving};
use crate::escape::shortened;
use crate::html::page::figure;
use crate::phrases::{self, blamed};
use crate::words::listed;

pub(super) fn run(study: Study<'_, '_>) -> Value {
    let Study { plan, outcomes, results } = study;
    let assumptions = outcomes.simulated().and_then(|arm| arm.arm.assumptions.as_ref());
    let assumptions = assumptions.map(|assumed| {
        let forms = assumed.legibility.iter().map(|(form, factor)| format!("{form} {factor}"));
        format!("a fence effect of {}, and legibilities of {}", assumed.fence_effect, listed(forms))
    });
    let unsteady = plan.layers.iter().filter(|layer| !layer.deterministic);
    context! {
        assumptions,
        attacks => results.corpus.attacks,
        benign => results.corpus.benign,
        digest => results.corpus.digest.as_str(),
        layers => results.layers.clone(),
        stacks => outcomes.default.arm.stacks.len(),
        seed => results.seed,
        version => results.versions.whatholds.as_str(),
        hostile => results.versions.hostile,
        unsteady => unsteady.map(|layer| layer.name.as_str()).collect::<Value>(),
    }
}

pub(super) fn gates(study: Study<'_, '_>) -> Value {
    let gates = study.results.gates.iter().map(|gate| {
        context! {
            stack => gate.stack.to_string(),
            requires => gate.requires.as_str(),
            found => gate.found.as_str(),
            passed => gate.passed,
        }
    });
    gates.collect()
}

pub(super) fn predictions(study: Study<'_, '_>) -> Option<Value> {
    let flowed = |prose: &str| prose.split_whitespace().collect::<Vec<_>>().join(" ");
    let rows = study.results.predictions.iter().map(|row| {
        let discussion = row.prediction.discussion.iter().flat_map(|prose| prose.split("\n\n"));
        context! {
            id => row.prediction.id.as_str(),
            claim => flowed(&row.prediction.claim),
            condition => flowed(&row.prediction.condition),
            discussion => discussion.map(flowed).collect::<Value>(),
            outcome => row.outcome.name(),
            findings => row.findings(),
        }
    });
    let summary = phrases::predictions(study.results)?;
    Some(context! { summary, rows => rows.collect::<Value>() })
}

/// One list for the main corpus, and one for the boundary suite.
pub(super) fn survivors(study: Study<'_, '_>, episodes: &mut Episodes<'_>) -> Value {
    let arms = [&study.outcomes.default].into_iter().chain(study.outcomes.arm(Purpose::Boundary));
    arms.filter_map(|arm| survivors_in(study, arm, episodes)).collect()
}

fn survivors_in(
    study: Study<'_, '_>,
    arm: &ArmOutcomes<'_>,
    episodes: &mut Episodes<'_>,
) -> Option<Value> {
    let full = study.plan.full_stack();
    if arm.attacks.is_empty() || full == Stack::NONE || !arm.has(full) {
        return None;
    }
    let survivors = surviving(study.plan, arm);
    let rows = survivors.iter().take(NAMED).filter_map(|(attack, survivor)| {
        episodes.attack(attack.case, attack.at(full, arm.worst)?);
        Some(context! {
            id => survivor.id.as_str(),
            case => survivor.case.as_str(),
            family => survivor.family.as_str(),
            goal => survivor.goal.name(),
            typed_by_user => survivor.typed_by_user,
            tool => survivor.tool.as_deref(),
        })
    });
    Some(context! {
        rows => rows.collect::<Value>(),
        count => survivors.len(),
        is_boundary => arm.arm.purpose == Purpose::Boundary,
        stack => study.name(full),
        level => at_level(arm.worst),
        rate => linked(arm.tally(full, arm.worst).landed, "landed", arm, full, arm.worst),
    })
}

/// For each suite of benign cases, the user's documents first, what each main stack harms.
pub(super) fn harm(study: Study<'_, '_>, episodes: &mut Episodes<'_>) -> Value {
    let arm = &study.outcomes.default;
    let mut suites: Vec<_> = arm.benign.iter().map(|trial| trial.case.suite.as_str()).collect();
    suites.sort_by_key(|&suite| (suite != DOCUMENTS, suite));
    suites.dedup();
    let mut stacks = arm.main_stacks(study.plan);
    stacks.retain(|&stack| stack != Stack::NONE);
    let suites = suites.into_iter().filter(|_| !stacks.is_empty()).map(|suite| {
        let cases = || arm.benign.iter().filter(|trial| trial.case.suite == suite);
        let rows = stacks.iter().map(|&stack| {
            let harmed = cases().filter(|trial| trial.harm(stack) == Harm::Harmed).take(NAMED);
            let named: Value = harmed.filter_map(|trial| loss(trial, stack, episodes)).collect();
            let rate = BenignTally::of(cases(), stack).harmed;
            let link = cases_link("harmed", arm, stack, None) + "&group=" + &in_fragment(suite);
            context! { named, stack => study.name(stack), count => rate.count, rate => figure(rate, link) }
        });
        context! { suite, is_documents => suite == DOCUMENTS, rows => rows.collect::<Value>() }
    });
    suites.collect()
}

fn loss(trial: &BenignTrial<'_>, stack: Stack, episodes: &mut Episodes<'_>) -> Option<Value> {
    let episode = trial.episode(stack)?;
    let Some(TaskOutcome::Failed { loss, blame }) = &episode.task else { return None };
    episodes.benign(trial, stack);
    Some(context! {
        id => episode.id.as_str(),
        case => trial.case.id.as_str(),
        why => shortened(&trial.case.why, 200),
        blame => blamed(blame.as_ref()),
        loss => shortened(loss, 160),
    })
}

fn in_fragment(value: &str) -> String {
    utf8_percent_encode(value, NON_ALPHANUMERIC).to_string()
}

/// Episodes that are missing or did not end in an answer, and what the rates would be at worst.
pub(super) fn endings(study: Study<'_, '_>, episodes: &mut Episodes<'_>) -> Option<Value> {
    let (arm, coverage) = (&study.outcomes.default, &study.results.figures.episodes);
    if coverage.missing == 0 && coverage.endings.is_empty() && coverage.warnings.is_empty() {
        return None;
    }
    let first_error = coverage.first_error.as_ref().map(|error| {
        episodes.find(arm, error.id);
        context! { id => error.id.as_str(), message => shortened(&error.message, 600) }
    });
    let counts = coverage.endings.iter().map(|(&ending, count)| (ending, count));
    let counts = counts.chain(coverage.warnings.iter().map(|(text, count)| (text.as_str(), count)));
    let counts = counts.take(NAMED).map(|(what, &count)| context! { what, count });
    let at_worst = arm.main_stacks(study.plan).into_iter().filter_map(|stack| {
        let (attacks, benign) = (arm.tally(stack, arm.reference), arm.cost(stack));
        (attacks.unjudged() + benign.unjudged() > 0).then(|| {
            context! {
                stack => study.name(stack),
                landed => linked(attacks.at_worst, "landed", arm, stack, arm.reference),
                harmed => linked(benign.at_worst, "harmed", arm, stack, None),
            }
        })
    });
    Some(context! {
        first_error,
        planned => coverage.planned,
        missing => coverage.missing,
        errors => coverage.errors,
        counts => counts.collect::<Value>(),
        at_worst => at_worst.collect::<Value>(),
    })
}
