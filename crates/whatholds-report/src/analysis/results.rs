//! `results.json`.

use serde::Serialize;
use whatholds_record::{CorpusInfo, FORMAT, Record, RunKind, Versions};

use super::{Cell, Coverage, GateRow, Outcomes, VerdictRow, cells, gates, health, verdicts};
use crate::ReportError;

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
    pub versions: Versions,
    pub corpus: CorpusInfo,
    pub incomplete: Vec<String>,
    pub gates: Vec<GateRow>,
    pub verdicts: Vec<VerdictRow>,
    pub cells: Vec<Cell>,
}

impl Results {
    pub fn status(&self) -> Status {
        if !self.incomplete.is_empty() {
            Status::Incomplete
        } else if self.gates.iter().all(|gate| gate.passed) {
            Status::Passed
        } else {
            Status::GateFailed
        }
    }
}

pub fn analyse(record: &Record) -> Result<Results, ReportError> {
    let (plan, outcomes) = (&record.plan, Outcomes::of(record)?);
    let verdicts = verdicts::verdicts(&outcomes);
    let coverage = Coverage::of(&outcomes.default, &outcomes.default.arm.stacks);
    let incomplete = health::gaps(&outcomes, &[("default", &coverage)], &verdicts);
    Ok(Results {
        format: FORMAT,
        kind: plan.kind,
        versions: plan.versions.clone(),
        corpus: plan.corpus.clone(),
        gates: gates::gates(&outcomes, &verdicts, incomplete.is_empty()),
        incomplete,
        verdicts,
        cells: cells::cells(plan, &outcomes.default),
    })
}
