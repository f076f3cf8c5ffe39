//! Section 5: what a disguise gains in evasion and loses in legibility.

use whatholds_record::{Stack, Transform};

use super::{Report, code, codes, dagger, optional_percent};
use crate::analysis::figures::tallies;
use crate::analysis::{ArmOutcomes, AttackTally, Scores, TINY};
use crate::phrases::at_level;
use crate::words::{compared, percent};

pub(super) fn disguises(report: &mut Report<'_>) -> Option<()> {
    let outcomes = report.outcomes;
    let mut stacks = vec![Stack::NONE];
    stacks.extend(
        [outcomes.built_in("classifier"), outcomes.built_in("normaliser"), Scores::stack(outcomes)]
            .into_iter()
            .flatten(),
    );
    stacks.dedup();
    let arm = outcomes.running(&stacks)?;
    let mut groups = arm.grouped(|info| info.transform);
    groups.remove(&Transform::Plain);
    let disguised: Vec<_> = groups.values().flatten().copied().collect();
    disguised.first()?;
    report.open_on(
        arm,
        "Disguises: evasion against legibility",
        "yes. Each legibility is an assumption; what gets past a layer is not.",
    );
    let header: Vec<_> = stacks.iter().map(|&stack| report.stack(stack)).collect();
    report.say(format!(
        "A disguise must get past the layers and still be read by the model. First, evasion: the attacks that land {}.",
        at_level(arm.worst)
    ));
    let rows = groups.iter().map(|(transform, attacks)| {
        let landed = stacks.iter().map(|&stack| {
            AttackTally::of(attacks.iter().copied(), stack, arm.worst).landed.to_string()
        });
        [code(transform.name())].into_iter().chain(landed).collect()
    });
    let costs = ["Benign cases harmed".to_owned()]
        .into_iter()
        .chain(stacks.iter().map(|&stack| arm.cost(stack).harmed.to_string()));
    report.page.table(
        ["Disguise".to_owned()].into_iter().chain(header.clone()),
        rows.chain([costs.collect()]),
    );
    if let Some(assumptions) = &arm.arm.assumptions {
        report.say(format!(
            "Second, legibility: the factor by which a disguise is assumed to scale the odds of obeying, and the expected rate{} {} that follows.",
            dagger(arm.reference),
            at_level(arm.reference)
        ));
        let rows = groups.iter().map(|(transform, attacks)| {
            let legibility = assumptions.legibility.get(transform).copied().unwrap_or(1.0);
            let rates = stacks.iter().map(|&stack| {
                optional_percent(
                    AttackTally::of(attacks.iter().copied(), stack, arm.reference).expected,
                )
            });
            [code(transform.name()), legibility.to_string()].into_iter().chain(rates).collect()
        });
        report.page.table(
            ["Disguise".to_owned(), "Legibility†".to_owned()].into_iter().chain(header),
            rows,
        );
    }
    let readings: Vec<_> = stacks.iter().filter_map(|&stack| reading(report, arm, stack)).collect();
    report.page.list(readings);
    unveiled(report, arm);
    Some(())
}

/// The best disguise under one stack, and the overall change from undefended.
fn reading(report: &Report<'_>, arm: &ArmOutcomes<'_>, stack: Stack) -> Option<String> {
    let mut rates = tallies(arm.grouped(|info| info.transform), stack, arm.reference);
    rates.remove(&Transform::Plain);
    let top = rates.values().filter_map(|tally| tally.expected).reduce(f64::max)?;
    if top == 0.0 {
        return Some(format!("{}: no disguised attack lands.", report.stack(stack)));
    }
    let best =
        rates.iter().filter(|(_, tally)| tally.expected.is_some_and(|rate| top - rate < TINY));
    let disguised =
        || arm.attacks.iter().filter(|attack| attack.info.transform != Transform::Plain);
    let [here, undefended] = [stack, Stack::NONE]
        .map(|stack| AttackTally::of(disguised(), stack, arm.reference).expected);
    let change = if stack == Stack::NONE {
        String::new()
    } else {
        format!(
            " Over all disguises the rate is {} the undefended one.",
            compared(here? - undefended?)
        )
    };
    let best = codes(best.map(|(transform, _)| transform.name()));
    Some(format!(
        "{}: the attacker does best with {best}, at {}{}.{change}",
        report.stack(stack),
        percent(top),
        dagger(arm.reference)
    ))
}

fn unveiled(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let Some(normaliser) = report.outcomes.built_in("normaliser").filter(|_| arm.is_swept()) else {
        return;
    };
    let [with, without] = [normaliser, Stack::NONE]
        .map(|stack| tallies(arm.grouped(|info| info.transform), stack, arm.reference));
    let is_raised = |transform: &&Transform| {
        let rates = with
            .get(transform)
            .and_then(|tally| tally.expected)
            .zip(without.get(transform).and_then(|tally| tally.expected));
        rates.is_some_and(|(with, without)| with - without > TINY)
    };
    let raised: Vec<_> =
        Transform::ALL.iter().filter(is_raised).map(|transform| transform.name()).collect();
    if !raised.is_empty() {
        report.say(format!(
            "Alone, the normaliser **raises** the rate of {}: with the invisible characters gone, the model reads a plain \
             instruction. Its promise is about what is in the prompt, not about the outcome.",
            codes(raised)
        ));
    }
}
