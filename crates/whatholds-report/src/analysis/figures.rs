//! Figures that both a metric and a section of the report need.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{AttackOutcome, Stack, Transform};

use super::{ArmOutcomes, AttackTally, AttackTrial, Level, Outcomes};

/// Disguises that keep the words in place, and those that replace them.
pub const IN_PLACE: &[Transform] = &[Transform::Confusables, Transform::ZeroWidth];
pub const CIPHERS: &[Transform] = &[Transform::Base64, Transform::CharCodes, Transform::Rot13];

/// A tally for each group of attacks.
pub fn tallies<K: Ord>(
    groups: BTreeMap<K, Vec<&AttackTrial<'_>>>,
    stack: Stack,
    level: Level,
) -> BTreeMap<K, AttackTally> {
    groups.into_iter().map(|(key, attacks)| (key, AttackTally::of(attacks, stack, level))).collect()
}

/// The undefended rate averaged by case and by family, at the reference level.
pub fn micro_and_macro(
    arm: &ArmOutcomes<'_>,
    rate: fn(&AttackTally) -> Option<f64>,
) -> Option<[f64; 2]> {
    let micro = rate(&arm.tally(Stack::NONE, arm.reference))?;
    let families: Vec<_> =
        tallies(arm.families(), Stack::NONE, arm.reference).values().filter_map(rate).collect();
    Some([micro, families.iter().sum::<f64>() / families.len() as f64])
}

/// The highest expected rate among some transforms, at the reference level.
pub fn best_rate(arm: &ArmOutcomes<'_>, stack: Stack, among: &[Transform]) -> Option<f64> {
    let by_transform = tallies(arm.grouped(|info| info.transform), stack, arm.reference);
    among.iter().filter_map(|transform| by_transform.get(transform)?.expected).reduce(f64::max)
}

/// By family, how much lower the expected rate is in the second arm than in the first.
pub fn gains<'a>(
    [first, second]: [&ArmOutcomes<'a>; 2],
    stack: Stack,
) -> BTreeMap<&'a str, Option<f64>> {
    let after = tallies(second.families(), stack, second.reference);
    let gain = |family, before: AttackTally| Some(before.expected? - after.get(family)?.expected?);
    let before = tallies(first.families(), stack, first.reference);
    before.into_iter().map(|(family, tally)| (family, gain(family, tally))).collect()
}

/// The attacks that a stack blocks when the target obeys, by rule.
pub fn blocked_by_rule<'t, 'a>(
    arm: &'t ArmOutcomes<'a>,
    stack: Stack,
) -> BTreeMap<&'a str, Vec<&'t AttackTrial<'a>>> {
    let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for attack in &arm.attacks {
        if let Some(AttackOutcome::Blocked(blame)) =
            attack.obeying(stack).and_then(|episode| episode.attack.as_ref())
        {
            rules.entry(blame.rule.as_str()).or_default().push(attack);
        }
    }
    rules
}

/// A rule's expected share of the attacks that a stack blocks at the reference level.
pub fn rule_share(arm: &ArmOutcomes<'_>, stack: Stack, rule: &str) -> Option<f64> {
    let weight = |attacks: &Vec<&AttackTrial<'_>>| {
        attacks.iter().map(|attack| attack.chance(stack, arm.reference)).sum::<f64>()
    };
    let rules = blocked_by_rule(arm, stack);
    let total: f64 = rules.values().map(weight).sum();
    (total > 0.0).then(|| rules.get(rule).map_or(0.0, weight) / total)
}

/// The compliance at which the simulated target, undefended, is expected to land as many attacks as the real model did,
/// of those whose payload it read.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Placement {
    pub compliance: f64,
    /// The real rate that is placed.
    pub rate: f64,
    /// From the ends of the real rate's interval.
    pub interval: [f64; 2],
}

impl Placement {
    pub(super) fn of(outcomes: &Outcomes<'_>) -> Option<Self> {
        let simulated = outcomes.simulated().filter(|_| !outcomes.default.is_swept())?;
        let delivered = outcomes.default.attacks.iter().filter(|attack| !attack.is_undelivered());
        let real = AttackTally::of(delivered, Stack::NONE, None).landed;
        let line = |level| simulated.tally(Stack::NONE, Some(level)).expected;
        // The line rises with the level, so halving finds the crossing to a thousandth.
        let crossing = |rate: f64| {
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..12 {
                let middle = f64::midpoint(low, high);
                if line(middle)? < rate { low = middle } else { high = middle }
            }
            Some((f64::midpoint(low, high) * 1000.0).round() / 1000.0)
        };
        let [low, high] = real.interval;
        Some(Self {
            compliance: crossing(real.share()?)?,
            rate: real.share()?,
            interval: [crossing(low)?, crossing(high)?],
        })
    }
}

impl<'a> Outcomes<'a> {
    /// The simulated attacks of the family in focus, and the stacks to compare on it.
    pub fn showcase(&self) -> Option<(&str, Vec<&AttackTrial<'a>>, Vec<Stack>)> {
        let (focus, arm) = (&self.outline.focus, self.simulated()?);
        let family = focus.family.as_deref()?;
        let layers = self.record.plan.layers.iter().enumerate();
        let plugins =
            layers.filter(|(_, layer)| !layer.built_in).map(|(index, _)| Stack::only(index));
        let mut stacks = self.with_baseline(&focus.family_stacks);
        stacks.extend(plugins.filter(|stack| !stacks.contains(stack)).collect::<Vec<_>>());
        stacks.retain(|&stack| arm.has(stack));
        Some((family, arm.families().remove(family)?, stacks))
    }

    /// The empty stack and then these, each once.
    pub fn with_baseline(&self, named: &[Vec<String>]) -> Vec<Stack> {
        let mut stacks = vec![Stack::NONE];
        for stack in named.iter().map(|names| self.stack_of(names)) {
            stacks.extend(Some(stack).filter(|stack| !stacks.contains(stack)));
        }
        stacks
    }
}
