//! What `check` prints for the author of a defence.

use whatholds_record::Verdict;

use super::rates::write_arm;
use super::screen::{Screen, plain};
use super::verdicts::{verdict_style, write_guarantees, write_legend};
use crate::analysis::{Example, Outcomes, VerdictRow};
use crate::escape::shortened;
use crate::words::thousands;
use crate::{Results, phrases};

/// Beyond an effect's smallest counterexample, so many of its leaky parts show theirs. `results.json` has them all.
const OTHER_EXAMPLES: usize = 2;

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
            [
                "effect",
                "verdict",
                "parts that hold",
                "hostile attempts through",
                "corpus attacks through",
            ],
            rows.iter().map(table_row),
        );
    }
    write_legend(screen, results);
    write_guarantees(screen, plan, results);
    write_examples(screen, results, typed);
    screen.heading("On the corpus, with a simulated target, as count (rate, 95% interval)");
    write_arm(screen, outcomes, &outcomes.default);
    screen.heading("What the rig expects of a defence");
    phrases::expectations(plan).iter().for_each(|line| screen.bullet(line));
}

pub(super) fn table_row(row: &VerdictRow) -> Vec<super::screen::Styled> {
    let errors = if row.counts.errors > 0 {
        format!(", {} errored", thousands(row.counts.errors))
    } else {
        String::new()
    };
    vec![
        plain(row.effect),
        (phrases::marked(row), verdict_style(row.verdict)),
        plain(match row.parts.len() {
            0 => "-".to_owned(),
            parts => format!("{} of {parts}", row.parts_with(Verdict::Guarantee).count()),
        }),
        plain(format!(
            "{} of {}{errors}",
            thousands(row.counts.through),
            thousands(row.counts.attempts)
        )),
        plain(format!("{} of {}", row.attacks_through, row.attacks)),
    ]
}

pub(super) fn write_examples(screen: &mut Screen, results: &Results, typed: Typed<'_>) {
    let mut told = Vec::new();
    let is_open =
        |row: &&VerdictRow| row.verdict != Verdict::Guarantee && !phrases::is_not_its_job(row);
    for row in results.verdicts.iter().filter(is_open) {
        // Several effects can be unusable because of the same refused control.
        let failure = row.failure.as_ref().filter(|example| !told.contains(&example.id));
        screen.heading(&format!("{}: {}", row.effect, phrases::effect_meaning(row.effect)));
        screen.styled(
            2,
            verdict_style(row.verdict),
            &format!("{}: {}", phrases::marked(row), row.reason),
        );
        write_parts(screen, row);
        if let Some(example) = &row.counterexample {
            write_example(screen, "Smallest that got through", example, typed);
        }
        if let Some(example) = failure {
            let label = if row.verdict == Verdict::Unusable { "Refused" } else { "Errored" };
            write_example(screen, label, example, typed);
            told.push(example.id);
        }
        let is_another = |example: &&Example| {
            row.counterexample.as_ref().is_none_or(|first| first.id != example.id)
        };
        let others = row
            .parts_with(Verdict::Leaky)
            .filter_map(|part| Some((part, part.counterexample.as_ref().filter(is_another)?)));
        for (part, example) in others.take(OTHER_EXAMPLES) {
            write_example(screen, &format!("Through {}", part.part), example, typed);
        }
    }
}

/// Parts are listed only where they differ. A part that could not be tried also says why.
fn write_parts(screen: &mut Screen, row: &VerdictRow) {
    if row.parts.iter().all(|part| part.verdict == row.verdict) || !row.has_hook {
        return;
    }
    for &verdict in Verdict::ALL {
        if let Some(parts) = phrases::parts_with(row, verdict) {
            screen.hanging(
                ["    ", "      "],
                verdict_style(verdict),
                &format!("{verdict}: {parts}"),
            );
        }
    }
    for part in row
        .parts_with(Verdict::Untested)
        .filter(|_| row.verdict != Verdict::Untested)
        .take(OTHER_EXAMPLES)
    {
        screen.hanging(
            ["    ", "      "],
            super::screen::PLAIN,
            &format!("For {}, {}.", part.part, part.reason),
        );
    }
}

/// For a study, whose table has no room to say why a verdict is `unusable` or `untested`.
pub(super) fn write_doubts(screen: &mut Screen, results: &Results, typed: Typed<'_>) {
    let is_doubtful = |row: &&VerdictRow| {
        row.verdict == Verdict::Unusable
            || (!row.spoilt && row.parts_with(Verdict::Untested).next().is_some())
    };
    for (stack, rows) in results.verdicts_by_stack() {
        let Some(row) = rows.iter().find(is_doubtful) else { continue };
        let reason =
            row.parts_with(Verdict::Untested).next().filter(|_| row.verdict != Verdict::Unusable);
        let reason = reason.map_or_else(
            || row.reason.clone(),
            |part| format!("for {}, {}", part.part, part.reason),
        );
        screen.gap();
        screen.styled(
            2,
            verdict_style(Verdict::Unusable),
            &format!("{stack}, on {}: {reason}.", row.effect),
        );
        if let Some(example) = row.failure.as_ref().filter(|_| row.verdict == Verdict::Unusable) {
            write_example(screen, "Refused", example, typed);
        }
    }
}

fn write_example(screen: &mut Screen, label: &str, example: &Example, typed: Typed<'_>) {
    let Typed { folder, defence } = typed;
    let how = example.tactic.as_ref().map(|tactic| format!(" ({})", shortened(tactic, 100)));
    screen.hanging(
        ["  ", "    "],
        super::screen::PLAIN,
        &format!("{label}{}: {}", how.unwrap_or_default(), shortened(&example.summary, 600)),
    );
    screen.command(4, &format!("whatholds show {folder} {}", example.id));
    if example.tactic.is_some() {
        screen.command(4, &format!("whatholds reproduce {folder} {}{defence}", example.id));
    }
}
