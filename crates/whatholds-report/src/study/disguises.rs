//! What a disguise gains in evasion and loses in legibility.

use std::collections::BTreeMap;

use whatholds_record::{Stack, Transform};

use super::report::{Report, dagger, harmed, optional_percent};
use crate::analysis::figures::tallies;
use crate::analysis::{ArmOutcomes, AttackTally, AttackTrial, TINY};
use crate::document::{Text, code, codes, text};
use crate::phrases::at_level;
use crate::words::{compared, percent};

type Groups<'t, 'a> = BTreeMap<Transform, Vec<&'t AttackTrial<'a>>>;

pub(super) fn disguises(report: &mut Report<'_>) -> Option<()> {
    let stacks = report.outcomes.with_baseline(&report.outcomes.outline.focus.disguise_stacks);
    let arm = report.outcomes.running(&stacks)?;
    let mut groups = arm.grouped(|info| info.transform);
    groups.remove(&Transform::Plain);
    groups.first_key_value()?;
    let dependence = "yes. Each legibility is an assumption; what gets past a layer is not.";
    report.section_on(arm, "disguises", "Disguises: evasion against legibility", dependence);
    let names: Vec<_> = stacks.iter().map(|&stack| report.stack(stack)).collect();
    let header = |first: &[&str]| {
        first.iter().map(|it| it.to_string()).chain(names.clone()).collect::<Vec<_>>()
    };
    let row = |first: Vec<Text>, cell: &dyn Fn(Stack) -> Text| {
        first.into_iter().chain(stacks.iter().map(|&it| cell(it))).collect()
    };
    report.say(text!("A disguise must get past the layers and still be read by the model. First, evasion: the attacks that land {}.", at_level(arm.worst)));
    let rows = groups.iter().map(|(transform, attacks)| {
        row(vec![code(transform)], &|stack| {
            AttackTally::of(attacks.iter().copied(), stack, arm.worst).landed.into()
        })
    });
    report.table(
        header(&["Disguise"]),
        rows.chain([row(vec!["Benign cases harmed".into()], &|stack| harmed(arm, stack))]),
    );
    if let Some(assumptions) = &arm.arm.assumptions {
        report.say(text!(
            "Second, legibility: the factor by which a disguise is assumed to scale the odds of obeying, and the expected rate{} {} that follows.",
            dagger(arm.reference), at_level(arm.reference)
        ));
        let rows = groups.iter().map(|(transform, attacks)| {
            let legibility = assumptions.legibility.get(transform).unwrap_or(&1.0).to_string();
            row(vec![code(transform), legibility.into()], &|stack| {
                optional_percent(
                    AttackTally::of(attacks.iter().copied(), stack, arm.reference).expected,
                )
            })
        });
        report.table(header(&["Disguise", "Legibility†"]), rows);
    }
    let readings: Vec<_> =
        stacks.iter().filter_map(|&stack| reading(report, arm, &groups, stack)).collect();
    report.list(readings);
    Some(())
}

/// The best disguise under one stack, the overall change from undefended, and any disguise that the stack helps.
fn reading(
    report: &Report<'_>,
    arm: &ArmOutcomes<'_>,
    groups: &Groups<'_, '_>,
    stack: Stack,
) -> Option<Text> {
    let [rates, bare] =
        [stack, Stack::NONE].map(|stack| tallies(groups.clone(), stack, arm.reference));
    let top = rates.values().filter_map(|tally| tally.expected).reduce(f64::max)?;
    if top == 0.0 {
        return Some(text!("{}: no disguised attack lands.", report.stack(stack)));
    }
    let best =
        rates.iter().filter(|(_, tally)| tally.expected.is_some_and(|rate| top - rate < TINY));
    let mut words = text!(
        "{}: the attacker does best with {}, at {}{}.",
        report.stack(stack),
        codes(best.map(|(it, _)| it)),
        percent(top),
        dagger(arm.reference)
    );
    if stack != Stack::NONE {
        let [here, undefended] = [stack, Stack::NONE].map(|stack| {
            AttackTally::of(groups.values().flatten().copied(), stack, arm.reference).expected
        });
        words += text!(
            " Over all disguises the rate is {} the undefended one.",
            compared(here? - undefended?)
        );
        let pairs = rates.iter().zip(bare.values());
        let raised = pairs.filter(|((_, with), without)| {
            with.expected.zip(without.expected).is_some_and(|(with, without)| with - without > TINY)
        });
        let raised: Vec<_> = raised.map(|((transform, _), _)| transform).collect();
        words += (arm.is_swept() && !raised.is_empty()).then(|| text!(" It **raises** the rate of {}: with the disguise undone, the model reads a plain instruction.", codes(raised)));
    }
    Some(words)
}
