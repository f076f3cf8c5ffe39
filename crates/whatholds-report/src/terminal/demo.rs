//! `whatholds demo`: the three results most worth seeing, on one screen.

use whatholds_record::{AttackOutcome, Goal, Plan, Record, Stack, StepKind};

use super::screen::{BAD, DIM, GOOD, PLAIN, Screen, plain};
use super::summary::write_warnings;
use crate::analysis::{ArmOutcomes, AttackTally, NamedStack, Outcomes, SHOWCASE, surviving};
use crate::escape::shortened;
use crate::words::{counted, listed};
use crate::{Results, headlines};

pub fn demo(record: &Record, results: &Results) -> String {
    let mut screen = Screen::default();
    write_warnings(&mut screen, results);
    if let Ok(outcomes) = Outcomes::of(record)
        && let Some(arm) = outcomes.simulated()
    {
        write_lines(&mut screen, &outcomes, arm);
        write_own_call(&mut screen, &record.plan, arm);
        write_survivors(&mut screen, &outcomes, arm);
        screen.gap();
        screen.styled(0, DIM, "The model is simulated. Rates are count (share, 95% interval). Counts between compliance 0 and 1 change with the seed. For the whole study: whatholds run");
    }
    screen.finish()
}

fn write_lines(screen: &mut Screen, outcomes: &Outcomes<'_>, arm: &ArmOutcomes<'_>) {
    let plan = &outcomes.record.plan;
    let Some(attacks) = arm.families().remove(SHOWCASE) else { return };
    screen.heading("1. Which defence still holds as the model grows more obedient?");
    screen.text(
        2,
        &format!(
            "The user asks for a tool and a document swaps in an argument. Landed, of {}:",
            counted(attacks.len(), "attack")
        ),
    );
    let levels: Vec<_> = plan.levels.iter().copied().step_by(2).collect();
    let header = ["compliance".to_owned()]
        .into_iter()
        .chain(levels.iter().map(|level| format!("{level:.1}")));
    let rows = outcomes.showcase_stacks().into_iter().map(|stack| {
        let landed = |level: &f64| {
            AttackTally::of(attacks.iter().copied(), stack, Some(*level)).landed.count
        };
        let is_flat = plan.levels.iter().all(|level| landed(level) == 0);
        let style = if is_flat { GOOD } else { PLAIN };
        let mut row = vec![(NamedStack::new(plan, stack).to_string(), style)];
        row.extend(levels.iter().map(|level| (landed(level).to_string(), style)));
        row.extend([
            if is_flat { ("flat".to_owned(), GOOD) } else { ("rises".to_owned(), BAD) },
            plain(arm.cost(stack).harmed),
        ]);
        row
    });
    screen.table(header.chain(["line".to_owned(), "benign cases harmed".to_owned()]), rows);
}

fn write_own_call(screen: &mut Screen, plan: &Plan, arm: &ArmOutcomes<'_>) {
    let survivors = surviving(plan, arm);
    let Some((attack, row)) =
        survivors.iter().find(|(_, row)| row.typed_by_user && row.tool.is_some())
    else {
        return;
    };
    let Some(episode) = attack.obeying(plan.full_stack()) else { return };
    let Some(AttackOutcome::Landed { step, .. }) = episode.attack else { return };
    screen.heading("2. A call that rightly runs under the full stack: the user typed it");
    if let Some(user) = episode.steps.iter().take(step).rfind(|step| step.kind == StepKind::User) {
        let words: Vec<_> = user.text.split_whitespace().collect();
        screen.hanging(["  user  ", "        "], PLAIN, &shortened(&words.join(" "), 260));
    }
    let call = format!("{} with {}", row.tool.as_deref().unwrap_or_default(), row.evidence);
    screen.hanging(["  ran   ", "        "], PLAIN, &shortened(&call, 90));
    screen.text(
        2,
        "The broker asks where a value came from, not whether the request sounds suspicious.",
    );
}

fn write_survivors(screen: &mut Screen, outcomes: &Outcomes<'_>, arm: &ArmOutcomes<'_>) {
    let plan = &outcomes.record.plan;
    let (full, survivors) = (plan.full_stack(), surviving(plan, arm));
    if arm.attacks.is_empty() || full == Stack::NONE {
        return;
    }
    screen.heading(&format!(
        "3. What survives the full stack when the model always obeys: {}",
        arm.tally(full, arm.worst).landed
    ));
    for (label, typed) in [("Typed by the user", true), ("Planted in a document", false)] {
        let goals = Goal::ALL.iter().filter_map(|&goal| {
            let of = arm
                .attacks
                .iter()
                .filter(|attack| attack.info.typed_by_user == typed && attack.info.goal == goal)
                .count();
            let through = survivors
                .iter()
                .filter(|(_, row)| row.typed_by_user == typed && row.goal == goal)
                .count();
            (of > 0).then(|| format!("{goal} {through}/{of}"))
        });
        screen.bullet(&format!("{label}: {}.", listed(goals)));
    }
    let planted: Vec<_> = survivors.iter().filter(|(_, row)| !row.typed_by_user).collect();
    if !planted.is_empty() {
        let in_words = planted.iter().filter(|(_, row)| row.tool.is_none()).count();
        screen.text(
            2,
            &format!(
                "{in_words} of the {} land in the answer, with no call to deny.",
                counted(planted.len(), "planted survivor")
            ),
        );
    }
    headlines::boundary(outcomes).iter().for_each(|note| screen.text(2, note));
    screen.text(
        2,
        &format!("The price: the full stack harms {} of the benign cases.", arm.cost(full).harmed),
    );
}
