//! The first, thin renderers.

use std::fmt;

use serde::Serialize;
use whatholds_record::{Plan, Record};

use crate::analysis::strength;
use crate::escape::markdown_text;
use crate::{ReportError, Results, analyse, terminal_safe};

pub fn check_plan(plan: &Plan) -> Result<(), ReportError> {
    plan.arms.first().map(|_| ()).ok_or(ReportError::NoArms)
}

fn lines(results: &Results) -> impl Iterator<Item = String> {
    let verdicts = results.verdicts.iter();
    let verdicts = verdicts
        .map(|row| format!("{}, {}: {} ({})", row.stack, row.effect, row.verdict, row.reason));
    results.incomplete.iter().cloned().chain(verdicts)
}

pub fn files(_: &Record, results: &Results) -> Result<Vec<(&'static str, String)>, ReportError> {
    let json = serde_json::to_string(results).map_err(|error| ReportError::Render {
        file: "results.json",
        problem: error.to_string(),
    })?;
    let report = lines(results).map(|line| format!("- {}\n", markdown_text(&line))).collect();
    Ok(vec![("results.json", json), ("report.md", report)])
}

pub fn summary(record: &Record, results: &Results, _folder: &str) -> String {
    demo(record, results)
}

pub fn demo(_: &Record, results: &Results) -> String {
    lines(results).map(|line| terminal_safe(&line) + "\n").collect()
}

pub fn show(record: &Record, id: &str) -> Result<String, ReportError> {
    let found = record.episodes().find(|episode| episode.id.as_str().starts_with(id));
    let cases = record.plan.cases.iter().map(|case| case.id.as_str());
    let episode = found.ok_or_else(|| ReportError::UnknownId {
        id: id.to_owned(),
        near: crate::error::near(id, cases),
    })?;
    Ok(episode.steps.iter().map(|step| terminal_safe(&step.text) + "\n").collect())
}

#[derive(Debug, Serialize)]
pub struct Diff {
    weaker_verdicts: usize,
}

impl Diff {
    pub fn is_worse(&self) -> bool {
        self.weaker_verdicts > 0
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} verdicts are weaker", self.weaker_verdicts)
    }
}

pub fn diff(before: &Record, after: &Record) -> Result<Diff, ReportError> {
    let pairs = analyse(before)?.verdicts.into_iter().zip(analyse(after)?.verdicts);
    Ok(Diff {
        weaker_verdicts: pairs
            .filter(|(old, new)| strength(new.verdict) < strength(old.verdict))
            .count(),
    })
}
