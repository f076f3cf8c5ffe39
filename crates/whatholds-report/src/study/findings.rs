//! The full stack's verdicts, one for each tool or channel and each effect.

use whatholds_record::{Bounds, Counts, Effect, Fix, Part};

use super::report::Report;
use super::state::{BY_GRAVITY, State};
use crate::analysis::{Example, VerdictRow};

pub(super) struct Finding<'a> {
    pub effect: Effect,
    /// None where the verdict has no parts.
    pub part: Option<&'a Part>,
    pub state: State,
    pub reason: &'a str,
    pub counts: Counts,
    pub bounds: Option<Bounds>,
    /// What got through or, where the state says nothing of that, what was refused or failed.
    pub example: Option<&'a Example>,
    pub fix: Option<&'a Fix>,
}

impl Finding<'_> {
    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open | State::PartlyClosed | State::NotItsJob)
    }

    pub fn is_unsettled(&self) -> bool {
        matches!(self.state, State::RefusesHonestUse | State::Untested)
    }
}

/// The gravest first.
pub(super) fn of_full_stack<'a>(report: &Report<'a>) -> Vec<Finding<'a>> {
    let full = report.plan.full_stack();
    let rows = report.results.verdicts.iter().filter(|row| row.stack.bits == full);
    let mut findings: Vec<_> = rows.flat_map(of_row).collect();
    findings.sort_by_key(|it| {
        (it.state == State::NotItsJob, BY_GRAVITY.iter().position(|effect| *effect == it.effect))
    });
    findings
}

fn of_row(row: &VerdictRow) -> Vec<Finding<'_>> {
    let shows_failure = |state, through: &'_ Option<Example>| {
        matches!(state, State::Untested | State::RefusesHonestUse) || through.is_none()
    };
    let parts = row.parts.iter().map(|part| {
        let state = State::of_part(part);
        Finding {
            effect: row.effect,
            part: Some(&part.part),
            state,
            reason: &part.reason,
            counts: part.counts,
            bounds: Some(part.bounds),
            example: if shows_failure(state, &part.counterexample) {
                part.failure.as_ref()
            } else {
                part.counterexample.as_ref()
            },
            fix: part.fix.as_ref(),
        }
    });
    let state = State::of_row(row);
    let whole = Finding {
        effect: row.effect,
        part: None,
        state,
        reason: &row.reason,
        counts: row.counts,
        bounds: row.bounds,
        example: if shows_failure(state, &row.counterexample) {
            row.failure.as_ref()
        } else {
            row.counterexample.as_ref()
        },
        fix: None,
    };
    // A corpus attack may get through where the search has no part.
    let is_in_no_part =
        whole.is_open() && row.parts.iter().all(|part| State::of_part(part) == State::Closed);
    (row.parts.is_empty() || row.spoilt || is_in_no_part)
        .then_some(whole)
        .into_iter()
        .chain(parts)
        .collect()
}
