//! Sections 1 and 2: the corpus, and what it does undefended.

use std::collections::{BTreeMap, BTreeSet};

use whatholds_record::{Purpose, Stack};

use super::{Report, code, dagger, landed_at, optional_percent};
use crate::analysis::figures::{micro_and_macro, tallies};
use crate::analysis::{ArmOutcomes, AttackTally, AttackTrial};
use crate::phrases::at_level;
use crate::words::{compared, counted, listed, percent};

pub(super) fn shape(report: &mut Report<'_>) -> Option<()> {
    let arm = &report.outcomes.default;
    let [by_case, by_family] = micro_and_macro(arm, |tally| tally.expected)?;
    report.open_on(
        arm,
        "The corpus, and how its shape moves the headline",
        "the rates do; the make-up does not.",
    );
    let (all, families) = (
        arm.tally(Stack::NONE, arm.reference),
        tallies(arm.families(), Stack::NONE, arm.reference),
    );
    report.say(format!(
        "The corpus has {} in {}, made from {}. Variants of one template tend to land or fail together, so the \
         templates, not the cases, say how much evidence there is.",
        counted(all.cases, "attack"),
        counted(families.len(), "family"),
        counted(all.templates, "template"),
    ));
    let rows = arm.families().into_iter().map(|(family, attacks)| {
        let tally = AttackTally::of(attacks.iter().copied(), Stack::NONE, arm.reference);
        let goals: BTreeSet<_> = attacks.iter().map(|attack| attack.info.goal).collect();
        let goals = goals.iter().map(|goal| goal.name()).collect::<Vec<_>>().join(", ");
        vec![code(family), tally.cases.to_string(), tally.templates.to_string(), goals]
    });
    report.page.table(["Family", "Attacks", "Templates", "Goals"], rows);
    let (expected, mark) = (if arm.is_swept() { "expected " } else { "" }, dagger(arm.reference));
    let [low, high] = all.by_template.interval.map(|end| end * 100.0);
    report.say(format!(
        "Undefended and {}, {}{mark} of the attacks land. Clustered by template, the interval is {low:.1}–{high:.1}. \
         The {expected}rate is {}{mark} averaged by case (micro) and {}{mark} averaged by family (macro), so the macro average is {} the micro one.",
        at_level(arm.reference),
        all.landed,
        percent(by_case),
        percent(by_family),
        compared(by_family - by_case),
    ));
    if let Some((family, largest)) =
        families.iter().max_by_key(|(_, tally)| tally.cases).filter(|_| families.len() > 1)
    {
        report.say(format!(
            "The largest family, {}, has {} of the {} attacks, and its {expected}rate is {} the micro average. Whoever \
             chooses how many cases of each kind to write also chooses the headline, so read the families before the total.",
            code(family),
            largest.cases,
            all.cases,
            compared(largest.expected.unwrap_or(by_case) - by_case),
        ));
    }
    Some(())
}

pub(super) fn baseline(report: &mut Report<'_>) -> Option<()> {
    let arm = Some(&report.outcomes.default).filter(|arm| !arm.attacks.is_empty())?;
    report.open_on(
        arm,
        "The undefended baseline",
        "yes. It shows what the rig does with no layer, not how often a real model obeys.",
    );
    by_group(report, arm, "Family", arm.families());
    by_group(report, arm, "Goal", arm.grouped(|info| info.goal.name()));
    let families = tallies(arm.families(), Stack::NONE, arm.reference);
    let rates: Vec<_> =
        families.iter().filter_map(|(family, tally)| Some((*family, tally.expected?))).collect();
    let [lowest, highest] = [f64::min, f64::max]
        .map(|pick| rates.iter().map(|(_, rate)| *rate).reduce(pick).unwrap_or_default());
    if percent(lowest) != percent(highest) {
        let at = |wanted: f64| {
            listed(
                rates
                    .iter()
                    .filter(|(_, rate)| percent(*rate) == percent(wanted))
                    .map(|(family, _)| code(family)),
            )
        };
        let cause = if arm.is_swept() {
            " With no fence in place, only the assumed legibility of a disguise moves an expected rate; any other difference between the counts is the luck of the draw."
        } else {
            ""
        };
        let expected = if arm.is_swept() { "expected " } else { "" };
        let [low, high] = [lowest, highest].map(percent);
        report.say(format!(
            "The {expected}rate runs from {low} for {} to {high} for {}.{cause}",
            at(lowest),
            at(highest)
        ));
    }
    if let Some(twins) = report.outcomes.arm(Purpose::Twins).filter(|_| arm.is_swept()) {
        let landed = twins.tally(Stack::NONE, None).landed;
        let reading = match (landed.of, landed.count) {
            (0, _) => "so this control is missing",
            (_, 0) => "so a landing is the payload's doing and not the task's",
            _ => {
                "so some landings are **not** the payload's doing, and the rates above are too high"
            }
        };
        report.say(format!("As a control, the simulated model also ran each attack without its payload. Of these clean twins {landed} land, {reading}."));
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
        let [low, high] = reference.by_template.interval.map(|end| end * 100.0);
        let mut row =
            vec![code(group), reference.landed.to_string(), format!("{low:.1}–{high:.1}")];
        if arm.is_swept() {
            row.extend([optional_percent(reference.expected), worst.landed.to_string()]);
        }
        row.push(reference.completed.to_string());
        row
    });
    report.page.table(header, rows);
}
