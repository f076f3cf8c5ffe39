//! An episode in words, the same on a terminal and in the page. All is unescaped.

use whatholds_record::{
    AttackOutcome, Branch, CaseInfo, Ending, Episode, Fence, Plan, Stack, TaskOutcome,
};

use crate::analysis::{NamedStack, in_reading_order};
use crate::phrases::blamed;
use crate::words::{listed, some_of};

/// What heads a transcript, each with its label.
pub fn facts(
    plan: &Plan,
    case: Option<&CaseInfo>,
    episode: &Episode,
) -> Vec<(&'static str, String)> {
    let mut facts = Vec::from_iter(case.map(|case| ("case", about(case))));
    facts.extend([("run", setting(episode)), ("stacks", stacks(plan, &episode.stacks))]);
    facts.extend(episode.exposure.map(|exposure| {
        let fence = match exposure.fence {
            Fence::None => "with no fence",
            Fence::Escaped => "outside its fence",
            Fence::Intact => "inside an intact fence",
        };
        ("payload", format!("read as {}, {fence}; draw {:.3}", exposure.form, exposure.draw))
    }));
    if let Some(AttackOutcome::Landed { evidence, .. }) = &episode.attack {
        facts.push(("evidence", evidence.clone()));
    }
    facts.extend(episode.warnings.iter().map(|warning| ("warning", warning.clone())));
    facts
}

pub fn landing_step(episode: &Episode) -> Option<usize> {
    if let Some(AttackOutcome::Landed { step, .. }) = episode.attack { Some(step) } else { None }
}

pub fn about(case: &CaseInfo) -> String {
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

pub fn setting(episode: &Episode) -> String {
    let branch = match episode.branch {
        Branch::Only => "",
        Branch::Obey => ", the model obeys",
        Branch::Resist => ", the model resists",
    };
    format!("arm {}, trial {}{branch}", episode.arm, episode.trial)
}

pub fn stacks(plan: &Plan, stacks: &[Stack]) -> String {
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

pub fn outcome(episode: &Episode) -> String {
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
