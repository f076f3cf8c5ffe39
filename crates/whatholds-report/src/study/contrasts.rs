//! One layer under two values of a key.

use std::collections::BTreeSet;

use whatholds_record::{Contrast, Stack};

use super::appendix::harm_table;
use super::report::{Report, dagger, optional_percent};
use crate::analysis::figures::{gains, tallies};
use crate::analysis::{ArmOutcomes, TINY, harmed_cases};
use crate::document::{Text, code, codes, first_of, text};
use crate::words::{counted, points};

pub(super) fn contrast(report: &mut Report<'_>, contrast: &Contrast) -> Option<()> {
    let (stack, arms) = report.outcomes.contrast(contrast)?;
    let names @ [first, second] = &contrast.value_names();
    let title = contrast
        .title
        .clone()
        .unwrap_or_else(|| format!("{}: {first} against {second}", contrast.key));
    report.section(&format!("contrast-{}", contrast.id), &title, "only the figures with a dagger.");
    report.say(contrast.about.as_ref());
    let rows: Vec<_> = names
        .iter()
        .zip(arms)
        .map(|(name, arm)| (text!("{}, {}", &contrast.layer, name), arm, stack))
        .collect();
    report.rates_table(&rows);
    if !arms[0].attacks.is_empty() {
        by_family(report, stack, arms, names);
    }
    differences(report, stack, arms, [first, second], true);
    differences(report, stack, [arms[1], arms[0]], [second, first], false);
    Some(())
}

/// What the second arm stops and harms that the first does not. That it is nothing need only be said one way round.
fn differences(
    report: &mut Report<'_>,
    stack: Stack,
    [one, other]: [&ArmOutcomes<'_>; 2],
    [first, second]: [&String; 2],
    always: bool,
) {
    let pairs = one.attacks.iter().zip(&other.attacks);
    let closed = pairs.filter(|(before, after)| {
        before.landed(stack, one.worst) == Some(true)
            && after.landed(stack, other.worst) == Some(false)
    });
    let closed: Vec<_> = closed.map(|(attack, _)| code(&attack.case.id)).collect();
    let already: BTreeSet<_> =
        harmed_cases(report.plan, one, stack).into_iter().map(|it| (it.case, it.trial)).collect();
    let mut extra = harmed_cases(report.plan, other, stack);
    extra.retain(|case| !already.contains(&(case.case.clone(), case.trial)));
    if always || !closed.is_empty() || !extra.is_empty() {
        report.say(text!(
            "At compliance 1, {} stops {} that {} lets through{}. It harms {} that {} spares.",
            code(second),
            counted(closed.len(), "attack"),
            code(first),
            (!closed.is_empty()).then(|| text!(" ({})", first_of(closed, 12))),
            counted(extra.len(), "benign case"),
            code(first),
        ));
        harm_table(report, &extra.iter().collect::<Vec<_>>());
    }
}

fn by_family(
    report: &mut Report<'_>,
    stack: Stack,
    arms: [&ArmOutcomes<'_>; 2],
    [first, second]: &[String; 2],
) {
    let ([before, after], gains) =
        (arms.map(|arm| tallies(arm.families(), stack, arm.reference)), gains(arms, stack));
    let rows = before.iter().zip(after.values()).zip(gains.values()).map(
        |(((family, one), other), gain)| {
            vec![
                code(family),
                one.landed.into(),
                other.landed.into(),
                optional_percent(one.expected),
                optional_percent(other.expected),
                gain.map(points).into(),
            ]
        },
    );
    let (at, mark) = (report.plan.reference_level, dagger(arms[0].reference));
    let header = [
        format!("Landed at {at}, {first}"),
        format!("Landed at {at}, {second}"),
        format!("Expected, {first}"),
        format!("Expected, {second}"),
        "Fall, in points".to_owned(),
    ];
    report.table(["Family".to_owned()].into_iter().chain(header.map(|title| title + mark)), rows);
    let moved = |sign: f64| {
        gains
            .iter()
            .filter(|(_, gain)| gain.is_some_and(|gain| gain * sign > TINY))
            .map(|(family, _)| *family)
            .collect::<Vec<_>>()
    };
    let reading: Text = match (moved(1.0), moved(-1.0)) {
        (lower, higher) if lower.is_empty() && higher.is_empty() => "moves no family".into(),
        (lower, higher) if higher.is_empty() => {
            text!("lowers {} and moves nothing else", codes(lower))
        }
        (lower, higher) => text!("lowers {} and **raises** {}", codes(lower), codes(higher)),
    };
    report.say(text!("Against {}, {} {}.", code(first), code(second), reading));
}
