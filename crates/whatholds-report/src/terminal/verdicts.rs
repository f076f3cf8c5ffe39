//! The verdicts and guarantees that `run` and `check` print.

use anstyle::Style;
use whatholds_record::{Plan, Verdict};

use super::screen::{BAD, DIM, GOOD, PLAIN, Screen, WARN, plain};
use crate::analysis::VerdictRow;
use crate::{Results, phrases};

pub(super) fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Guarantee => GOOD,
        Verdict::Leaky | Verdict::Measurement => WARN,
        Verdict::NoEffect => PLAIN,
        Verdict::Untested | Verdict::Unusable => BAD,
    }
}

pub(super) fn write_verdicts(screen: &mut Screen, plan: &Plan, results: &Results) {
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
    for &verdict in Verdict::ALL.iter().filter(|&&verdict| {
        results.verdicts.iter().any(|row| row.verdict == verdict && !phrases::is_not_its_job(row))
    }) {
        screen.styled(
            2,
            DIM,
            &format!("{verdict}: {}", phrases::verdict_meaning(verdict, results)),
        );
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
    screen.heading(if plan.agent.is_some() {
        "Guarantees, for the tasks at the end"
    } else {
        "Guarantees, with their cost and scope"
    });
    for (stack, rows) in results.verdicts_by_stack() {
        let Some(first) = rows.iter().find(|row| row.holds_anywhere()) else { continue };
        if plan.agent.is_none() {
            screen.bullet(&format!("{stack}. Benign cases harmed: {}.", first.benign_harm));
        }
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
