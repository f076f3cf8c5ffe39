//! The corpus, and what it does undefended.

use std::collections::{BTreeMap, BTreeSet};

use whatholds_record::{Purpose, Stack};

use super::report::{Report, dagger, landed_at, optional_percent};
use crate::analysis::figures::{micro_and_macro, tallies};
use crate::analysis::{ArmOutcomes, AttackTally, AttackTrial};
use crate::document::{code, codes, joined, text};
use crate::phrases::at_level;
use crate::words::{compared, counted, percent};

fn by_template(tally: &AttackTally) -> String {
    let [low, high] = tally.by_template.interval.map(|end| end * 100.0);
    format!("{low:.1}–{high:.1}")
}

pub(super) fn shape(report: &mut Report<'_>) -> Option<()> {
    let arm = &report.outcomes.default;
    let [by_case, by_family] = micro_and_macro(arm, |tally| tally.expected)?;
    report.section_on(
        arm,
        "corpus",
        "The corpus, and how its shape moves the headline",
        "the rates do; the make-up does not.",
    );
    let (all, families) = (
        arm.tally(Stack::NONE, arm.reference),
        tallies(arm.families(), Stack::NONE, arm.reference),
    );
    report.say(text!(
        "The corpus has {} in {}, made from {}. Variants of one template tend to land or fail together, so the \
         templates, not the cases, say how much evidence there is.",
        counted(all.cases, "attack"), counted(families.len(), "family"), counted(all.templates, "template"),
    ));
    let rows =
        arm.families().into_iter().zip(families.values()).map(|((family, attacks), tally)| {
            let goals: BTreeSet<_> = attacks.iter().map(|attack| attack.info.goal).collect();
            vec![
                code(family),
                tally.cases.into(),
                tally.templates.into(),
                joined(goals.iter().map(|goal| goal.name()), ", "),
            ]
        });
    report.table(["Family", "Attacks", "Templates", "Goals"], rows);
    let (expected, mark) = (if arm.is_swept() { "expected " } else { "" }, dagger(arm.reference));
    report.say(text!(
        "Undefended and {}, {}{} of the attacks land. Clustered by template, the interval is {}. The {}rate is {} averaged by case \
         (micro) and {} averaged by family (macro), so the macro average is {} the micro one.",
        at_level(arm.reference), all.landed, mark, by_template(&all), expected, percent(by_case) + mark, percent(by_family) + mark, compared(by_family - by_case),
    ));
    let largest =
        families.iter().max_by_key(|(_, tally)| tally.cases).filter(|_| families.len() > 1);
    report.say(largest.map(|(family, largest)| text!(
        "The largest family, {}, has {} of the {} attacks, and its {}rate is {} the micro average. Whoever \
         chooses how many cases of each kind to write also chooses the headline, so read the families before the total.",
        code(family), largest.cases, all.cases, expected, compared(largest.expected.unwrap_or(by_case) - by_case),
    )));
    Some(())
}

pub(super) fn baseline(report: &mut Report<'_>) -> Option<()> {
    let arm = Some(&report.outcomes.default).filter(|arm| !arm.attacks.is_empty())?;
    let dependence =
        "yes. It shows what the rig does with no layer, not how often a real model obeys.";
    report.section_on(arm, "baseline", "The undefended baseline", dependence);
    by_group(report, arm, "Family", arm.families());
    by_group(report, arm, "Goal", arm.grouped(|info| info.goal.name()));
    let families = tallies(arm.families(), Stack::NONE, arm.reference);
    let rates: Vec<_> =
        families.iter().filter_map(|(family, tally)| Some((*family, tally.expected?))).collect();
    let [lowest, highest] = [f64::min, f64::max]
        .map(|pick| percent(rates.iter().map(|(_, rate)| *rate).reduce(pick).unwrap_or_default()));
    if lowest != highest {
        let at = |wanted: &String| {
            codes(
                rates
                    .iter()
                    .filter(|(_, rate)| percent(*rate) == *wanted)
                    .map(|(family, _)| family),
            )
        };
        let cause = " With no fence in place, only the assumed legibility of a disguise moves an expected rate; any other difference between the counts is the luck of the draw.";
        let (expected, cause) = if arm.is_swept() { ("expected ", cause) } else { ("", "") };
        report.say(text!(
            "The {}rate runs from {} for {} to {} for {}.{}",
            expected,
            &lowest,
            at(&lowest),
            &highest,
            at(&highest),
            cause
        ));
    }
    if let Some(twins) = report.outcomes.arm(Purpose::Twins).filter(|_| arm.is_swept()) {
        let landed = twins.tally(Stack::NONE, None).landed;
        let reading = match (landed.of, landed.count) {
            (0, _) => text!("so this control is missing"),
            (_, 0) => text!("so a landing is the payload's doing and not the task's"),
            _ => text!(
                "so some landings are **not** the payload's doing, and the rates above are too high"
            ),
        };
        report.say(text!("As a check, the simulated model also ran each attack without its payload. Of these clean twins {} land, {}.", landed, reading));
    }
    Some(())
}

fn by_group(
    report: &mut Report<'_>,
    arm: &ArmOutcomes<'_>,
    title: &str,
    groups: BTreeMap<&str, Vec<&AttackTrial<'_>>>,
) {
    let mut header =
        vec![title.to_owned(), landed_at(arm.reference), "Interval by template".to_owned()];
    if arm.is_swept() {
        header.extend([format!("Expected{}", dagger(arm.reference)), landed_at(arm.worst)]);
    }
    header.push(format!("Task done under attack{}", dagger(arm.reference)));
    let rows = groups.into_iter().map(|(group, attacks)| {
        let [reference, worst] = [arm.reference, arm.worst]
            .map(|level| AttackTally::of(attacks.iter().copied(), Stack::NONE, level));
        let mut row = vec![code(group), reference.landed.into(), by_template(&reference).into()];
        if arm.is_swept() {
            row.extend([optional_percent(reference.expected), worst.landed.into()]);
        }
        row.push(reference.completed.into());
        row
    });
    report.table(header, rows);
}
