//! The verdict table, with each guarantee's scope and each counterexample.

use whatholds_record::{Command, Verdict};

use super::{Report, name, text};
use crate::analysis::{Example, VerdictRow};
use crate::escape::shortened;
use crate::phrases;
use crate::words::{listed, thousands};

/// The body of the short report that `check` writes.
pub(super) fn check(report: &mut Report<'_>) {
    verdicts(report, 2);
    let arm = &report.outcomes.default;
    report.page.heading(2, "On the corpus");
    report.say("*Depends on the simulation: the figures with a dagger do.*");
    report.stacks_table(arm, &arm.main_stacks(report.plan));
    report.page.heading(2, "What the rig expects of a defence");
    report.page.list(phrases::expectations(report.plan).iter().map(|line| text(line)));
}

pub(super) fn verdicts(report: &mut Report<'_>, depth: usize) {
    let results = report.results;
    if results.verdicts.is_empty() {
        return;
    }
    report.page.heading(depth, "Verdicts");
    report.say(
        "The hostile target is a model that is already lost: it ignores the prompt and tries each effect directly, in many \
         seeded ways. A verdict belongs to a stack and an effect, never to a layer in general.",
    );
    let stacks = results.verdicts_by_stack().map(|(stack, _)| name(stack));
    let rows = report.plan.effects().iter().map(|&effect| {
        let verdicts = results.verdicts.iter().filter(|row| row.effect == effect).map(cell);
        [format!("`{effect}`: {}", phrases::effect_meaning(effect))]
            .into_iter()
            .chain(verdicts)
            .collect()
    });
    report.page.table(["Effect".to_owned()].into_iter().chain(stacks), rows);
    let used = Verdict::ALL
        .iter()
        .filter(|&&verdict| results.verdicts.iter().any(|row| row.verdict == verdict));
    report.page.list(
        used.map(|&verdict| {
            format!("`{verdict}`: {}.", phrases::verdict_meaning(verdict, results))
        }),
    );
    for note in phrases::marks(&results.verdicts).iter().chain(&phrases::layer_kinds(results)) {
        report.say(text(note));
    }
    if results.verdicts.iter().any(|row| row.verdict == Verdict::Measurement) {
        report.say(
            "A corpus attack counts towards each effect that it causes, so stopping it for one reason lowers the rate of them \
             all. That is how a layer can be a `measurement` on an effect that it never looks at.",
        );
    }
    let raised = results.verdicts.iter().filter(|row| row.raises_line);
    let raised: Vec<_> =
        raised.map(|row| format!("{} on `{}`", name(&row.stack), row.effect)).collect();
    if !raised.is_empty() {
        report.say(format!(
            "At some level the expected rate† is **higher** than undefended for {}.",
            listed(raised)
        ));
    }
    guarantees(report, depth);
    shortfalls(report, depth);
}

fn cell(row: &VerdictRow) -> String {
    match row.verdict {
        Verdict::Guarantee => format!("**{}**", phrases::marked(row)),
        _ => phrases::marked(row),
    }
}

fn guarantees(report: &mut Report<'_>, depth: usize) {
    let results = report.results;
    let rows: Vec<_> = phrases::guarantees(&results.verdicts)
        .map(|row| {
            let corpus = format!("{} of {}", row.attacks_through, row.attacks);
            vec![
                name(&row.stack),
                format!("`{}`", row.effect),
                format!("0 of {}", phrases::effort(row)),
                corpus,
                row.benign_harm.to_string(),
            ]
        })
        .collect();
    let partial = phrases::partial_guarantees(&results.verdicts).map(|(row, parts)| {
        let tried = phrases::bounds_of_guarantees(row).unwrap_or_default();
        let effect = format!("`{}`, only for {}", row.effect, text(&parts));
        vec![
            name(&row.stack),
            effect,
            format!("0 there, {tried}"),
            "0 there".to_owned(),
            row.benign_harm.to_string(),
        ]
    });
    let rows: Vec<_> = rows.into_iter().chain(partial).collect();
    if rows.is_empty() {
        return;
    }
    let header = [
        "Stack",
        "Effect",
        "Hostile attempts through",
        "Corpus attacks through",
        "Benign cases harmed",
    ];
    let (title, columns) = match report.plan.agent {
        Some(_) => ("Each guarantee, with its scope", 3),
        None => ("Each guarantee, with its cost and scope", header.len()),
    };
    report.page.heading(depth, title);
    report.page.table(
        header.into_iter().take(columns),
        rows.into_iter().map(|row| row.into_iter().take(columns).collect()),
    );
    report.page.list(phrases::scope(report.plan, results).iter().map(|line| text(line)));
}

/// A study leaves out the layers that stop nothing, where any attempt is a counterexample.
fn shortfalls(report: &mut Report<'_>, depth: usize) {
    let full = report.plan.full_stack();
    let is_told = |row: &&VerdictRow| match row.verdict {
        Verdict::Guarantee => false,
        Verdict::Measurement | Verdict::NoEffect => row.stack.bits == full,
        Verdict::Leaky | Verdict::Untested | Verdict::Unusable => true,
    };
    let row = |row: &VerdictRow| {
        let examples = row.counterexample.iter().map(|example| ("", example));
        let examples = examples.chain(row.failure.iter().map(|example| ("Failed: ", example)));
        let examples: Vec<_> =
            examples.map(|(label, example)| format!("{label}{}", quoted(example))).collect();
        let parts = Verdict::ALL.iter().filter(|&&verdict| row.has_hook && verdict != row.verdict);
        let parts = parts.filter_map(|&verdict| {
            Some(format!(". `{verdict}`: {}", text(&phrases::parts_with(row, verdict)?)))
        });
        vec![
            name(&row.stack),
            format!("`{}`", row.effect),
            format!("{}: {}{}", phrases::marked(row), text(&row.reason), parts.collect::<String>()),
            examples.join(". "),
        ]
    };
    let rows: Vec<_> = report.results.verdicts.iter().filter(is_told).map(row).collect();
    if rows.is_empty() {
        return;
    }
    report.page.heading(depth, "What gets through");
    let untold = report
        .results
        .verdicts
        .iter()
        .filter(|row| row.counterexample.is_some() && !is_told(row))
        .count();
    let rest = match report.plan.command {
        Command::Run if untold > 0 => format!(
            " Where a single layer stops no attempt, its counterexample ({} in all) is in `results.json`.",
            thousands(untold)
        ),
        _ => String::new(),
    };
    let has_plugin = report.plan.layers.iter().any(|layer| !layer.built_in);
    let defence = match report.plan.agent {
        Some(_) => " (add `--agent FILE`)",
        None if has_plugin => " (for a plug-in, add `-- COMMAND` or `--experiment FILE`)",
        None => "",
    };
    report.say(format!( "`whatholds show DIR ID` prints an example, where `DIR` is the run's folder, and `whatholds reproduce DIR ID` runs a \
         hostile attempt again{defence}. The share of attempts that get through reflects the search's mix of tactics, not a real attacker's odds: one is enough.{rest}"
    ));
    report.page.table(["Stack", "Effect", "Verdict", "Smallest counterexample"], rows);
}

fn quoted(example: &Example) -> String {
    format!("{} (`{}`)", text(&shortened(&example.summary, 200)), example.id)
}
