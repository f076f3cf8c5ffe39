//! Sections 11 and 12: every stack on both axes, and what a zero licenses.

use whatholds_record::Stack;

use super::{Report, code, dagger, landed_at, name, optional_percent};
use crate::analysis::figures::tallies;
use crate::headlines;
use crate::phrases::{at_level, guarantees};
use crate::stats::exact_upper_bound;
use crate::words::{counted, percent};

pub(super) fn frontier(report: &mut Report<'_>) -> Option<()> {
    let (arm, figures, budget) =
        (&report.outcomes.default, &report.results.figures, report.plan.budget);
    if figures.stacks.len() < 2 {
        return None;
    }
    report.open_on(
        arm,
        "Every stack, and the frontier",
        "the attack rates with a dagger do; benign harm does not.",
    );
    report.say("![Attack rate against benign harm for every stack, with the frontier marked](frontier.svg)");
    let on_frontier = figures.stacks.iter().filter(|row| row.on_frontier).count();
    let mut prose = format!(
        "A stack is on the frontier when no other is as good on both counts and better on one. {on_frontier} of the {} are, {}. \
         Neighbours may differ by a single case, far less than their intervals, so the order among them is not settled.",
        counted(figures.stacks.len(), "stack"),
        at_level(arm.reference),
    );
    if let Some(full) = figures.stacks.iter().find(|row| row.stack.bits == report.plan.full_stack())
    {
        prose += if full.on_frontier {
            " The full stack is one of them."
        } else {
            " The full stack is not: a smaller one does better."
        };
    }
    prose.extend(headlines::by_draws(report.plan, arm).map(|note| format!(" {note}")));
    report.say(prose);
    let limits = format!(
        "at most {} of attacks landing and {} of benign cases harmed",
        percent(budget.attack_rate),
        percent(budget.benign_harm)
    );
    report.say(match &figures.smallest_within_budget {
        Some(stack) if arm.is_swept() => format!(
            "The smallest stack within the budget ({limits}) is **{}**{}. That goes by the counts; its expected rate is {}. If the model always obeyed, {} would land under it.", name(stack), dagger(arm.reference), optional_percent(arm.tally(stack.bits, arm.reference).expected),
            arm.tally(stack.bits, arm.worst).landed
        ),
        Some(stack) => format!("The smallest stack within the budget ({limits}) is **{}**.", name(stack)),
        None => format!("No stack is within the budget ({limits})."),
    });
    let mut stacks: Vec<_> = figures.stacks.iter().collect();
    stacks.sort_by_key(|row| (!row.on_frontier, row.harmed.count, row.landed.count));
    let label = |row: &crate::analysis::TradeOff| {
        if row.on_frontier {
            format!("**{}** (frontier)", name(&row.stack))
        } else {
            name(&row.stack)
        }
    };
    report.rates_table(
        &stacks.iter().map(|row| (label(row), arm, row.stack.bits)).collect::<Vec<_>>(),
    );
    Some(())
}

pub(super) fn zeros(report: &mut Report<'_>) -> Option<()> {
    let (arm, full) = (&report.outcomes.default, report.plan.full_stack());
    if arm.attacks.is_empty() || !arm.has(full) || full == Stack::NONE {
        return None;
    }
    report.open("What a zero licenses", "Depends on the simulation: no. This is arithmetic.");
    let mut zeros = tallies(arm.families(), full, arm.worst);
    zeros.retain(|_, tally| tally.landed.count == 0 && tally.landed.of > 0);
    let needed = (1..).find(|&size| exact_upper_bound(size) < 0.01).unwrap_or_default();
    report.say(format!(
        "Seeing no attack land does not show that none can. After no landing in *n* independent cases, the exact one-sided 95% \
         bound on the rate is 1 − 0.05^(1/*n*). To claim \"under 1%\" takes {needed} independent cases, drawn from the attacks that \
         you will really meet. Repeating a case, or disguising one wording in several ways, does not add to *n*."
    ));
    if zeros.is_empty() {
        report.say(format!("With every layer on, no family is at zero {}.", at_level(arm.worst)));
    }
    let rows = zeros.iter().map(|(family, tally)| {
        let bound = |size| format!("{} (n = {size})", percent(exact_upper_bound(size)));
        vec![
            code(family),
            tally.landed.to_string(),
            bound(tally.cases.min(tally.landed.of)),
            bound(tally.templates),
        ]
    });
    report.page.table(
        [
            "Family at zero under the full stack".to_owned(),
            landed_at(arm.worst),
            "Bound by case".to_owned(),
            "Bound by template".to_owned(),
        ],
        rows,
    );
    if guarantees(&report.results.verdicts).next().is_some() {
        report.say(
            "A `guarantee` is a different kind of zero. Its attempts come from a fixed set of tactics, so they are no sample of \
             anything and license no rate. They are a failed effort to refute a rule, and an attacker with a tactic that the \
             search lacks may still break it.",
        );
    }
    Some(())
}
