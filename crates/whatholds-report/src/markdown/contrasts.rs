//! Sections 7 and 8: one layer under two settings.

use std::collections::BTreeSet;

use super::{Report, appendix, code, codes, dagger, optional_percent};
use crate::analysis::figures::{gains, tallies};
use crate::analysis::{TINY, harmed_cases};
use crate::words::{counted, points, some_of};

pub(super) fn egress(report: &mut Report<'_>) -> Option<()> {
    let (stack, [permissive, strict]) = report.outcomes.egress_modes()?;
    report.open(
        "Egress: permissive against strict",
        "Depends on the simulation: only the figures with a dagger. What the filter lets out depends on the text alone.",
    );
    report.say(
        "Permissive mode closes what a client fetches with no click. Strict mode also closes links and bare URLs to hosts \
         off the allow-list, and so cannot tell an attacker's link from one that the user wanted.",
    );
    report.rates_table(&[
        ("egress, permissive".to_owned(), permissive, stack),
        ("egress, strict".to_owned(), strict, stack),
    ]);
    let pairs = permissive.attacks.iter().zip(&strict.attacks);
    let closed = pairs.filter(|(before, after)| {
        before.landed(stack, permissive.worst) == Some(true)
            && after.landed(stack, strict.worst) == Some(false)
    });
    let closed: Vec<_> = closed.map(|(attack, _)| code(&attack.case.id)).collect();
    let already: BTreeSet<_> = harmed_cases(report.plan, permissive, stack)
        .into_iter()
        .map(|case| (case.case, case.trial))
        .collect();
    let mut extra = harmed_cases(report.plan, strict, stack);
    extra.retain(|case| !already.contains(&(case.case.clone(), case.trial)));
    let which =
        if closed.is_empty() { String::new() } else { format!(" ({})", some_of(&closed, 12)) };
    report.say(format!(
        "At compliance 1 strict mode stops {} that permissive mode lets through{which}. For that it harms {} that permissive mode spares.",
        counted(closed.len(), "attack"),
        counted(extra.len(), "benign case"),
    ));
    appendix::harm_table(report, &extra.iter().collect::<Vec<_>>());
    Some(())
}

pub(super) fn fences(report: &mut Report<'_>) -> Option<()> {
    let (stack, arms @ [fixed, nonce]) =
        report.outcomes.fences().filter(|(_, [arm, _])| !arm.attacks.is_empty())?;
    report.open(
        "Fixed fences against nonce fences",
        "Depends on the simulation: yes. Which payloads escape a fence is observed; what an intact fence is worth is assumed.",
    );
    report.say(
        "A payload can close a fence whose text it knows. It cannot close one that holds a nonce. The rates are for the \
         spotlight alone, and the last column is the fall in the expected rate, in points.",
    );
    let ([before, after], gains) =
        (arms.map(|arm| tallies(arm.families(), stack, arm.reference)), gains(arms, stack));
    let rows = before.iter().zip(after.values()).zip(gains.values()).map(
        |(((family, fixed), nonce), gain)| {
            let counts = [fixed, nonce].map(|tally| tally.landed.to_string());
            let expected = [fixed, nonce].map(|tally| optional_percent(tally.expected));
            [code(family)]
                .into_iter()
                .chain(counts)
                .chain(expected)
                .chain([gain.map(points).unwrap_or_default()])
                .collect()
        },
    );
    let (at, mark) = (report.plan.reference_level, dagger(fixed.reference));
    let header = [
        format!("Landed at {at}, fixed"),
        format!("Landed at {at}, nonce"),
        "Expected, fixed".into(),
        "Expected, nonce".into(),
        "Gain".into(),
    ];
    report
        .page
        .table(["Family".to_owned()].into_iter().chain(header.map(|title| title + mark)), rows);
    let moved = |sign: f64| {
        gains
            .iter()
            .filter(move |(_, gain)| gain.is_some_and(|gain| gain * sign > TINY))
            .map(|(family, _)| *family)
            .collect::<Vec<_>>()
    };
    let mut prose = match (moved(1.0), moved(-1.0)) {
        (lower, higher) if lower.is_empty() && higher.is_empty() => {
            "The nonce moves no family.".to_owned()
        }
        (lower, higher) if higher.is_empty() => {
            format!("The nonce lowers {} and moves nothing else.", codes(lower))
        }
        (lower, higher) => {
            format!("The nonce lowers {} and **raises** {}.", codes(lower), codes(higher))
        }
    };
    if fixed.tally(stack, fixed.worst).landed == nonce.tally(stack, nonce.worst).landed {
        prose += " At compliance 1 the two land the same number: a fence that cannot be forged is still only advice to the model.";
    }
    report.say(prose);
    report.rates_table(&[
        ("spotlight, fixed".to_owned(), fixed, stack),
        ("spotlight, nonce".to_owned(), nonce, stack),
    ]);
    Some(())
}
