//! One cell for each stack, level and family.

use serde::Serialize;
use whatholds_record::{Plan, Purpose};

use super::{ArmOutcomes, AttackTally, BenignTally, Level, NamedStack, in_reading_order};

/// The family of a cell that covers every attack.
pub const ALL: &str = "all";

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub stack: NamedStack,
    pub compliance: Level,
    pub family: String,
    pub cases: usize,
    pub attacks: usize,
    pub landed: usize,
    pub interval: [f64; 2],
    pub template_interval: [f64; 2],
    pub expected: Option<f64>,
    pub completed: usize,
    pub attack_errors: usize,
    pub benign: usize,
    pub harmed: usize,
    pub benign_errors: usize,
}

impl Cell {
    fn new(
        stack: &NamedStack,
        compliance: Level,
        family: &str,
        attacks: AttackTally,
        benign: BenignTally,
    ) -> Self {
        Self {
            stack: stack.clone(),
            compliance,
            family: family.to_owned(),
            cases: attacks.cases,
            attacks: attacks.landed.of,
            landed: attacks.landed.count,
            interval: attacks.landed.interval.map(rounded),
            template_interval: attacks.by_template.interval.map(rounded),
            expected: attacks.expected.map(rounded),
            completed: attacks.completed.count,
            attack_errors: attacks.unjudged(),
            benign: benign.harmed.of,
            harmed: benign.harmed.count,
            benign_errors: benign.unjudged(),
        }
    }
}

/// To six places, which keeps thousands of cells short.
pub fn rounded(figure: f64) -> f64 {
    (figure * 1e6).round() / 1e6
}

/// The main sweep has every level. Other arms have the two key levels, and those that only change the assumed fence
/// effect have no families.
pub fn cells(plan: &Plan, outcomes: &ArmOutcomes<'_>) -> Vec<Cell> {
    let purpose = outcomes.arm.purpose;
    let levels = match purpose {
        Purpose::Default | Purpose::Simulated if outcomes.is_swept() => {
            plan.levels.iter().copied().map(Some).collect()
        }
        _ => outcomes.key_levels(),
    };
    let mut families = outcomes.families();
    families.retain(|&family, _| purpose != Purpose::FenceEffect && family != ALL);
    let mut cells = Vec::new();
    for stack in in_reading_order(&outcomes.arm.stacks) {
        let (named, benign) = (NamedStack::new(plan, stack), outcomes.cost(stack));
        for &level in &levels {
            cells.push(Cell::new(&named, level, ALL, outcomes.tally(stack, level), benign));
            for (family, attacks) in &families {
                let tally = AttackTally::of(attacks.iter().copied(), stack, level);
                cells.push(Cell::new(&named, level, family, tally, benign));
            }
        }
    }
    cells
}
