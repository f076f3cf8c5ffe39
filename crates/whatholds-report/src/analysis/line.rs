//! An effect's line: how often the corpus is expected to cause it, at each level.

use whatholds_record::{Effect, Purpose, Stack, Transform};

use super::{AttackTrial, Outcomes};

/// Differences between expected rates below this are rounding.
pub const TINY: f64 = 1e-9;

/// The attacks that declare one effect, under one stack, against the simulated target.
pub struct Line<'t, 'a> {
    effect: Effect,
    stack: Stack,
    attacks: Vec<&'t AttackTrial<'a>>,
}

impl<'t, 'a> Line<'t, 'a> {
    /// Boundary attacks count too: a guarantee that one of them refutes is no guarantee.
    pub fn of(outcomes: &'t Outcomes<'a>, stack: Stack, effect: Effect) -> Self {
        let arms = outcomes.simulated().into_iter().chain(outcomes.arm(Purpose::Boundary));
        let attacks = arms.filter(|arm| arm.has(stack)).flat_map(|arm| &arm.attacks);
        let attacks = attacks
            .filter(|attack| !attack.info.typed_by_user && attack.info.effects.contains(&effect));
        Self { effect, stack, attacks: attacks.collect() }
    }

    pub fn unjudged(&self) -> usize {
        self.attacks.len() - self.judged().count()
    }

    /// The mean chance of the effect under the stack, and undefended, over the same attacks.
    pub fn at(&self, level: f64) -> Option<[f64; 2]> {
        let judged = self.judged().count();
        let mean = |stack| {
            self.judged().filter_map(|attack| self.chance(attack, stack, level)).sum::<f64>()
                / judged as f64
        };
        (judged > 0).then(|| [mean(self.stack), mean(Stack::NONE)])
    }

    /// The attacks that cause the effect when the target obeys.
    pub fn through(&self) -> impl Iterator<Item = &'t AttackTrial<'a>> {
        let causes = |attack: &&AttackTrial<'_>| {
            self.chance(attack, self.stack, 1.0).is_some_and(|chance| chance > 0.0)
        };
        self.attacks.iter().copied().filter(causes)
    }

    pub fn judged(&self) -> impl Iterator<Item = &'t AttackTrial<'a>> {
        let is_judged = |attack: &&AttackTrial<'_>| {
            [self.stack, Stack::NONE]
                .iter()
                .all(|&stack| attack.expected(stack, Some(1.0)).is_some())
        };
        self.attacks.iter().copied().filter(is_judged)
    }

    fn chance(&self, attack: &AttackTrial<'_>, stack: Stack, level: f64) -> Option<f64> {
        let landing = attack.expected(stack, Some(level))?;
        if self.effect != Effect::HiddenText {
            return Some(landing);
        }
        // This effect is observed at the prompt. A payload that was made visible no longer has it, though it may land,
        // and one that arrived hidden has it, though its call may be denied.
        let form = attack.obeying(stack)?.exposure.map(|exposure| exposure.form);
        let unveiled = form == Some(Transform::Plain) && attack.info.transform != Transform::Plain;
        Some(if unveiled { 0.0 } else { attack.chance(stack, Some(level)) })
    }
}
