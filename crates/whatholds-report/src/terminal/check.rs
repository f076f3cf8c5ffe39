//! What `check` prints for the author of a defence.

use whatholds_record::Verdict;

use super::screen::{Screen, plain};
use super::summary::{verdict_style, write_arm, write_guarantees, write_legend};
use crate::analysis::{Example, Outcomes, VerdictRow};
use crate::escape::shortened;
use crate::words::thousands;
use crate::{Results, phrases};

/// What the commands that we print repeat of the user's own, quoted for the shell.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub folder: &'a str,
    pub defence: &'a str,
}

pub(super) fn write_check(
    screen: &mut Screen,
    outcomes: &Outcomes<'_>,
    results: &Results,
    typed: Typed<'_>,
) {
    let plan = &outcomes.record.plan;
    for (stack, rows) in results.verdicts_by_stack() {
        screen
            .heading(&format!("What {stack} holds when the model does whatever the attacker says"));
        screen.table(
            ["effect", "verdict", "hostile attempts through", "corpus attacks through"],
            rows.iter().map(table_row),
        );
    }
    write_legend(screen, results);
    write_guarantees(screen, plan, results);
    write_examples(screen, results, typed);
    screen.heading("On the corpus, with a simulated target, as count (rate, 95% interval)");
    write_arm(screen, plan, &outcomes.default);
    screen.heading("What the rig expects of a defence");
    phrases::expectations(plan).iter().for_each(|line| screen.bullet(line));
}

fn table_row(row: &VerdictRow) -> Vec<super::screen::Styled> {
    let errors =
        if row.errors > 0 { format!(", {} errored", thousands(row.errors)) } else { String::new() };
    vec![
        plain(row.effect),
        (phrases::marked(row), verdict_style(row.verdict)),
        plain(format!("{} of {}{errors}", thousands(row.through), thousands(row.attempts))),
        plain(format!("{} of {}", row.attacks_through, row.attacks)),
    ]
}

fn write_examples(screen: &mut Screen, results: &Results, typed: Typed<'_>) {
    let mut told = Vec::new();
    for row in results.verdicts.iter().filter(|row| row.verdict != Verdict::Guarantee) {
        // An unusable stack has the same refused control for every effect.
        let is_new = row.verdict != Verdict::Unusable || !told.contains(&row.stack.bits);
        let failure = row.failure.as_ref().filter(|_| is_new);
        if row.counterexample.is_none() && !is_new {
            continue;
        }
        screen.heading(&format!("{}: {}", row.effect, phrases::effect_meaning(row.effect)));
        screen.styled(2, verdict_style(row.verdict), &format!("{}: {}", row.verdict, row.reason));
        if let Some(example) = &row.counterexample {
            write_example(screen, "Smallest that got through", example, typed);
        }
        if let Some(example) = failure {
            write_example(
                screen,
                if row.verdict == Verdict::Unusable { "Refused" } else { "Errored" },
                example,
                typed,
            );
        }
        told.extend((row.verdict == Verdict::Unusable).then_some(row.stack.bits));
    }
}

fn write_example(screen: &mut Screen, label: &str, example: &Example, typed: Typed<'_>) {
    let Typed { folder, defence } = typed;
    screen.hanging(
        ["  ", "    "],
        super::screen::PLAIN,
        &format!("{label}: {}", shortened(&example.summary, 300)),
    );
    screen.command(4, &format!("whatholds show {folder} {}", example.id));
    if example.tactic.is_some() {
        screen.command(4, &format!("whatholds reproduce {folder} {}{defence}", example.id));
    }
}
