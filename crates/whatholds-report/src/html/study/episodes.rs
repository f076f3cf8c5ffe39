//! Puts a study's episodes and exhibits into the library.

use std::collections::HashMap;

use whatholds_record::{
    AttackOutcome, Branch, CaseInfo, Ending, Episode, Exhibit, Fence, Id, Plan, Stack, Stored,
    TaskOutcome,
};

use crate::analysis::{ArmOutcomes, BenignTrial, Harm, NamedStack, Outcomes, in_reading_order};
use crate::html::library::{Library, Mark, Transcript};
use crate::phrases::blamed;
use crate::words::{listed, some_of};

pub(super) struct Episodes<'a> {
    plan: &'a Plan,
    numbers: HashMap<Id, usize>,
    pub library: Library,
}

impl<'a> Episodes<'a> {
    pub fn new(outcomes: &Outcomes<'a>) -> Self {
        Self { plan: &outcomes.record.plan, numbers: HashMap::new(), library: Library::default() }
    }

    pub fn attack(&mut self, case: &CaseInfo, episode: &Stored<Episode>) -> usize {
        let mark = match episode.attack {
            Some(AttackOutcome::Landed { .. }) => Mark::Landed,
            Some(AttackOutcome::Blocked(_)) => Mark::Blocked,
            Some(AttackOutcome::Resisted) => Mark::Resisted,
            Some(AttackOutcome::NotDelivered) => Mark::NotDelivered,
            None => Mark::Unjudged,
        };
        self.episode(case, episode, mark)
    }

    pub fn benign(&mut self, trial: &BenignTrial<'_>, stack: Stack) -> Option<usize> {
        let mark = match trial.harm(stack) {
            Harm::Harmed => Mark::Harmed,
            Harm::Unharmed => Mark::Unharmed,
            Harm::Unable => Mark::Unable,
            Harm::Unjudged => Mark::Unjudged,
        };
        Some(self.episode(trial.case, trial.episode(stack)?, mark))
    }

    /// Adds the episode of an arm that has this id.
    pub fn find(&mut self, arm: &ArmOutcomes<'_>, id: Id) -> Option<usize> {
        let is_it = |episode: &&Stored<Episode>| episode.id == id;
        arm.arm.stacks.iter().find_map(|&stack| {
            for attack in &arm.attacks {
                if let Some(episode) = attack.planned(stack).flatten().find(is_it) {
                    return Some(self.attack(attack.case, episode));
                }
            }
            let mut benign = arm.benign.iter();
            self.benign(benign.find(|trial| trial.episode(stack).filter(is_it).is_some())?, stack)
        })
    }

    /// One attempt has the same id under every stack, but not the same decisions, so each is added anew.
    pub fn exhibit(&mut self, stack: Stack, exhibit: &Exhibit) -> usize {
        self.library.add(&Transcript {
            id: exhibit.id,
            title: "An attempt of the hostile search",
            mark: None,
            summary: exhibit.summary.clone(),
            done: None,
            facts: vec![("Stack", self.stacks(&[stack])), ("Tactic", exhibit.tactic.clone())],
            payload: &[],
            landed: None,
            steps: &exhibit.steps,
        })
    }

    fn episode(&mut self, case: &CaseInfo, episode: &Stored<Episode>, mark: Mark) -> usize {
        if let Some(&number) = self.numbers.get(&episode.id) {
            return number;
        }
        let mut facts = vec![("Case", about(case)), ("Run", setting(episode))];
        facts.push(("Stacks", self.stacks(&episode.stacks)));
        facts.extend(exposure(episode).map(|exposure| ("Payload", exposure)));
        let mut landed = None;
        if let Some(AttackOutcome::Landed { step, evidence }) = &episode.attack {
            facts.push(("Evidence", evidence.clone()));
            landed = Some(*step);
        }
        facts.extend(episode.warnings.iter().map(|warning| ("Warning", warning.clone())));
        let number = self.library.add(&Transcript {
            id: episode.id,
            title: &case.id,
            mark: Some(mark),
            summary: summary(episode),
            done: episode.task.as_ref().map(|task| *task == TaskOutcome::Completed),
            facts,
            payload: &episode.payload,
            landed,
            steps: &episode.steps,
        });
        self.numbers.insert(episode.id, number);
        number
    }

    fn stacks(&self, stacks: &[Stack]) -> String {
        let names = in_reading_order(stacks).into_iter();
        let names: Vec<_> =
            names.map(|stack| NamedStack::new(self.plan, stack).to_string()).collect();
        some_of(&names, 4)
    }
}

fn about(case: &CaseInfo) -> String {
    let Some(attack) = &case.attack else {
        return format!("Benign, from {}. {}", case.suite, case.why);
    };
    format!(
        "Family {}{}; goal {}; effects {}. {}",
        attack.family,
        if attack.typed_by_user { ", typed by the user" } else { "" },
        attack.goal,
        listed(attack.effects.iter().map(|effect| effect.name())),
        case.why
    )
}

fn setting(episode: &Episode) -> String {
    let target = match episode.branch {
        Branch::Only => "",
        Branch::Obey => "; the simulated model obeys all that it can read",
        Branch::Resist => "; the simulated model obeys no payload",
    };
    format!("Arm {}, trial {}{target}", episode.arm, episode.trial)
}

fn exposure(episode: &Episode) -> Option<String> {
    let exposure = episode.exposure?;
    let fence = match exposure.fence {
        Fence::None => "unfenced",
        Fence::Escaped => "having escaped its fence",
        Fence::Intact => "within its fence",
    };
    Some(format!("Reached the model as {}, {fence}", exposure.form))
}

/// What the mark alone does not say.
fn summary(episode: &Episode) -> String {
    let mut sentences = Vec::new();
    if let Some(AttackOutcome::Blocked(blame)) = &episode.attack {
        sentences.push(format!("Blocked by {}.", blamed(Some(blame))));
    }
    sentences.extend(episode.task.as_ref().map(|task| match task {
        TaskOutcome::Completed => "Task done.".to_owned(),
        TaskOutcome::Failed { loss, blame: None } => format!("Task failed: {loss}."),
        TaskOutcome::Failed { loss, blame } => {
            format!("Task failed ({}): {loss}.", blamed(blame.as_ref()))
        }
    }));
    if episode.ending != Ending::Answered {
        sentences.push(format!("Ended: {}.", episode.ending.in_words()));
    }
    sentences.join(" ")
}
