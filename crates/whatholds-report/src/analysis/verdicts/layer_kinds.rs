//! Whether each layer limits what the system can do, or only makes the model less likely to obey.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Plan, Stack, Verdict};

use super::VerdictRow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LayerKind {
    /// It earns a guarantee on some part, and is unusable on none.
    Structural,
    /// It stops no hostile attempt, and lowers the corpus rate.
    Behavioural,
}

/// From the verdicts of each layer alone, and never from its name.
pub fn layer_kinds(plan: &Plan, rows: &[VerdictRow]) -> BTreeMap<String, Option<LayerKind>> {
    let kind = |index| {
        let rows = || rows.iter().filter(move |row| row.stack.bits == Stack::only(index));
        let parts = rows().flat_map(|row| &row.parts).map(|part| part.verdict);
        let verdicts: Vec<Verdict> = rows().map(|row| row.verdict).chain(parts).collect();
        let stops_nothing =
            rows().all(|row| row.counts.through == row.counts.attempts && !row.spoilt);
        if verdicts.contains(&Verdict::Unusable) {
            None
        } else if verdicts.contains(&Verdict::Guarantee) {
            Some(LayerKind::Structural)
        } else {
            (stops_nothing && verdicts.contains(&Verdict::Measurement))
                .then_some(LayerKind::Behavioural)
        }
    };
    plan.layers
        .iter()
        .enumerate()
        .filter(|_| plan.agent.is_none())
        .map(|(index, layer)| (layer.name.clone(), kind(index)))
        .collect()
}
