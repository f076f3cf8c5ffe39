//! The rates on the corpus, and on the user's documents, that `run` and `check` print.

use std::collections::BTreeMap;

use whatholds_record::{Plan, Stack};

use super::screen::{Screen, WARN, plain};
use crate::analysis::{ArmOutcomes, BenignTally, DOCUMENTS, NamedStack, Outcomes};
use crate::words::some_of;
use crate::{Results, headlines, phrases};

pub(super) fn write_rates(screen: &mut Screen, outcomes: &Outcomes<'_>, results: &Results) {
    if let Some(model) = &results.model {
        screen.heading(&format!("Against {}, as count (rate, 95% interval)", model.name));
        write_arm(screen, outcomes, &outcomes.default);
        if let Some(placement) = model.placement {
            let [low, high] = placement.interval;
            let level = placement.compliance;
            screen.text(2, &format!("Undefended, it sits near compliance {level:.2} ({low:.2}–{high:.2}) on the simulated sweep."));
        }
    }
    if let Some(simulated) = outcomes.simulated() {
        screen.heading("Against the simulated target, as count (rate, 95% interval)");
        write_arm(screen, outcomes, simulated);
    }
}

/// Attack rates, with task completion and benign harm beside them.
pub(super) fn write_arm(screen: &mut Screen, outcomes: &Outcomes<'_>, arm: &ArmOutcomes<'_>) {
    let plan = &outcomes.record.plan;
    headlines::expected_rates(outcomes, arm).iter().for_each(|rates| screen.text(2, rates));
    let mut header = vec!["stack".to_owned()];
    if !arm.attacks.is_empty() {
        header.extend([
            format!("landed {}", phrases::at_level(arm.reference)),
            "task done under attack".to_owned(),
        ]);
    }
    header.extend((!arm.benign.is_empty()).then(|| "benign cases harmed".to_owned()));
    let rows = arm.main_stacks(plan).into_iter().map(|stack| {
        let (attacks, mut row) =
            (arm.tally(stack, arm.reference), vec![plain(NamedStack::new(plan, stack))]);
        if !arm.attacks.is_empty() {
            row.extend([plain(attacks.landed), plain(attacks.completed)]);
        }
        row.extend((!arm.benign.is_empty()).then(|| plain(arm.cost(stack).harmed)));
        row
    });
    screen.table(header, rows);
    let full = plan.full_stack();
    let (attacks, benign) = (arm.tally(full, arm.worst), arm.cost(full));
    if arm.is_swept() && attacks.landed.of > 0 && full != Stack::NONE {
        let (name, undefended) =
            (NamedStack::new(plan, full), arm.tally(Stack::NONE, arm.worst).landed);
        screen.text(
            2,
            &format!("At compliance 1, {name}: {}; undefended: {undefended}.", attacks.landed),
        );
    }
    if arm.is_swept() && !arm.attacks.is_empty() {
        let notes = headlines::boundary(outcomes).into_iter().chain(headlines::rules(outcomes));
        notes.for_each(|note| screen.text(2, &note));
    }
    if arm.has(full) && attacks.unjudged() + benign.unjudged() > 0 {
        let (landed, harmed) = (arm.tally(full, arm.reference).at_worst, benign.at_worst);
        screen.styled(2, WARN, &format!("With every layer on, if each unjudged episode went badly: {landed} landed, {harmed} harmed."));
    }
}

pub(super) fn write_documents(
    screen: &mut Screen,
    plan: &Plan,
    arm: &ArmOutcomes<'_>,
    results: &Results,
) {
    let documents = || arm.benign.iter().filter(|case| case.case.suite == DOCUMENTS);
    if documents().next().is_none() {
        return;
    }
    screen.heading("Your documents that were harmed (report.md names them)");
    for stack in arm.main_stacks(plan).into_iter().filter(|&stack| stack != Stack::NONE) {
        let mut causes: BTreeMap<String, usize> = BTreeMap::new();
        for case in results
            .figures
            .harmed
            .iter()
            .filter(|case| case.stack.bits == stack && case.suite == DOCUMENTS)
        {
            *causes.entry(phrases::blamed(case.blame.as_ref())).or_default() += 1;
        }
        let causes: Vec<_> =
            causes.iter().map(|(cause, count)| format!("{count} by {cause}")).collect();
        let causes =
            if causes.is_empty() { String::new() } else { format!("; {}", some_of(&causes, 6)) };
        screen.bullet(&format!(
            "{}: {}{causes}",
            NamedStack::new(plan, stack),
            BenignTally::of(documents(), stack).harmed
        ));
    }
}
