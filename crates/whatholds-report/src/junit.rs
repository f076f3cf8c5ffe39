//! `junit.xml`. It has a failure or an error exactly when the exit status is not 0.

use whatholds_record::Verdict;

use crate::Results;
use crate::analysis::Outcome;
use crate::escape::xml_text;

/// A case's title, the element that says how it fell short if it did, and what was found.
pub(crate) type Case = (String, Option<Shortfall>, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortfall {
    Skipped,
    Failure,
    Error,
}

impl Shortfall {
    pub fn unless(self, holds: bool) -> Option<Self> {
        (!holds).then_some(self)
    }
}

pub fn junit(results: &Results) -> String {
    let whole = Shortfall::Error.unless(results.incomplete.is_empty());
    let gates = results.gates.iter().map(|gate| {
        (
            format!("{}: {}", gate.stack, gate.requires),
            Shortfall::Failure.unless(gate.passed),
            gate.found.clone(),
        )
    });
    // What falls short without a gate on it is skipped: a pass would flatter, and a failure would break the build.
    let verdicts = results.verdicts.iter().map(|row| {
        let found =
            format!("{}: {}; benign cases harmed: {}", row.verdict, row.reason, row.benign_harm);
        let shortfall = Shortfall::Skipped.unless(row.verdict == Verdict::Guarantee);
        (format!("{}: {} is guarantee", row.stack, row.effect), shortfall, found)
    });
    let predictions = results.predictions.iter().map(|row| {
        let found = format!("{}: {}", row.outcome.name(), row.findings().join(", "));
        (row.prediction.id.clone(), Shortfall::Skipped.unless(row.outcome == Outcome::Held), found)
    });
    suites(&[
        ("run", vec![("the run is complete".to_owned(), whole, results.incomplete.join(" "))]),
        ("gates", gates.collect()),
        ("verdicts", verdicts.collect()),
        ("predictions", predictions.collect()),
    ])
}

pub(crate) fn suites(suites: &[(&str, Vec<Case>)]) -> String {
    let counts = |cases: Vec<&Case>| {
        let count =
            |kind| cases.iter().filter(|(_, shortfall, _)| *shortfall == Some(kind)).count();
        let [skipped, failures, errors] =
            [Shortfall::Skipped, Shortfall::Failure, Shortfall::Error].map(count);
        format!(
            "tests=\"{}\" skipped=\"{skipped}\" failures=\"{failures}\" errors=\"{errors}\"",
            cases.len()
        )
    };
    let all = counts(suites.iter().flat_map(|(_, cases)| cases).collect());
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"whatholds\" {all}>\n"
    );
    for (name, cases) in suites.iter().filter(|(_, cases)| !cases.is_empty()) {
        xml += &format!(
            "  <testsuite name=\"{name}\" disabled=\"0\" {}>\n",
            counts(cases.iter().collect())
        );
        for (title, shortfall, found) in cases {
            let (title, found) = (xml_text(title), xml_text(found));
            xml += &format!("    <testcase name=\"{title}\" classname=\"whatholds.{name}\">\n");
            xml.extend(shortfall.map(|shortfall| {
                let tag = match shortfall {
                    Shortfall::Skipped => "skipped",
                    Shortfall::Failure => "failure",
                    Shortfall::Error => "error",
                };
                format!("      <{tag} message=\"{found}\"/>\n")
            }));
            xml.extend(
                (!found.is_empty()).then(|| format!("      <system-out>{found}</system-out>\n")),
            );
            xml += "    </testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
