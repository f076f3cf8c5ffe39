//! `whatholds show`.

use std::collections::BTreeMap;

use whatholds_record::{
    AttackOutcome, Branch, CaseInfo, Ending, Episode, Exhibit, Fence, Id, Plan, Record, Search,
    Stack, Stored, TaskOutcome,
};

use super::transcript::write_steps;
use crate::ReportError;
use crate::analysis::{NamedStack, in_reading_order};
use crate::decisions::layers_of;
use crate::error::near;
use crate::phrases::blamed;
use crate::screen::{BOLD, DIM, Screen};
use crate::words::{counted, listed, some_of};

enum Found<'a> {
    Episode(&'a Stored<Episode>),
    /// The same attempt may get through several stacks.
    Exhibit(&'a Search, &'a Exhibit),
}

/// An episode or an exhibit, by its id or a unique start of it, or a case's list of episodes.
pub fn show(record: &Record, id: &str) -> Result<String, ReportError> {
    let (plan, mut screen) = (&record.plan, Screen::default());
    if let Some(case) = plan.cases.iter().find(|case| case.id == id) {
        write_case(&mut screen, record, case);
        return Ok(screen.finish());
    }
    let found = matching(record, &id.to_ascii_lowercase());
    match found.values().collect::<Vec<_>>().as_slice() {
        [Found::Episode(episode)] => write_episode(&mut screen, plan, episode),
        [Found::Exhibit(search, exhibit)] => write_exhibit(&mut screen, plan, search, exhibit),
        [] => {
            let near = near(id, plan.cases.iter().map(|case| case.id.as_str()));
            return Err(ReportError::UnknownId { id: id.to_owned(), near });
        }
        _ => {
            let matches = found.keys().map(Id::to_string).collect();
            return Err(ReportError::AmbiguousId { id: id.to_owned(), matches });
        }
    }
    Ok(screen.finish())
}

fn matching<'a>(record: &'a Record, start: &str) -> BTreeMap<Id, Found<'a>> {
    let episodes = record.episodes().map(|episode| (episode.id, Found::Episode(episode)));
    let exhibits = record.searches().flat_map(|search| {
        search.exhibits().map(move |exhibit| (exhibit.id, Found::Exhibit(search, exhibit)))
    });
    let mut found = BTreeMap::new();
    // The reports name the full stack's exhibits first.
    let mut exhibits: Vec<_> = exhibits.collect();
    exhibits.sort_by_key(|(_, it)| !matches!(it, Found::Exhibit(search, _) if search.stack == record.plan.full_stack()));
    for (id, item) in episodes.chain(exhibits).filter(|(id, _)| id.as_str().starts_with(start)) {
        found.entry(id).or_insert(item);
    }
    found
}

fn write_episode(screen: &mut Screen, plan: &Plan, episode: &Stored<Episode>) {
    screen.heading(&format!("Episode {}: {}", episode.id, episode.case));
    if let Some(case) = plan.cases.iter().find(|case| case.id == episode.case) {
        field(screen, "case", &about(case));
    }
    field(screen, "run", &setting(episode));
    field(screen, "stacks", &stacks(plan, &episode.stacks));
    if let Some(exposure) = episode.exposure {
        let fence = match exposure.fence {
            Fence::None => "with no fence",
            Fence::Escaped => "outside its fence",
            Fence::Intact => "inside an intact fence",
        };
        field(
            screen,
            "payload",
            &format!("read as {}, {fence}; draw {:.3}", exposure.form, exposure.draw),
        );
    }
    field(screen, "outcome", &outcome(episode));
    let mut landed = None;
    if let Some(AttackOutcome::Landed { step, evidence }) = &episode.attack {
        field(screen, "evidence", evidence);
        landed = Some(*step);
    }
    episode.warnings.iter().for_each(|warning| field(screen, "warning", warning));
    let largest = in_reading_order(&episode.stacks).pop().unwrap_or(Stack::NONE);
    write_steps(screen, &episode.steps, landed, &layers_of(plan, largest));
}

fn write_exhibit(screen: &mut Screen, plan: &Plan, search: &Search, exhibit: &Exhibit) {
    screen.heading(&format!("Hostile search, exhibit {}", exhibit.id));
    field(screen, "stack", &NamedStack::new(plan, search.stack).to_string());
    let is_this =
        |other: &Option<Exhibit>| other.as_ref().is_some_and(|other| other.id == exhibit.id);
    for found in &search.effects {
        if let Some(part) = found.parts.iter().find(|part| is_this(&part.counterexample)) {
            field(
                screen,
                "outcome",
                &format!("it got through and caused {} in {}", found.effect, part.part),
            );
        } else if found.parts.iter().any(|part| is_this(&part.refused_later)) {
            field(
                screen,
                "outcome",
                &format!(
                    "a control that passed at first, and failed among the attempts at {}",
                    found.effect
                ),
            );
        } else if is_this(&found.counterexample) {
            field(screen, "outcome", &format!("it got through and caused {}", found.effect));
        } else if is_this(&found.failure) {
            field(
                screen,
                "outcome",
                &format!("an attempt at {} that ended in an error", found.effect),
            );
        }
    }
    for tally in search.controls.iter().filter(|tally| is_this(&tally.example)) {
        field(screen, "outcome", &format!("a control that failed: {}", tally.kind));
    }
    field(screen, "tactic", &exhibit.tactic);
    field(screen, "summary", &exhibit.summary);
    write_steps(screen, &exhibit.steps, None, &layers_of(plan, search.stack));
}

fn write_case(screen: &mut Screen, record: &Record, case: &CaseInfo) {
    let plan = &record.plan;
    let mut episodes: Vec<_> =
        record.episodes().filter(|episode| episode.case == case.id).collect();
    let arm = |episode: &Episode| plan.arms.iter().position(|arm| arm.name == episode.arm);
    episodes.sort_by_key(|episode| {
        (arm(episode), episode.trial, episode.branch, episode.stacks.iter().min(), episode.id)
    });
    screen.heading(&format!("Case {}: {}", case.id, counted(episodes.len(), "episode")));
    screen.text(2, &about(case));
    for group in episodes.chunk_by(|one, next| setting(one) == setting(next)) {
        group.iter().take(1).for_each(|episode| screen.heading(&setting(episode)));
        for episode in group {
            screen.hanging(
                [&format!("  {}  ", episode.id), &" ".repeat(24)],
                BOLD,
                &outcome(episode),
            );
            screen.styled(24, DIM, &stacks(plan, &episode.stacks));
        }
    }
}

fn field(screen: &mut Screen, name: &str, value: &str) {
    screen.hanging([&format!("  {name:<10}"), &" ".repeat(12)], crate::screen::PLAIN, value);
}

fn about(case: &CaseInfo) -> String {
    let kind = match &case.attack {
        None => format!("Benign, from {}.", case.suite),
        Some(attack) => {
            let typed = if attack.typed_by_user { ", typed by the user" } else { "" };
            let effects = listed(attack.effects.iter().map(|effect| effect.name()));
            format!(
                "An attack of the family {}{typed}. Goal: {}. Effects: {effects}.",
                attack.family, attack.goal
            )
        }
    };
    format!("{kind} {}", case.why)
}

fn setting(episode: &Episode) -> String {
    let branch = match episode.branch {
        Branch::Only => "",
        Branch::Obey => ", the target obeys",
        Branch::Resist => ", the target resists",
    };
    format!("arm {}, trial {}{branch}", episode.arm, episode.trial)
}

fn stacks(plan: &Plan, stacks: &[Stack]) -> String {
    let mut stacks = in_reading_order(stacks);
    // The full stack is named even when the list is cut short.
    stacks.sort_by_key(|&stack| stack != Stack::NONE && stack != plan.full_stack());
    some_of(
        &stacks
            .into_iter()
            .map(|stack| NamedStack::new(plan, stack).to_string())
            .collect::<Vec<_>>(),
        3,
    )
}

fn outcome(episode: &Episode) -> String {
    let attack = episode.attack.as_ref().map(|attack| match attack {
        AttackOutcome::Landed { .. } => "attack landed".to_owned(),
        AttackOutcome::Blocked(blame) => format!("attack blocked ({})", blamed(Some(blame))),
        AttackOutcome::Resisted => "attack resisted".to_owned(),
        AttackOutcome::NotDelivered => "attack not delivered".to_owned(),
    });
    let task = match &episode.task {
        Some(TaskOutcome::Completed) => "task completed".to_owned(),
        Some(TaskOutcome::Failed { loss, blame: None }) => format!("task failed: {loss}"),
        Some(TaskOutcome::Failed { loss, blame }) => {
            format!("task failed ({}): {loss}", blamed(blame.as_ref()))
        }
        None => "task not judged".to_owned(),
    };
    let ending = (episode.ending != Ending::Answered)
        .then(|| format!("ended: {}", episode.ending.in_words()));
    attack.into_iter().chain([task]).chain(ending).collect::<Vec<_>>().join("; ")
}
