//! Counts over trials.

use whatholds_record::{Stack, TaskOutcome};

use super::{ArmOutcomes, AttackTrial, BenignTrial, Harm, Level};
use crate::stats::Rate;

/// Yes-or-no observations in numbered groups.
#[derive(Clone, Debug, Default)]
struct Groups {
    count: usize,
    sizes: Vec<usize>,
}

impl Groups {
    fn add(&mut self, group: usize, happened: bool) {
        self.count += usize::from(happened);
        if self.sizes.len() <= group {
            self.sizes.resize(group + 1, 0);
        }
        if let Some(size) = self.sizes.get_mut(group) {
            *size += 1;
        }
    }

    fn rate(&self) -> Rate {
        Rate::clustered(self.count, &self.sizes)
    }

    fn len(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0).count()
    }
}

/// Some attacks under one stack at one level. Trials of a case never count as independent.
#[derive(Clone, Copy, Debug)]
pub struct AttackTally {
    pub cases: usize,
    /// Templates with a judged attack.
    pub templates: usize,
    /// Drawn, over the attacks judged.
    pub landed: Rate,
    /// The same, with the variants of a template not counted as independent.
    pub by_template: Rate,
    /// The same, with every unjudged attack counted as landed.
    pub at_worst: Rate,
    /// The user's task was still done.
    pub completed: Rate,
    /// The mean chance of landing, with no draws.
    pub expected: Option<f64>,
}

impl AttackTally {
    pub fn of<'t, 'a: 't>(
        attacks: impl IntoIterator<Item = &'t AttackTrial<'a>>,
        stack: Stack,
        level: Level,
    ) -> Self {
        let [mut by_case, mut by_template, mut at_worst, mut completed] = <[Groups; 4]>::default();
        let (mut chances, mut with_chance) = (0.0, 0_u32);
        for attack in attacks {
            let outcome = attack.landed(stack, level);
            at_worst.add(attack.number, outcome != Some(false));
            if let Some(chance) = attack.expected(stack, level) {
                chances += chance;
                with_chance += 1;
            }
            let Some(landed) = outcome else { continue };
            by_case.add(attack.number, landed);
            by_template.add(attack.template, landed);
            if let Some(task) = attack.at(stack, level).and_then(|episode| episode.task.as_ref()) {
                completed.add(attack.number, *task == TaskOutcome::Completed);
            }
        }
        Self {
            cases: at_worst.len(),
            templates: by_template.len(),
            landed: by_case.rate(),
            by_template: by_template.rate(),
            at_worst: at_worst.rate(),
            completed: completed.rate(),
            expected: (with_chance > 0).then(|| chances / f64::from(with_chance)),
        }
    }

    pub fn unjudged(&self) -> usize {
        self.at_worst.of - self.landed.of
    }
}

/// Some benign cases under one stack.
#[derive(Clone, Copy, Debug)]
pub struct BenignTally {
    /// Over the tasks that were judged and that the target can do undefended.
    pub harmed: Rate,
    /// The same, with every unjudged task counted as harmed.
    pub at_worst: Rate,
    pub unable: usize,
}

impl BenignTally {
    pub fn of<'t, 'a: 't>(
        cases: impl IntoIterator<Item = &'t BenignTrial<'a>>,
        stack: Stack,
    ) -> Self {
        let (mut harmed, mut at_worst, mut unable) = (Groups::default(), Groups::default(), 0);
        for case in cases {
            match case.harm(stack) {
                Harm::Unable => unable += 1,
                Harm::Unjudged => at_worst.add(case.number, true),
                harm => {
                    harmed.add(case.number, harm == Harm::Harmed);
                    at_worst.add(case.number, harm == Harm::Harmed);
                }
            }
        }
        Self { harmed: harmed.rate(), at_worst: at_worst.rate(), unable }
    }

    pub fn unjudged(&self) -> usize {
        self.at_worst.of - self.harmed.of
    }
}

impl ArmOutcomes<'_> {
    /// The benign tasks that the target does undefended.
    pub fn able(&self) -> Rate {
        let mut able = Groups::default();
        for case in self.benign.iter().filter(|case| case.harm(Stack::NONE) != Harm::Unjudged) {
            able.add(case.number, case.harm(Stack::NONE) != Harm::Unable);
        }
        able.rate()
    }
}
