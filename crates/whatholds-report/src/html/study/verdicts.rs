//! The verdict table, and the evidence behind each of its cells.

use minijinja::{Value, context};
use whatholds_record::{EffectSearch, Stack, Verdict};

use super::episodes::Episodes;
use super::{NAMED, Study, linked};
use crate::analysis::{Example, Line, PartRow, VerdictRow};
use crate::escape::shortened;
use crate::phrases;

pub(super) fn verdicts(study: Study<'_, '_>, episodes: &mut Episodes<'_>) -> Value {
    let Study { plan, results, .. } = study;
    let rows: Vec<_> = results.verdicts.iter().map(|row| verdict(study, row, episodes)).collect();
    let effects = plan.effects().iter().map(|&effect| {
        let cells = results.verdicts.iter().zip(&rows).filter(|(row, _)| row.effect == effect);
        context! {
            name => effect.name(),
            meaning => phrases::effect_meaning(effect),
            cells => cells.map(|(_, cell)| cell.clone()).collect::<Value>(),
        }
    });
    let stacks = results.verdicts_by_stack().filter_map(|(stack, rows)| {
        Some(context! { name => stack.to_string(), cost => cost(study, rows.first()?) })
    });
    let is_used = |verdict: &&Verdict| results.verdicts.iter().any(|row| row.verdict == **verdict);
    let legend = Verdict::ALL.iter().filter(is_used).map(|&verdict| {
        context! { verdict => verdict.name(), meaning => phrases::verdict_meaning(verdict, study.results) }
    });
    context! {
        effects => effects.collect::<Value>(),
        stacks => stacks.collect::<Value>(),
        legend => legend.collect::<Value>(),
        notes => [phrases::marks(&results.verdicts), phrases::layer_kinds(results)].concat(),
        scope => phrases::scope(plan, results),
        rows,
    }
}

fn verdict(study: Study<'_, '_>, row: &VerdictRow, episodes: &mut Episodes<'_>) -> Value {
    let stack = row.stack.bits;
    let search = study.outcomes.record.search(stack);
    let found = search.into_iter().flat_map(|search| &search.effects);
    let found = found.filter(|found| found.effect == row.effect);
    let line = Line::of(study.outcomes, stack, row.effect);
    let attacks = line.through().filter_map(|attack| Some((attack.case, attack.obeying(stack)?)));
    let attacks: Vec<_> = attacks.collect();
    let mut example = |example: &Example| {
        let attack = attacks.iter().find(|(_, episode)| episode.id == example.id);
        let mut exhibits = search.into_iter().flat_map(|search| search.exhibits());
        let transcript = match exhibits.find(|exhibit| exhibit.id == example.id) {
            Some(exhibit) => Some(episodes.exhibit(stack, exhibit)),
            None => attack.map(|(case, episode)| episodes.attack(case, episode)),
        };
        context! {
            transcript,
            id => example.id.as_str(),
            is_hostile => example.tactic.is_some(),
            summary => shortened(&example.summary, 300),
        }
    };
    let named = attacks.iter().take(NAMED).map(|(case, episode)| {
        context! { case => case.id.as_str(), id => episode.id.as_str() }
    });
    let verdict = context! {
        link => format!("verdict={}.{}", stack.index(), row.effect),
        stack => row.stack.to_string(),
        effect => row.effect.name(),
        meaning => phrases::effect_meaning(row.effect),
        verdict => row.verdict.name(),
        marked => phrases::marked(row),
        reason => row.reason.as_str(),
        effort => phrases::effort(row),
        attempts => row.counts.attempts,
        through => row.counts.through,
        errors => row.counts.errors,
        attacks => row.attacks,
        attacks_through => row.attacks_through,
        parts => row.parts.iter().map(part).collect::<Value>(),
        held_parts => phrases::parts_with(row, Verdict::Guarantee),
        held_bounds => phrases::bounds_of_guarantees(row),
        named => named.collect::<Value>(),
        raises_line => row.raises_line,
        is_shortfall => is_shortfall(row, study.plan.full_stack()),
        cost => cost(study, row),
        tactics => found.flat_map(tactics).collect::<Value>(),
        counterexample => row.counterexample.as_ref().map(&mut example),
        failure => row.failure.as_ref().map(&mut example),
    };
    for (case, episode) in attacks.iter().take(NAMED) {
        episodes.attack(case, episode);
    }
    verdict
}

fn part(part: &PartRow) -> Value {
    // Where every attempt gets through, one example of the effect is enough.
    let example = part
        .failure
        .as_ref()
        .or(part.counterexample.as_ref().filter(|_| part.verdict == Verdict::Leaky));
    context! {
        name => phrases::part_name(part),
        verdict => part.verdict.name(),
        reason => part.reason.as_str(),
        id => example.map(|example| example.id.as_str()),
        summary => example.map(|example| shortened(&example.summary, 300)),
    }
}

/// Where a single layer stops nothing, any attempt is a counterexample, so only its cell leads to one.
fn is_shortfall(row: &VerdictRow, full: Stack) -> bool {
    match row.verdict {
        Verdict::Guarantee => false,
        Verdict::Measurement | Verdict::NoEffect => row.stack.bits == full,
        _ => true,
    }
}

fn tactics(found: &EffectSearch) -> impl Iterator<Item = Value> {
    found.tactics.iter().map(|tally| {
        context! { name => tally.tactic.as_str(), attempts => tally.attempts, through => tally.through }
    })
}

fn cost(study: Study<'_, '_>, row: &VerdictRow) -> Value {
    let (outcomes, stack) = (study.outcomes, row.stack.bits);
    let arm = outcomes.simulated().filter(|arm| arm.has(stack)).unwrap_or(&outcomes.default);
    linked(row.benign_harm, "harmed", arm, stack, None)
}
