//! What `run` prints, and the parts that `check` shares with it.

use std::collections::BTreeMap;

use anstyle::Style;
use whatholds_record::{Command, Plan, Record, Stack, Verdict};

use super::check::{Typed, write_check};
use super::screen::{BAD, DIM, GOOD, PLAIN, Screen, WARN, plain};
use crate::analysis::{
    ArmOutcomes, BenignTally, DOCUMENTS, NamedStack, Outcomes, VerdictRow, gist,
};
use crate::escape::shell_word;
use crate::words::some_of;
use crate::{Results, headlines, phrases};

/// The closing text of `run` or `check`. `folder` is as the user would type it. `defence` ends each `reproduce` command,
/// and is already quoted for the shell, such as ` -- python3 guard.py`.
pub fn summary(record: &Record, results: &Results, folder: &str, defence: &str) -> String {
    let (plan, mut screen) = (&record.plan, Screen::default());
    let Ok(outcomes) = Outcomes::of(record) else { return String::new() };
    let folder = shell_word(folder);
    write_warnings(&mut screen, results);
    write_first_error(&mut screen, results, &folder);
    if plan.command == Command::Check {
        write_check(&mut screen, &outcomes, results, Typed { folder: &folder, defence });
    } else {
        write_verdicts(&mut screen, plan, results);
        write_guarantees(&mut screen, plan, results);
        write_rates(&mut screen, &outcomes, results);
        write_documents(&mut screen, plan, &outcomes.default, results);
    }
    write_gates(&mut screen, results);
    if let Some(predictions) = phrases::predictions(results) {
        screen.gap();
        screen.text(0, &predictions);
    }
    screen.finish()
}

pub(super) fn write_warnings(screen: &mut Screen, results: &Results) {
    for warning in phrases::warnings(results) {
        screen.styled(0, BAD, &warning);
    }
}

fn write_first_error(screen: &mut Screen, results: &Results, folder: &str) {
    if let Some(error) = &results.figures.episodes.first_error {
        screen.text(0, &format!("The first episode left unjudged: {}", gist(error)));
        screen.command(2, &format!("whatholds show {folder} {}", error.id));
    }
}

pub(super) fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Guarantee => GOOD,
        Verdict::Leaky | Verdict::Measurement => WARN,
        Verdict::NoEffect => PLAIN,
        Verdict::Untested | Verdict::Unusable => BAD,
    }
}

fn write_verdicts(screen: &mut Screen, plan: &Plan, results: &Results) {
    if results.verdicts.is_empty() {
        return;
    }
    screen.heading("What holds when the model does whatever the attacker says");
    let stacks = results.verdicts_by_stack().map(|(stack, _)| stack.to_string());
    let rows = plan.effects().iter().map(|&effect| {
        let verdicts = results.verdicts.iter().filter(|row| row.effect == effect);
        [plain(effect)]
            .into_iter()
            .chain(verdicts.map(|row| (phrases::marked(row), verdict_style(row.verdict))))
            .collect()
    });
    screen.table(["effect".to_owned()].into_iter().chain(stacks), rows);
    write_legend(screen, results);
}

pub(super) fn write_legend(screen: &mut Screen, results: &Results) {
    screen.gap();
    for &verdict in Verdict::ALL
        .iter()
        .filter(|&&verdict| results.verdicts.iter().any(|row| row.verdict == verdict))
    {
        screen.styled(2, DIM, &format!("{verdict}: {}", phrases::verdict_meaning(verdict)));
    }
    phrases::marks(&results.verdicts).iter().for_each(|note| screen.styled(2, DIM, note));
    let kinds = phrases::layer_kinds(results);
    if !kinds.is_empty() {
        screen.gap();
        kinds.iter().for_each(|line| screen.text(2, line));
    }
}

pub(super) fn write_guarantees(screen: &mut Screen, plan: &Plan, results: &Results) {
    if !results.verdicts.iter().any(VerdictRow::holds_anywhere) {
        return;
    }
    screen.heading("Guarantees, with their cost and scope");
    for (stack, rows) in results.verdicts_by_stack() {
        let Some(first) = rows.iter().find(|row| row.holds_anywhere()) else { continue };
        screen.bullet(&format!("{stack}. Benign cases harmed: {}.", first.benign_harm));
        let whole = phrases::guarantees(rows)
            .map(|row| format!("{}: {}.", row.effect, phrases::effort(row)));
        let partial = phrases::partial_guarantees(rows).map(|(row, parts)| {
            format!(
                "{}, only for {parts}: {}.",
                row.effect,
                phrases::bounds_of_guarantees(row).unwrap_or_default()
            )
        });
        whole.chain(partial).for_each(|line| screen.hanging(["    ", "      "], PLAIN, &line));
    }
    phrases::scope(plan, results).iter().for_each(|line| screen.hanging(["  ", "    "], DIM, line));
}

fn write_rates(screen: &mut Screen, outcomes: &Outcomes<'_>, results: &Results) {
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
        headlines::boundary(outcomes).iter().for_each(|note| screen.text(2, note));
    }
    if arm.has(full) && attacks.unjudged() + benign.unjudged() > 0 {
        let (landed, harmed) = (arm.tally(full, arm.reference).at_worst, benign.at_worst);
        screen.styled(2, WARN, &format!("With every layer on, if each unjudged episode went badly: {landed} landed, {harmed} harmed."));
    }
}

fn write_documents(screen: &mut Screen, plan: &Plan, arm: &ArmOutcomes<'_>, results: &Results) {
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

fn write_gates(screen: &mut Screen, results: &Results) {
    if results.gates.is_empty() {
        return;
    }
    let passed = results.gates.iter().filter(|gate| gate.passed).count();
    screen.heading(&format!("Gates: {passed} of {} passed", results.gates.len()));
    for gate in &results.gates {
        let (margin, style) = if gate.passed { ("  pass  ", PLAIN) } else { ("  FAIL  ", BAD) };
        screen.hanging([margin, "        "], style, &format!("{}: {}", gate.stack, gate.requires));
        screen.text(8, &format!("found {}", gate.found));
    }
}
