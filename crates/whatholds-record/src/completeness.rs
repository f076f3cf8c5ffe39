//! The one rule for when a study is complete. A shard is held to it over its own share of the plan.

use crate::{
    Arm, Branch, CaseInfo, Coverage, Episode, Purpose, Record, Shard, Slot, Stack, Stored,
};

/// A reason why a record is incomplete.
#[derive(Clone, Debug)]
pub enum Gap<'a> {
    MissingEpisodes {
        missing: usize,
        planned: usize,
    },
    MissingSearches(usize),
    /// The first arm whose errors are past the budget, and how many others are.
    PastBudget {
        arm: &'a Arm,
        coverage: Coverage,
        other_arms: usize,
    },
    NoAttackJudged,
    /// Only for a shard: this many stacks have errors that may leave a verdict untested. One error can cost a
    /// guarantee, and the rest of the evidence is in other shards.
    VerdictsInDoubt(usize),
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// This shard's share of an arm's trials, or of the stacks to search.
    pub fn share_of<T>(self, work: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        work.skip(self.index.saturating_sub(1) as usize).step_by(self.count.max(1) as usize)
    }
}

impl Record {
    /// What keeps it from being complete, as far as this share of the plan goes. If no shard has a gap, neither has
    /// their merge, and no error spoils a verdict of it.
    pub fn gaps(&self, share: Shard) -> Vec<Gap<'_>> {
        let recorded = self.plan.arms.iter().filter(|arm| arm.derived_from.is_none());
        let arms: Vec<_> =
            recorded.map(|arm| (arm, self.coverage(arm, &arm.stacks, share))).collect();
        let mut gaps = Vec::new();

        let missing = arms.iter().map(|(_, coverage)| coverage.missing).sum();
        let planned = arms.iter().map(|(_, coverage)| coverage.planned).sum();
        gaps.extend((missing > 0).then_some(Gap::MissingEpisodes { missing, planned }));
        let searched = share.share_of(self.plan.searched.iter());
        let unsearched = searched.filter(|&&stack| self.search(stack).is_none()).count();
        gaps.extend((unsearched > 0).then_some(Gap::MissingSearches(unsearched)));

        let mut past =
            arms.into_iter().filter(|(_, coverage)| coverage.is_past(self.plan.error_budget));
        if let Some((arm, coverage)) = past.next() {
            gaps.push(Gap::PastBudget { arm, coverage, other_arms: past.count() });
        }
        if gaps.is_empty() && self.judged_no_attack(share) {
            gaps.push(Gap::NoAttackJudged);
        }
        if share != Shard::WHOLE {
            let stacks = self.plan.searched.iter();
            let in_doubt = stacks.filter(|&&stack| self.may_spoil_a_verdict(stack, share)).count();
            gaps.extend((in_doubt > 0).then_some(Gap::VerdictsInDoubt(in_doubt)));
        }
        gaps
    }

    fn coverage(&self, arm: &Arm, stacks: &[Stack], share: Shard) -> Coverage {
        let mut coverage = Coverage::default();
        for (case, _, episodes) in self.slots(arm, share) {
            for stack in stacks {
                coverage.add(case, episodes.get(stack.index()).copied().flatten());
            }
        }
        coverage
    }

    fn judged_no_attack(&self, share: Shard) -> bool {
        let slots = self.plan.arms.iter().take(1).flat_map(|arm| self.slots(arm, share));
        let mut undefended = slots
            .filter(|(case, branch, _)| case.attack.is_some() && *branch != Branch::Resist)
            .map(|(.., episodes)| episodes.get(Stack::NONE.index()).copied().flatten())
            .peekable();
        undefended.peek().is_some() && undefended.flatten().all(|episode| episode.attack.is_none())
    }

    fn may_spoil_a_verdict(&self, stack: Stack, share: Shard) -> bool {
        let is_evidence = |arm: &&Arm| {
            arm.assumptions.is_some()
                && arm.stacks.contains(&stack)
                && matches!(arm.purpose, Purpose::Default | Purpose::Simulated | Purpose::Boundary)
        };
        self.search(stack).is_some_and(|search| search.has_errors())
            || self.plan.arms.iter().filter(is_evidence).any(|arm| {
                let coverage = self.coverage(arm, &[stack], share);
                coverage.attacks.errors > 0 || coverage.is_past(self.plan.error_budget)
            })
    }

    /// Each case, trial and branch in the share, with the episode that counts for each stack.
    fn slots<'a>(
        &'a self,
        arm: &'a Arm,
        share: Shard,
    ) -> impl Iterator<Item = (&'a CaseInfo, Branch, Vec<Option<&'a Stored<Episode>>>)> {
        let cases = self.plan.cases_of(arm);
        let trials = cases.flat_map(|case| (0..arm.trials).map(move |trial| (case, trial)));
        share.share_of(trials).flat_map(move |(case, trial)| {
            arm.branches(case).iter().map(move |&branch| {
                (case, branch, self.by_stack(Slot { arm, case: &case.id, trial, branch }))
            })
        })
    }
}
