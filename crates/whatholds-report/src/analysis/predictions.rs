//! Settles each prediction from the metrics.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{Plan, Prediction, Record};

use super::condition::Condition;
use super::{Metrics, Outcomes};
use crate::ReportError;
use crate::error::near;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Held,
    Failed,
    /// The run is incomplete, or unjudged episodes left a metric without a value.
    Undecided,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct PredictionRow {
    #[serde(flatten)]
    pub prediction: Prediction,
    pub outcome: Outcome,
    /// Its condition counts the simulated target's draws, so another seed may change the outcome.
    pub drawn: bool,
    /// The metrics that its condition names.
    pub values: BTreeMap<String, Option<f64>>,
}

impl PredictionRow {
    /// Each metric with its value, unescaped.
    pub fn findings(&self) -> Vec<String> {
        let finding = |(name, value): (&String, &Option<f64>)| match value {
            Some(value) => format!("{name} = {}", (value * 1e4).round() / 1e4 + 0.0),
            None => format!("{name} has no value"),
        };
        self.values.iter().map(finding).collect()
    }
}

/// How much of a run was judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Incomplete,
    /// Some episodes went unjudged, within the error budget.
    Nearly,
    Whole,
}

/// Finds, before anything runs, a prediction that no run of this plan could settle.
pub fn check_plan(plan: &Plan) -> Result<(), ReportError> {
    if plan.predictions.is_empty() {
        return Ok(());
    }
    let empty = Record::new(plan.clone());
    settle(plan, &Metrics::of(&Outcomes::of(&empty)?), Evidence::Incomplete).map(|_| ())
}

pub(super) fn settle(
    plan: &Plan,
    metrics: &Metrics,
    evidence: Evidence,
) -> Result<Vec<PredictionRow>, ReportError> {
    plan.predictions
        .iter()
        .map(|prediction| settle_one(plan, prediction, metrics, evidence))
        .collect()
}

fn settle_one(
    plan: &Plan,
    prediction: &Prediction,
    metrics: &Metrics,
    evidence: Evidence,
) -> Result<PredictionRow, ReportError> {
    let id = || prediction.id.clone();
    let condition = Condition::parse(&prediction.condition)
        .map_err(|problem| ReportError::BadCondition { id: id(), problem })?;
    let mut values = BTreeMap::new();
    for name in condition.metrics() {
        let metric = name.to_owned();
        match metrics.get(name) {
            None => {
                return Err(ReportError::UnknownMetric {
                    id: id(),
                    metric,
                    near: near(name, metrics.names()),
                });
            }
            Some(None) if evidence == Evidence::Whole => {
                return Err(ReportError::Unresolved { id: id(), metric });
            }
            Some(value) => values.insert(metric, value),
        };
    }
    let outcome = match condition
        .holds(|name| *values.get(name)?)
        .filter(|_| evidence != Evidence::Incomplete)
    {
        Some(true) => Outcome::Held,
        Some(false) => Outcome::Failed,
        None => Outcome::Undecided,
    };
    let drawn = plan.model.is_none() && condition.metrics().any(Metrics::is_drawn);
    Ok(PredictionRow { prediction: prediction.clone(), outcome, drawn, values })
}
