//! `junit.xml`. It has a failure or an error exactly when the exit status is not 0.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use whatholds_record::Verdict;

use crate::analysis::Outcome;
use crate::{ReportError, Results, terminal_safe};

pub fn junit(results: &Results) -> Result<String, ReportError> {
    let (success, skipped) = (TestCaseStatus::success, TestCaseStatus::skipped);
    let whole = if results.incomplete.is_empty() {
        success()
    } else {
        TestCaseStatus::non_success(NonSuccessKind::Error)
    };
    let run = [("the run is complete".to_owned(), whole, results.incomplete.join(" "))];
    let gates = results.gates.iter().map(|gate| {
        let status = if gate.passed {
            success()
        } else {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        };
        (format!("{}: {}", gate.stack, gate.requires), status, gate.found.clone())
    });
    // What falls short without a gate on it is skipped: a pass would flatter, and a failure would break the build.
    let verdicts = results.verdicts.iter().map(|row| {
        let status = if row.verdict == Verdict::Guarantee { success() } else { skipped() };
        let found =
            format!("{}: {}; benign cases harmed: {}", row.verdict, row.reason, row.benign_harm);
        (format!("{}: {} is guarantee", row.stack, row.effect), status, found)
    });
    let predictions = results.predictions.iter().map(|row| {
        let status = if row.outcome == Outcome::Held { success() } else { skipped() };
        (
            row.prediction.id.clone(),
            status,
            format!("{}: {}", row.outcome.name(), row.findings().join(", ")),
        )
    });
    let suites = [
        suite("run", run),
        suite("gates", gates),
        suite("verdicts", verdicts),
        suite("predictions", predictions),
    ];
    document(suites)
}

pub(crate) fn document(suites: impl IntoIterator<Item = TestSuite>) -> Result<String, ReportError> {
    let mut report = Report::new("whatholds");
    report.add_test_suites(suites.into_iter().filter(|suite| suite.tests > 0));
    report
        .to_string()
        .map_err(|error| ReportError::Render { file: "junit.xml", problem: error.to_string() })
}

pub(crate) fn suite(
    name: &str,
    cases: impl IntoIterator<Item = (String, TestCaseStatus, String)>,
) -> TestSuite {
    let mut suite = TestSuite::new(name);
    for (title, mut status, found) in cases {
        let found = terminal_safe(&found);
        status.set_message(found.as_str());
        let mut case = TestCase::new(terminal_safe(&title), status);
        case.set_classname(format!("whatholds.{name}"));
        if !found.is_empty() {
            case.set_system_out(found);
        }
        suite.add_test_case(case);
    }
    suite
}
