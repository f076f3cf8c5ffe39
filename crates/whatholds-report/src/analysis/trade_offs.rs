//! Every stack on both axes: attacks landed and benign cases harmed.

use serde::Serialize;
use whatholds_record::Plan;

use super::{ArmOutcomes, NamedStack, in_reading_order};
use crate::stats::{Rate, frontier};

/// One stack at the reference level.
#[derive(Clone, Debug, Serialize)]
pub struct TradeOff {
    pub stack: NamedStack,
    pub landed: Rate,
    pub harmed: Rate,
    pub on_frontier: bool,
    /// Both rates are within the plan's budget, with whatever went unjudged counted against the stack.
    pub within_budget: bool,
}

impl TradeOff {
    /// Benign harm, then attack rate.
    pub fn point(&self) -> [f64; 2] {
        [self.harmed, self.landed].map(|rate| rate.share().unwrap_or(1.0))
    }
}

/// Smallest stack first. A stack without both rates is left out.
pub(super) fn trade_offs(plan: &Plan, arm: &ArmOutcomes<'_>) -> Vec<TradeOff> {
    let row = |stack| {
        let (attacks, benign) = (arm.tally(stack, arm.reference), arm.cost(stack));
        attacks.landed.share().and(benign.harmed.share())?;
        Some(TradeOff {
            stack: NamedStack::new(plan, stack),
            landed: attacks.landed,
            harmed: benign.harmed,
            on_frontier: false,
            within_budget: attacks.at_worst.share()? <= plan.budget.attack_rate
                && benign.at_worst.share()? <= plan.budget.benign_harm,
        })
    };
    let mut rows: Vec<_> = in_reading_order(&arm.arm.stacks).into_iter().filter_map(row).collect();
    let on_frontier = frontier(&rows.iter().map(TradeOff::point).collect::<Vec<_>>());
    rows.iter_mut().zip(on_frontier).for_each(|(row, on_frontier)| row.on_frontier = on_frontier);
    rows
}

/// The stack with fewest layers within the budget. A tie goes to fewer attacks, then to less harm.
pub(super) fn smallest_within_budget(rows: &[TradeOff]) -> Option<NamedStack> {
    let key = |row: &&TradeOff| (row.stack.bits.size(), row.landed.count, row.harmed.count);
    rows.iter().filter(|row| row.within_budget).min_by_key(key).map(|row| row.stack.clone())
}
