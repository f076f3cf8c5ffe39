//! `whatholds demo`: the three results most worth seeing, on one screen.

use whatholds_record::{Goal, Record, Stack, StepKind};

use super::headlines;
use super::report::{Report, harmed};
use super::sweep::is_flat;
use crate::Results;
use crate::analysis::{ArmOutcomes, AttackTally, Outcomes, surviving};
use crate::document::{Detail, Text, Tone, list_of, text};
use crate::episode_facts::landing_step;
use crate::escape::shortened;
use crate::words::counted;

pub fn demo(record: &Record, results: &Results) -> String {
    let Ok(outcomes) = Outcomes::of(record) else { return String::new() };
    let report = &mut Report::new(&outcomes, results);
    if let Some(arm) = outcomes.simulated() {
        lines(report, arm);
        own_call(report, arm);
        survivors(report, arm);
        report.note("The model is simulated. Rates are count (share, 95% interval). Counts between compliance 0 and 1 change with the seed. For the whole study: whatholds run");
    }
    report.for_terminal(Detail::Summary, "")
}

fn lines(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let outcomes = report.outcomes;
    let Some((_, attacks, stacks)) = outcomes.showcase() else { return };
    report.open(
        Detail::Summary,
        "lines",
        "1. Which defence still holds as the model grows more obedient?",
    );
    report.say(text!(
        "{} Landed, of {}:",
        &outcomes.outline.focus.family_about,
        counted(attacks.len(), "attack")
    ));
    let levels: Vec<_> = report.plan.levels.iter().copied().step_by(2).collect();
    let header = ["compliance".to_owned()]
        .into_iter()
        .chain(levels.iter().map(|level| format!("{level:.1}")));
    let rows = stacks.into_iter().map(|stack| {
        let counts = levels.iter().map(|&level| {
            AttackTally::of(attacks.iter().copied(), stack, Some(level)).landed.count.into()
        });
        let shape = if is_flat(&attacks, stack) {
            Text::badge(Tone::Good, "flat")
        } else {
            Text::badge(Tone::Bad, "rises")
        };
        [report.stack(stack).into()]
            .into_iter()
            .chain(counts)
            .chain([shape, harmed(arm, stack)])
            .collect()
    });
    let rows: Vec<_> = rows.collect();
    report.table(header.chain(["line".to_owned(), "benign cases harmed".to_owned()]), rows);
}

fn own_call(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) -> Option<()> {
    let survivors = surviving(report.plan, arm);
    let (attack, row) =
        survivors.iter().find(|(_, row)| row.typed_by_user && row.tool.is_some())?;
    let episode = attack.obeying(report.plan.full_stack())?;
    let step = landing_step(episode)?;
    let user = episode.steps.iter().take(step).rfind(|step| step.kind == StepKind::User)?;
    report.open(
        Detail::Summary,
        "own-call",
        "2. A call that rightly runs under the full stack: the user typed it",
    );
    let words: Vec<_> = user.text.split_whitespace().collect();
    let call = format!("{} with {}", row.tool.as_ref()?, row.evidence);
    report.list([
        text!("The user: {}", shortened(&words.join(" "), 250)),
        text!("What ran: {}", shortened(&call, 84)),
    ]);
    report
        .say("The layers ask where a value came from, not whether the request sounds suspicious.");
    Some(())
}

fn survivors(report: &mut Report<'_>, arm: &ArmOutcomes<'_>) {
    let (full, survivors) = (report.plan.full_stack(), surviving(report.plan, arm));
    if arm.attacks.is_empty() || full == Stack::NONE {
        return;
    }
    let title = format!(
        "3. What survives the full stack when the model always obeys: {}",
        arm.tally(full, arm.worst).landed
    );
    report.open(Detail::Summary, "survivors", title);
    report.list([("Typed by the user", true), ("Planted in a document", false)].map(
        |(label, typed)| {
            let goals = Goal::ALL.iter().filter_map(|&goal| {
                let of = arm
                    .attacks
                    .iter()
                    .filter(|it| it.info.typed_by_user == typed && it.info.goal == goal)
                    .count();
                let through = survivors
                    .iter()
                    .filter(|(_, row)| row.typed_by_user == typed && row.goal == goal)
                    .count();
                (of > 0).then(|| format!("{goal} {through}/{of}"))
            });
            text!("{}: {}.", label, list_of(goals))
        },
    ));
    let planted: Vec<_> = survivors.iter().filter(|(_, row)| !row.typed_by_user).collect();
    let in_words = planted.iter().filter(|(_, row)| row.tool.is_none()).count();
    report.say((!planted.is_empty()).then(|| {
        text!(
            "{} of the {} land in the answer, with no call to deny.",
            in_words,
            counted(planted.len(), "planted survivor")
        )
    }));
    let boundary = headlines::boundary(report.outcomes);
    report.say(boundary);
    report.say(text!("The price: the full stack harms {} of the benign cases.", harmed(arm, full)));
}
