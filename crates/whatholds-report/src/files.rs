//! The files that a report adds to a run's folder.

use whatholds_record::Record;

use crate::analysis::Outcomes;
use crate::{ReportError, Results, html, junit, markdown, plot};

/// Each file's name and content.
pub fn files(
    record: &Record,
    results: &Results,
) -> Result<Vec<(&'static str, String)>, ReportError> {
    let outcomes = Outcomes::of(record)?;
    let json = serde_json::to_string(results).map_err(|error| ReportError::Render {
        file: "results.json",
        problem: error.to_string(),
    })?;
    Ok(vec![
        ("results.json", json + "\n"),
        ("report.md", markdown::report(&outcomes, results)),
        ("report.html", html::study(&outcomes, results)?),
        ("junit.xml", junit::junit(results)?),
        ("sweep.svg", plot::sweep(&outcomes, results)),
        ("frontier.svg", plot::frontier(results)),
    ])
}
