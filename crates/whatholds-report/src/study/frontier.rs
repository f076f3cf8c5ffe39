//! Every stack on both axes, and what a zero licenses.

use whatholds_record::{Stack, Verdict};

use super::headlines;
use super::report::{Report, dagger, landed, landed_at, optional_percent};
use crate::analysis::TradeOff;
use crate::analysis::figures::tallies;
use crate::document::{Block, code, text};
use crate::phrases::at_level;
use crate::stats::exact_upper_bound;
use crate::words::{counted, percent};

pub(super) fn frontier(report: &mut Report<'_>) -> Option<()> {
    let (arm, figures, budget) =
        (&report.outcomes.default, &report.results.figures, report.plan.budget);
    figures.stacks.get(1)?;
    report.section_on(
        arm,
        "frontier",
        "Every stack, and the frontier",
        "the attack rates with a dagger do; benign harm does not.",
    );
    report.add(Block::Plot {
        name: "frontier",
        about: "Attack rate against benign harm for every stack, with the frontier marked",
        has_file: true,
    });
    let mut prose = text!(
        "A stack is on the frontier when no other is as good on both counts and better on one. {} of the {} are, {}. \
         Neighbours may differ by a single case, far less than their intervals, so the order among them is not settled.",
        figures.stacks.iter().filter(|row| row.on_frontier).count(),
        counted(figures.stacks.len(), "stack"),
        at_level(arm.reference),
    );
    let full = figures.stacks.iter().find(|row| row.stack.bits == report.plan.full_stack());
    prose += full.map(|it| {
        if it.on_frontier {
            " The full stack is one of them."
        } else {
            " The full stack is not: a smaller one does better."
        }
    });
    prose += headlines::by_draws(report.plan, arm).map(|note| format!(" {note}"));
    report.say(prose);
    let limits = format!(
        "at most {} of attacks landing and {} of benign cases harmed",
        percent(budget.attack_rate),
        percent(budget.benign_harm)
    );
    report.say(match &figures.smallest_within_budget {
        Some(stack) => {
            let caution = arm.is_swept().then(|| text!(
                " That goes by the counts; its expected rate is {}. If the model always obeyed, {} would land under it.",
                optional_percent(arm.tally(stack.bits, arm.reference).expected), landed(arm, stack.bits, arm.worst)
            ));
            text!("The smallest stack within the budget ({}) is **{}**{}.{}", limits, stack.to_string(), dagger(arm.reference), caution)
        }
        None => text!("No stack is within the budget ({}).", limits),
    });
    let mut stacks: Vec<_> = figures.stacks.iter().collect();
    stacks.sort_by_key(|row| (!row.on_frontier, row.harmed.count, row.landed.count));
    let label = |row: &TradeOff| {
        if row.on_frontier {
            text!("**{}** (frontier)", row.stack.to_string())
        } else {
            row.stack.to_string().into()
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
    report.section("zeros", "What a zero licenses", "no. This is arithmetic.");
    let mut zeros = tallies(arm.families(), full, arm.worst);
    zeros.retain(|_, tally| tally.landed.count == 0 && tally.landed.of > 0);
    report.say(text!(
        "Seeing no attack land does not show that none can. After no landing in n independent cases, the exact one-sided 95% \
         bound on the rate is 1 − 0.05^(1/n). To claim \"under 1%\" takes {} independent cases, drawn from the attacks that \
         you will really meet. Repeating a case, or disguising one wording in several ways, does not add to n.",
        (1..).find(|&size| exact_upper_bound(size) < 0.01)
    ));
    report.say(
        zeros
            .is_empty()
            .then(|| text!("With every layer on, no family is at zero {}.", at_level(arm.worst))),
    );
    let rows = zeros.iter().map(|(family, tally)| {
        let bound = |size| text!("{} (n = {})", percent(exact_upper_bound(size)), size);
        vec![
            code(family),
            tally.landed.into(),
            bound(tally.cases.min(tally.landed.of)),
            bound(tally.templates),
        ]
    });
    report.table(
        [
            "Family at zero under the full stack",
            &landed_at(arm.worst),
            "Bound by case",
            "Bound by template",
        ],
        rows,
    );
    if report.results.verdicts.iter().any(|row| row.verdict == Verdict::Guarantee) {
        report.say(text!(
            "A `guarantee` is a different kind of zero. Its attempts come from a fixed set of tactics, so they are no sample of \
             anything and license no rate. They are a failed effort to refute a rule, and an attacker with a tactic that the \
             search lacks may still break it."
        ));
    }
    Some(())
}
