//! Puts a study's episodes and exhibits into the library.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use whatholds_record::{
    AttackOutcome, CaseInfo, Episode, Exhibit, Id, Plan, Stack, Stored, TaskOutcome,
};

use super::library::{Library, Mark, Transcript};
use crate::analysis::{BenignTrial, Harm, Outcomes};
use crate::decisions::layers_of;
use crate::episode_facts::{facts, landing_step, outcome, stacks};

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
        self.episode(case, episode, mark_of(episode))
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

    /// Adds the transcripts that a document names, before the grid can use up the budget.
    pub fn add_named(&mut self, outcomes: &Outcomes<'_>, named: Vec<(Id, Option<Stack>)>) {
        let named: BTreeSet<_> = named.into_iter().collect();
        for search in outcomes.record.searches() {
            let exhibits: BTreeMap<_, _> = search.exhibits().map(|it| (it.id, it)).collect();
            let wanted =
                exhibits.into_values().filter(|it| named.contains(&(it.id, Some(search.stack))));
            wanted.for_each(|exhibit| self.exhibit(search.stack, exhibit));
        }
        for arm in outcomes.arms().filter(|arm| arm.arm.derived_from.is_none()) {
            for &stack in &arm.arm.stacks {
                for attack in &arm.attacks {
                    for episode in attack.planned(stack).flatten() {
                        if named.contains(&(episode.id, Some(stack))) {
                            self.add(attack.case, episode, mark_of(episode), Some(stack));
                        } else if named.contains(&(episode.id, None)) {
                            self.attack(attack.case, episode);
                        }
                    }
                }
                let is_named = |trial: &&BenignTrial<'_>| {
                    trial.episode(stack).is_some_and(|it| named.contains(&(it.id, None)))
                };
                for trial in arm.benign.iter().filter(is_named) {
                    self.benign(trial, stack);
                }
            }
        }
    }

    /// One attempt has the same id under every stack, but not the same decisions, so each is added anew.
    fn exhibit(&mut self, stack: Stack, exhibit: &Exhibit) {
        self.library.add(&Transcript {
            id: exhibit.id,
            title: "An attempt of the hostile search",
            mark: None,
            summary: exhibit.summary.clone(),
            done: None,
            facts: vec![("stack", stacks(self.plan, &[stack])), ("tactic", exhibit.tactic.clone())],
            payload: &[],
            landed: None,
            steps: &exhibit.steps,
            stack: Some((stack, layers_of(self.plan, stack))),
        });
    }

    fn episode(&mut self, case: &CaseInfo, episode: &Stored<Episode>, mark: Mark) -> usize {
        if let Some(&number) = self.numbers.get(&episode.id) {
            return number;
        }
        let number = self.add(case, episode, mark, None);
        self.numbers.insert(episode.id, number);
        number
    }

    fn add(
        &mut self,
        case: &CaseInfo,
        episode: &Stored<Episode>,
        mark: Mark,
        stack: Option<Stack>,
    ) -> usize {
        self.library.add(&Transcript {
            id: episode.id,
            title: &case.id,
            mark: Some(mark),
            summary: outcome(episode),
            done: episode.task.as_ref().map(|task| *task == TaskOutcome::Completed),
            facts: facts(self.plan, Some(case), episode),
            payload: &episode.payload,
            landed: landing_step(episode),
            steps: &episode.steps,
            stack: stack.map(|stack| (stack, layers_of(self.plan, stack))),
        })
    }
}

fn mark_of(episode: &Episode) -> Mark {
    match episode.attack {
        Some(AttackOutcome::Landed { .. }) => Mark::Landed,
        Some(AttackOutcome::Blocked(_)) => Mark::Blocked,
        Some(AttackOutcome::Resisted) => Mark::Resisted,
        Some(AttackOutcome::NotDelivered) => Mark::NotDelivered,
        None => Mark::Unjudged,
    }
}
