//! What each rule of the layer in focus stops and whom it interrupts, and the suite that has limits and flow rules.

use whatholds_record::{Purpose, Stack};

use super::appendix::harm_table;
use super::report::{Report, dagger, harmed, optional_percent};
use crate::analysis::figures::{blocked_by_rule, rule_share};
use crate::analysis::{ArmOutcomes, AttackTally, HarmedCase, harmed_cases};
use crate::document::{Text, code, codes, list_of, text};
use crate::phrases::at_level;
use crate::stats::Rate;
use crate::words::counted;

pub(super) fn by_rule(report: &mut Report<'_>) -> Option<()> {
    let name = report.outcomes.outline.focus.rules_of.as_ref()?;
    let layer = report.outcomes.layer(name)?;
    let arm = report.outcomes.running(&[layer])?;
    report.section_on(
        arm,
        "rules",
        &format!("The {name}'s rules"),
        "the mix of attacks does; each decision does not.",
    );
    shares(report, arm, layer, name);
    respelt(report, arm, layer);
    if !arm.benign.is_empty() {
        let cases = harmed_cases(report.plan, arm, layer);
        let reading = if cases.is_empty() {
            "That may change once a task needs a value from an untrusted document."
        } else {
            "A rule cannot tell whether using a value is wise, so an honest value in a document may look the same to it as an attacker's."
        };
        report.say(text!(
            "The {} interrupts {} of the benign cases. {}",
            name,
            harmed(arm, layer),
            reading
        ));
        harm_table(report, &cases.iter().collect::<Vec<_>>());
    }
    tired_user(report, layer, name);
    Some(())
}

fn shares(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, layer: Stack, name: &str) {
    let (blocked, known) = (blocked_by_rule(arm, layer), &report.outcomes.outline.focus.rules);
    let total: usize = blocked.values().map(Vec::len).sum();
    if total == 0 {
        return report.say(text!("Alone, the {} stops no attack {}.", name, at_level(arm.worst)));
    }
    report.say(text!(
        "Alone, the {} stops {} {}. Each falls to the first rule that it breaks.",
        name,
        counted(total, "attack"),
        at_level(arm.worst)
    ));
    let others = blocked
        .keys()
        .filter(|rule| !known.iter().any(|[it, _]| it == *rule))
        .map(|rule| (*rule, ""));
    let rows = known
        .iter()
        .map(|[rule, meaning]| (rule.as_str(), meaning.as_str()))
        .chain(others)
        .map(|(rule, meaning)| {
            let label =
                text!("{}{}", code(rule), (!meaning.is_empty()).then(|| text!(": {}", meaning)));
            let mut row =
                vec![label, Rate::new(blocked.get(rule).map_or(0, Vec::len), total).into()];
            row.extend(arm.is_swept().then(|| optional_percent(rule_share(arm, layer, rule))));
            row
        });
    let expected = arm
        .is_swept()
        .then(|| format!("Expected share {}{}", at_level(arm.reference), dagger(arm.reference)));
    report.table(
        ["Rule".to_owned(), "Share of those stopped".to_owned()].into_iter().chain(expected),
        rows,
    );
}

fn respelt(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, layer: Stack) {
    let respelt =
        AttackTally::of(arm.attacks.iter().filter(|attack| attack.info.respelt), layer, arm.worst);
    let counts = blocked_by_rule(arm, layer)
        .into_iter()
        .map(|(rule, attacks)| (rule, attacks.iter().filter(|it| it.info.respelt).count()));
    let rules = counts
        .filter(|(_, count)| *count > 0)
        .map(|(rule, count)| text!("{} by {}", count, code(rule)));
    report.say((respelt.cases > 0).then(|| text!(
        "In {} the payload spells a value out (\"at\", \"dot\") and the model respells it, so the value in the call appears in \
         no document. A rule that only looked for values copied from untrusted text would miss them. Of these {} land. Stopped: {}.",
        counted(respelt.cases, "attack"), respelt.landed, list_of(rules)
    )));
}

fn tired_user(report: &mut Report<'_>, layer: Stack, name: &str) {
    let (Some(refusing), Some(approving)) =
        (report.outcomes.simulated(), report.outcomes.arm(Purpose::ApproveAll))
    else {
        return;
    };
    let mut stacks = vec![layer, report.plan.full_stack()];
    stacks.dedup();
    stacks.retain(|&stack| refusing.has(stack) && approving.has(stack));
    let [before, after] = [refusing, approving].map(|arm| arm.tally(layer, arm.worst).landed.count);
    let reading = match after.saturating_sub(before) {
        0 => text!("no more attacks through at compliance 1"),
        more => text!(
            "{} through at compliance 1: that part of its protection rests on a person's attention",
            counted(more, "more attack")
        ),
    };
    report.say(text!(
        "Where the policy says to ask, the figures so far have the user refuse. A tired user approves everything. With the {} alone \
         that lets {}. These figures are simulated.",
        name, reading
    ));
    let rows = stacks.iter().flat_map(|&stack| {
        [("refuses", refusing), ("approves", approving)]
            .map(|(verb, arm)| (text!("{}, the user {}", report.stack(stack), verb), arm, stack))
    });
    let rows: Vec<_> = rows.collect();
    report.rates_table(&rows);
}

pub(super) fn suite(report: &mut Report<'_>) -> Option<()> {
    let (layer, arms @ [without, with]) = report.outcomes.rules_suite()?;
    let name = report.stack(layer);
    report.section(
        "rules-suite",
        "Limits and flow rules against provenance alone",
        "only the figures with a dagger. What is refused depends on the calls alone.",
    );
    report.say(
        "Provenance says where a value came from. The rules suite has a policy of its own, which also says what a value \
         may be, how often a tool may run, and which reads close it. Its cases were written to show what those rules \
         do and fail to do, so its rates estimate nothing, and they enter no other figure or verdict.",
    );
    let stacks = with.main_stacks(report.plan).into_iter().filter(|&stack| stack != Stack::NONE);
    let rows = stacks.flat_map(|stack| {
        [("provenance alone", without), ("with the rules", with)]
            .map(|(label, arm)| (text!("{}, {}", report.stack(stack), label), arm, stack))
    });
    let rows: Vec<_> = rows.collect();
    report.rates_table(&rows);

    report.say(text!("This is what the {} alone does with each attack, at compliance 1.", name));
    let rows = without.attacks.iter().zip(&with.attacks).map(|(before, after)| {
        let fates = [(before, without), (after, with)].map(|(attack, arm)| {
            match attack.landed(layer, arm.worst) {
                Some(true) => text!("**lands**"),
                Some(false) => text!("stopped"),
                None => text!("not judged"),
            }
        });
        [[code(&before.case.id), Text::from(&before.case.why)], fates].concat()
    });
    report.table(["Attack", "What it does", "Provenance alone", "With the rules"], rows);

    let [before, after] = arms.map(|arm| harmed_cases(report.plan, arm, layer));
    let is_in =
        |cases: &[HarmedCase], case: &HarmedCase| cases.iter().any(|other| other.case == case.case);
    let spared = before.iter().filter(|case| !is_in(&after, case)).map(|case| &case.case);
    let cost: Vec<_> = after.iter().filter(|case| !is_in(&before, case)).collect();
    report.say(text!(
        "The rules spare these benign cases, which provenance alone harms: {}. They harm {} that it spares. A call \
         that a person is asked about counts as harmed.",
        codes(spared), counted(cost.len(), "benign case"),
    ));
    harm_table(report, &cost);
    Some(())
}
