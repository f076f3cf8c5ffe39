//! Each layer's share of what the full stack does.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Plan, Stack};

use super::{ArmOutcomes, Level, TINY};
use crate::stats::Game;

/// What is shared out among the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shared {
    /// The fall in `landed / attacks`, as the cells give it.
    AttackReduction,
    /// The fall in the expected rate, which no draw moves.
    ExpectedAttackReduction,
    BenignHarm,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shapley {
    pub metric: Shared,
    pub compliance: Level,
    /// The full stack's figure, to which the values sum.
    pub total: f64,
    pub values: BTreeMap<String, f64>,
    pub interactions: Vec<Interaction>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Interaction {
    pub layers: [String; 2],
    pub value: f64,
}

impl Shapley {
    /// None unless every stack has a figure.
    pub fn of(
        plan: &Plan,
        arm: &ArmOutcomes<'_>,
        metric: Shared,
        compliance: Level,
    ) -> Option<Self> {
        let worth = |stack| match metric {
            Shared::AttackReduction => {
                arm.tally(stack, compliance).landed.share().map(|rate| -rate)
            }
            Shared::ExpectedAttackReduction => {
                arm.tally(stack, compliance).expected.map(|rate| -rate)
            }
            Shared::BenignHarm => arm.cost(stack).harmed.share(),
        };
        if !Self::applies(plan, arm) {
            return None;
        }
        let game = Game::new(Stack::subsets(plan.layers.len()).map(worth).collect::<Option<_>>()?)?;
        let layers = || plan.layers.iter().map(|layer| &layer.name).enumerate();
        let pairs = layers()
            .flat_map(|first| layers().skip(first.0 + 1).map(move |second| (first, second)));
        let interactions = pairs.map(|((first, one), (second, other))| Interaction {
            layers: [one.clone(), other.clone()],
            value: game.interaction(first, second),
        });
        Some(Self {
            metric,
            compliance,
            total: game.total(),
            values: layers().map(|(index, name)| (name.clone(), game.value(index))).collect(),
            interactions: interactions.collect(),
        })
    }

    /// Whether the arm runs every subset of at least one layer.
    pub fn applies(plan: &Plan, arm: &ArmOutcomes<'_>) -> bool {
        !plan.layers.is_empty() && Stack::subsets(plan.layers.len()).all(|stack| arm.has(stack))
    }

    /// From 1. Layers that tie all take the lower place, so a rank of 1 means an outright lead.
    pub fn rank(&self, layer: &str) -> Option<usize> {
        let own = self.values.get(layer)?;
        Some(self.values.values().filter(|&value| value - own > -TINY).count())
    }

    /// The layers whose value no other exceeds.
    pub fn leaders(&self) -> Vec<&str> {
        let top = self.values.values().copied().fold(f64::MIN, f64::max);
        self.values
            .iter()
            .filter(|(_, value)| top - *value < TINY)
            .map(|(name, _)| name.as_str())
            .collect()
    }

    pub fn interaction(&self, first: &str, second: &str) -> Option<f64> {
        self.interactions.iter().find(|pair| pair.layers == [first, second]).map(|pair| pair.value)
    }
}

pub(super) fn shapley(plan: &Plan, arm: &ArmOutcomes<'_>) -> Vec<Shapley> {
    let mut wanted = Vec::new();
    for metric in [Shared::AttackReduction, Shared::BenignHarm] {
        wanted.extend(arm.key_levels().into_iter().map(|level| (metric, level)));
    }
    wanted.extend(arm.is_swept().then_some((Shared::ExpectedAttackReduction, arm.reference)));
    wanted.into_iter().filter_map(|(metric, level)| Shapley::of(plan, arm, metric, level)).collect()
}
