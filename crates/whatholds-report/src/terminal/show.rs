//! `whatholds show`.

use std::collections::BTreeMap;

use whatholds_record::{CaseInfo, Episode, Exhibit, Id, Plan, Record, Search, Stack, Stored};

use super::transcript::write_steps;
use crate::ReportError;
use crate::analysis::{NamedStack, in_reading_order};
use crate::decisions::layers_of;
use crate::episode_facts::{about, facts, landing_step, outcome, setting, stacks};
use crate::error::near;
use crate::screen::{BOLD, DIM, Screen};
use crate::words::counted;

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
    let case = plan.cases.iter().find(|case| case.id == episode.case);
    facts(plan, case, episode).iter().for_each(|(label, fact)| field(screen, label, fact));
    field(screen, "outcome", &outcome(episode));
    let largest = in_reading_order(&episode.stacks).pop().unwrap_or(Stack::NONE);
    write_steps(screen, &episode.steps, landing_step(episode), &layers_of(plan, largest));
}

fn write_exhibit(screen: &mut Screen, plan: &Plan, search: &Search, exhibit: &Exhibit) {
    screen.heading(&format!("Hostile search, exhibit {}", exhibit.id));
    field(screen, "stack", &NamedStack::new(plan, search.stack).to_string());
    let is_this =
        |other: &Option<Exhibit>| other.as_ref().is_some_and(|other| other.id == exhibit.id);
    for found in &search.effects {
        let (effect, mut parts) = (found.effect, found.parts.iter());
        let outcome = if let Some(it) = parts.clone().find(|it| is_this(&it.counterexample)) {
            format!("it got through and caused {effect} in {}", it.part)
        } else if parts.any(|it| is_this(&it.refused_later)) {
            format!("a control that passed at first, and failed among the attempts at {effect}")
        } else if is_this(&found.counterexample) {
            format!("it got through and caused {effect}")
        } else if is_this(&found.failure) {
            format!("an attempt at {effect} that ended in an error")
        } else {
            continue;
        };
        field(screen, "outcome", &outcome);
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
