//! The files that a report adds to a run's folder.

use serde::Serialize;
use whatholds_record::{Record, RunFolder};

use crate::analysis::Outcomes;
use crate::document::{Detail, Document};
use crate::{ReportError, Results, html, junit, plot};

pub type Files = Vec<(&'static str, String)>;

/// Each file's name and content.
pub fn files(
    record: &Record,
    results: &Results,
    document: &Document,
) -> Result<Files, ReportError> {
    let outcomes = Outcomes::of(record)?;
    let mut files = of_any_run(results, document, &html::Island::of(&outcomes, results, document))?;
    files.extend([
        ("junit.xml", junit::junit(results)),
        ("sweep.svg", plot::sweep(&outcomes, results)),
        ("frontier.svg", plot::frontier(results)),
    ]);
    Ok(files)
}

pub(crate) fn of_any_run(
    results: &impl Serialize,
    document: &Document,
    island: &impl Serialize,
) -> Result<Files, ReportError> {
    let json = serde_json::to_string(results).map_err(|error| ReportError::Render {
        file: "results.json",
        problem: error.to_string(),
    })?;
    let ending = format!(
        "\n{} `DIR` is the run's folder, where `report.html` has the rest.\n",
        RunFolder::SUMMARY_MARK
    );
    Ok(vec![
        ("results.json", json + "\n"),
        ("summary.md", document.as_markdown(Detail::Summary) + &ending),
        ("report.md", document.as_markdown(Detail::Report)),
        ("report.html", html::page(document, island)?),
    ])
}
