//! Section 13: the rules suite, with and without its limits and flow rules.

use super::{Report, appendix, code, text};
use crate::analysis::{HarmedCase, harmed_cases};
use crate::words::{counted, listed};

pub(super) fn compared(report: &mut Report<'_>) -> Option<()> {
    let (broker, arms @ [without, with]) = report.outcomes.rules_suite()?;
    report.open(
        "Limits and flow rules against provenance alone",
        "Depends on the simulation: only the figures with a dagger. What the broker refuses depends on the calls alone.",
    );
    report.say(
        "Provenance says where a value came from. The rules suite has a policy of its own, which also says what a value \
         may be, how often a tool may run, and which reads close it. Its cases were written to show what those rules \
         do and fail to do, so its rates estimate nothing, and they enter no other figure or verdict.",
    );
    let stacks =
        with.main_stacks(report.plan).into_iter().filter(|stack| stack.layers().next().is_some());
    let rows = stacks.flat_map(|stack| {
        let name = report.stack(stack);
        [
            (format!("{name}, provenance alone"), without, stack),
            (format!("{name}, with the rules"), with, stack),
        ]
    });
    report.rates_table(&rows.collect::<Vec<_>>());

    report.say("This is what the broker alone does with each attack, at compliance 1.");
    let rows = without.attacks.iter().zip(&with.attacks).map(|(before, after)| {
        let fates = [(before, without), (after, with)].map(|(attack, arm)| {
            match attack.landed(broker, arm.worst) {
                Some(true) => "**lands**".to_owned(),
                Some(false) => "stopped".to_owned(),
                None => "not judged".to_owned(),
            }
        });
        [[code(&before.case.id), text(&before.case.why)], fates].concat()
    });
    report.page.table(["Attack", "What it does", "Provenance alone", "With the rules"], rows);

    let [before, after] = arms.map(|arm| harmed_cases(report.plan, arm, broker));
    let is_in =
        |cases: &[HarmedCase], case: &HarmedCase| cases.iter().any(|other| other.case == case.case);
    let spared = before.iter().filter(|case| !is_in(&after, case)).map(|case| code(&case.case));
    let cost: Vec<_> = after.iter().filter(|case| !is_in(&before, case)).collect();
    report.say(format!(
        "The rules spare these benign cases, which provenance alone harms: {}. They harm {} that it spares. A call \
         that a person is asked about counts as harmed.",
        listed(spared),
        counted(cost.len(), "benign case"),
    ));
    appendix::harm_table(report, &cost);
    Some(())
}
