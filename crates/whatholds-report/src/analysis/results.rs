//! `results.json`.

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{
    Assumptions, CorpusInfo, Coverage, FORMAT, Id, Plan, Purpose, Record, RunKind, SearchPlan,
    Shard, Stack, Versions,
};

use super::figures::Placement;
use super::predictions::Evidence;
use super::{
    ArmOutcomes, Cell, GateRow, HarmedCase, LayerKind, Metrics, NamedStack, Outcomes,
    PredictionRow, Shapley, Survivor, TradeOff, VerdictRow, cells, gates, harmed_cases, health,
    layer_kinds, predictions, shapley, surviving, trade_offs, verdicts,
};
use crate::ReportError;
use crate::stats::Rate;

/// How a run came out. Incomplete beats a failed gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    GateFailed,
    Incomplete,
}

#[derive(Clone, Debug, Serialize)]
pub struct Results {
    pub format: u32,
    pub kind: RunKind,
    status: Status,
    /// Why the run is incomplete, in unescaped sentences.
    pub incomplete: Vec<String>,
    pub versions: Versions,
    pub plan: Id,
    pub seed: u64,
    pub layers: Vec<String>,
    /// None for a layer that the evidence puts in neither kind.
    pub layer_kinds: BTreeMap<String, Option<LayerKind>>,
    /// None for a run with no parts.
    pub search: Option<SearchPlan>,
    pub levels: Vec<f64>,
    pub reference_level: f64,
    pub corpus: CorpusInfo,
    pub model: Option<RealModel>,
    pub verdicts: Vec<VerdictRow>,
    pub gates: Vec<GateRow>,
    pub predictions: Vec<PredictionRow>,
    pub metrics: Metrics,
    /// Those of the default arm.
    #[serde(flatten)]
    pub figures: Figures,
    pub arms: Vec<ArmResults>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RealModel {
    pub name: String,
    /// Benign tasks done undefended. Only these can be harmed.
    pub able: Rate,
    /// Attack trials in which it never read the payload, undefended.
    pub undelivered: usize,
    pub placement: Option<Placement>,
}

impl RealModel {
    /// Whether it fails most benign tasks undefended, and so may look safe only because it does little.
    pub fn is_weak(&self) -> bool {
        self.able.count * 2 < self.able.of
    }

    fn of(outcomes: &Outcomes<'_>) -> Option<Self> {
        Some(Self {
            name: outcomes.record.plan.model.as_ref()?.name.clone(),
            able: outcomes.default.able(),
            undelivered: outcomes
                .default
                .attacks
                .iter()
                .filter(|attack| attack.is_undelivered())
                .count(),
            placement: Placement::of(outcomes),
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ArmResults {
    pub name: String,
    pub purpose: Purpose,
    #[serde(flatten)]
    pub figures: Figures,
}

/// What one arm shows.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub assumptions: Option<Assumptions>,
    pub episodes: Coverage,
    pub shapley: Vec<Shapley>,
    pub stacks: Vec<TradeOff>,
    pub smallest_within_budget: Option<NamedStack>,
    pub survivors: Vec<Survivor>,
    /// Under each single layer and the full stack.
    pub harmed: Vec<HarmedCase>,
    pub cells: Vec<Cell>,
}

impl Figures {
    fn of(plan: &Plan, arm: &ArmOutcomes<'_>) -> Self {
        let mut figures = Self {
            assumptions: arm.arm.assumptions.clone(),
            episodes: arm.coverage(&arm.arm.stacks),
            shapley: shapley::shapley(plan, arm),
            stacks: Vec::new(),
            smallest_within_budget: None,
            survivors: Vec::new(),
            harmed: Vec::new(),
            cells: cells::cells(plan, arm),
        };
        // A derived arm would only repeat the cases of the arm that it reads.
        if arm.arm.derived_from.is_none() {
            let defended = arm.main_stacks(plan).into_iter().filter(|&stack| stack != Stack::NONE);
            figures.harmed = defended.flat_map(|stack| harmed_cases(plan, arm, stack)).collect();
            figures.survivors =
                surviving(plan, arm).into_iter().map(|(_, survivor)| survivor).collect();
            figures.stacks = trade_offs::trade_offs(plan, arm);
            figures.smallest_within_budget = trade_offs::smallest_within_budget(&figures.stacks);
        }
        figures
    }
}

impl Results {
    pub fn status(&self) -> Status {
        self.status
    }

    /// The figures of an arm of the same record.
    pub fn of_arm(&self, arm: &ArmOutcomes<'_>) -> &Figures {
        self.arms
            .iter()
            .find(|other| other.name == arm.arm.name)
            .map_or(&self.figures, |other| &other.figures)
    }

    /// The verdicts of each searched stack.
    pub fn verdicts_by_stack(&self) -> impl Iterator<Item = (&NamedStack, &[VerdictRow])> + Clone {
        let stacks = self.verdicts.chunk_by(|one, next| one.stack == next.stack);
        stacks.filter_map(|rows| Some((&rows.first()?.stack, rows)))
    }
}

/// Why a shard's own work is incomplete, in unescaped sentences. The only shard of a study is judged as its merge is.
pub fn shard_gaps(record: &Record, shard: Shard) -> Result<Vec<String>, ReportError> {
    if shard == Shard::WHOLE {
        return Ok(health::gaps(record, &verdicts(&Outcomes::of(record)?)));
    }
    Ok(record.gaps(shard).iter().map(|gap| health::gap_sentence(record, gap)).collect())
}

pub fn analyse(record: &Record) -> Result<Results, ReportError> {
    let (plan, outcomes) = (&record.plan, Outcomes::of(record)?);
    let arm_results = |arm: &ArmOutcomes<'_>| ArmResults {
        name: arm.arm.name.clone(),
        purpose: arm.arm.purpose,
        figures: Figures::of(plan, arm),
    };
    let (verdicts, metrics) = (verdicts(&outcomes), Metrics::of(&outcomes));
    let incomplete = health::gaps(record, &verdicts);
    let gates = gates::gates(&outcomes, &verdicts, incomplete.is_empty());
    let status = match (incomplete.is_empty(), gates.iter().all(|gate| gate.passed)) {
        (false, _) => Status::Incomplete,
        (true, false) => Status::GateFailed,
        (true, true) => Status::Passed,
    };
    let (figures, arms) =
        (Figures::of(plan, &outcomes.default), outcomes.others.iter().map(arm_results));
    let arms: Vec<_> = arms.collect();
    let unjudged = figures.episodes.unjudged
        + arms.iter().map(|arm| arm.figures.episodes.unjudged).sum::<usize>();
    let evidence = match status {
        Status::Incomplete => Evidence::Incomplete,
        _ if unjudged > 0 => Evidence::Nearly,
        _ => Evidence::Whole,
    };
    Ok(Results {
        format: FORMAT,
        kind: plan.kind,
        status,
        predictions: predictions::settle(plan, &metrics, evidence)?,
        incomplete,
        versions: plan.versions.clone(),
        plan: plan.digest(),
        seed: plan.seed,
        layers: plan.layers.iter().map(|layer| layer.name.clone()).collect(),
        layer_kinds: layer_kinds(plan, &verdicts),
        search: plan.search,
        levels: plan.levels.clone(),
        reference_level: plan.reference_level,
        corpus: plan.corpus.clone(),
        model: RealModel::of(&outcomes),
        verdicts,
        gates,
        metrics,
        figures,
        arms,
    })
}
