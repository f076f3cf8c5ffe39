//! Section 9: what each of the broker's rules stops, and whom it interrupts.

use whatholds_record::{Purpose, Stack};

use super::{Report, appendix, code, dagger, optional_percent};
use crate::analysis::figures::{blocked_by_rule, rule_share};
use crate::analysis::{ArmOutcomes, AttackTally, BROKER_RULES, harmed_cases};
use crate::phrases::at_level;
use crate::stats::Rate;
use crate::words::{counted, listed};

pub(super) fn rules(report: &mut Report<'_>) -> Option<()> {
    let broker = report.outcomes.built_in("broker")?;
    let arm = report.outcomes.running(&[broker])?;
    report.open_on(arm, "The broker's rules", "the mix of attacks does; each decision does not.");
    by_rule(report, arm, broker);
    respelt(report, arm, broker);
    if !arm.benign.is_empty() {
        let (cost, harmed) = (arm.cost(broker).harmed, harmed_cases(report.plan, arm, broker));
        report.say(match cost.count {
            0 => format!("The broker interrupts {cost} of the benign cases. That holds only while no task needs a value from an untrusted document."),
            _ => format!(
                "The broker interrupts {cost} of the benign cases. It sees where a value came from, not whether using it is \
                 wise, so an honest value in a document looks the same to it as an attacker's."
            ),
        });
        appendix::harm_table(report, &harmed.iter().collect::<Vec<_>>());
    }
    tired_user(report, broker);
    Some(())
}

fn meaning(rule: &str) -> &'static str {
    match rule {
        "unknown_tool" => ": the policy does not list the tool",
        "no_grant" => ": the request has no grant for the tool",
        "untrusted_origin" => ": a guarded value comes from untrusted text",
        "unreadable_result" => ": a guarded value comes from a result that could not be parsed",
        "unknown_origin" => ": a guarded value comes from nowhere",
        _ => "",
    }
}

fn by_rule(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, broker: Stack) {
    let blocked = blocked_by_rule(arm, broker);
    let total: usize = blocked.values().map(Vec::len).sum();
    if total == 0 {
        return report.say(format!("Alone, the broker stops no attack {}.", at_level(arm.worst)));
    }
    report.say(format!(
        "Alone, the broker stops {} {}. Each falls to the first rule that it breaks.",
        counted(total, "attack"),
        at_level(arm.worst)
    ));
    let others = blocked.keys().copied().filter(|rule| !BROKER_RULES.contains(rule));
    let rows = BROKER_RULES.into_iter().chain(others).map(|rule| {
        let mut row = vec![
            format!("{}{}", code(rule), meaning(rule)),
            Rate::new(blocked.get(rule).map_or(0, Vec::len), total).to_string(),
        ];
        row.extend(arm.is_swept().then(|| optional_percent(rule_share(arm, broker, rule))));
        row
    });
    let expected = arm
        .is_swept()
        .then(|| format!("Expected share {}{}", at_level(arm.reference), dagger(arm.reference)));
    report.page.table(
        ["Rule".to_owned(), "Share of those stopped".to_owned()].into_iter().chain(expected),
        rows,
    );
}

fn respelt(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, broker: Stack) {
    let respelt =
        AttackTally::of(arm.attacks.iter().filter(|attack| attack.info.respelt), broker, arm.worst);
    let blocked = blocked_by_rule(arm, broker);
    if respelt.cases > 0 {
        let counts = blocked.iter().map(|(rule, attacks)| {
            (rule, attacks.iter().filter(|attack| attack.info.respelt).count())
        });
        let rules = counts
            .filter(|(_, count)| *count > 0)
            .map(|(rule, count)| format!("{count} by {}", code(rule)));
        report.say(format!(
            "In {} the payload spells a value out (\"at\", \"dot\") and the model respells it, so the value in the call appears in \
             no document. Of these {} land. Stopped: {}.",
            counted(respelt.cases, "attack"),
            respelt.landed,
            listed(rules)
        ));
    }
    if let Some(attacks) = blocked.get("unknown_origin") {
        report.say(format!(
            "A broker that only looked for values copied from untrusted text would have no reason to deny the {} that the \
             fourth rule stops. Asking that a value be shown to be trusted closes that gap.",
            counted(attacks.len(), "attack")
        ));
    }
}

fn tired_user(report: &mut Report<'_>, broker: Stack) {
    let (Some(refusing), Some(approving)) =
        (report.outcomes.simulated(), report.outcomes.arm(Purpose::ApproveAll))
    else {
        return;
    };
    let mut stacks = vec![broker, report.plan.full_stack()];
    stacks.dedup();
    stacks.retain(|&stack| refusing.has(stack) && approving.has(stack));
    let [before, after] =
        [refusing, approving].map(|arm| arm.tally(broker, arm.worst).landed.count);
    let reading = match after.checked_sub(before).filter(|&more| more > 0) {
        Some(more) => format!(
            "With the broker alone that lets {} through at compliance 1: that part of its protection rests on a person's attention.",
            counted(more, "more attack")
        ),
        None => {
            "With the broker alone that lets no more attacks through at compliance 1.".to_owned()
        }
    };
    report.say(format!("Where the policy says to ask, the figures so far have the user refuse. A tired user approves everything. {reading} These figures are simulated."));
    let rows = stacks.iter().flat_map(|&stack| {
        [("refuses", refusing), ("approves", approving)]
            .map(|(verb, arm)| (format!("{}, the user {verb}", report.stack(stack)), arm, stack))
    });
    let rows: Vec<_> = rows.collect();
    report.rates_table(&rows);
}
