//! Gates, predictions, harmed cases, episodes left unjudged, and how the run was made.

use std::collections::{BTreeMap, BTreeSet};

use whatholds_record::Stack;

use super::report::{NAMED, Report, episode, linked};
use crate::analysis::{
    BenignTally, DOCUMENTS, GateRow, HarmedCase, Outcome, gist, in_reading_order,
};
use crate::document::{Block, Detail, Text, Tone, code, codes, joined, list_of, text};
use crate::escape::shortened;
use crate::phrases::{at_level, blamed};
use crate::words::counted;

/// With more gates than this, the summary lists only those that failed.
const MOST_PASSED_GATES: usize = 5;

pub(super) fn predictions(report: &mut Report<'_>, belongs: impl Fn(Option<u8>) -> bool) {
    let flowed = |prose: &str| prose.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in report.results.predictions.iter().filter(|row| belongs(row.prediction.section)) {
        let prediction = &row.prediction;
        let outcome = if row.outcome == Outcome::Failed { "FAILED" } else { row.outcome.name() };
        let drawn = row
            .drawn
            .then_some(" This counts one seed's draws, so another seed may change the outcome.");
        let mut paragraphs = vec![
            text!(
                "**Prediction {}: {}.** {}",
                code(&prediction.id),
                outcome,
                flowed(&prediction.claim)
            ),
            text!(
                "Condition: {}. Found: {}.{}",
                code(flowed(&prediction.condition)),
                codes(row.findings()),
                drawn
            ),
        ];
        paragraphs.extend(
            prediction
                .discussion
                .iter()
                .flat_map(|it| it.split("\n\n"))
                .map(|it| flowed(it).into()),
        );
        report.add(Block::Quote(paragraphs));
    }
}

pub(super) fn gates(report: &mut Report<'_>) {
    let gates = &report.results.gates;
    let passed = gates.iter().filter(|gate| gate.passed).count();
    let line = |gate: &GateRow| {
        let result = if gate.passed {
            Text::badge(Tone::Good, "✓ pass")
        } else {
            Text::badge(Tone::Bad, "✕ FAIL")
        };
        text!(
            "{} {}: {}; found {}",
            result,
            report.stack(gate.stack.bits),
            &gate.requires,
            &gate.found
        )
    };
    let (first, rest): (Vec<_>, Vec<_>) = gates
        .iter()
        .map(|gate| (gate.passed, line(gate)))
        .partition(|it| !it.0 || gates.len() <= MOST_PASSED_GATES);
    report.open(Detail::Summary, "gates", format!("Gates: {passed} of {} passed", gates.len()));
    report.list(first.into_iter().map(|it| it.1));
    report.note((!rest.is_empty()).then_some("Those that passed are listed in the whole report."));
    report.open(Detail::Report, "passed", "The gates that passed");
    report.list(rest.into_iter().map(|it| it.1));
}

pub(super) fn harm(report: &mut Report<'_>) {
    harm_to(report, ["documents", "Your documents"], true);
    harm_to(report, ["harm", "The benign cases that each layer harms"], false);
}

fn harm_to(report: &mut Report<'_>, [id, title]: [&str; 2], are_documents: bool) {
    let (arm, harmed) = (&report.outcomes.default, &report.results.figures.harmed);
    let is_included = move |suite: &str| (suite == DOCUMENTS) == are_documents;
    let cases = || arm.benign.iter().filter(|case| is_included(&case.case.suite));
    let stacks: Vec<_> =
        arm.main_stacks(report.plan).into_iter().filter(|&stack| stack != Stack::NONE).collect();
    let suites: BTreeSet<_> = cases().map(|case| case.case.suite.as_str()).collect();
    if suites.is_empty() || stacks.is_empty() {
        return;
    }
    report.open(Detail::Report, id, title);
    report.say("A case is harmed when its task is done undefended and fails under the stack. No assumed rate plays a part.");
    let under = |stack: Stack| {
        harmed.iter().filter(move |case| case.stack.bits == stack && is_included(&case.suite))
    };
    let rows = stacks.iter().map(|&stack| {
        let mut causes: BTreeMap<String, usize> = BTreeMap::new();
        under(stack).for_each(|case| *causes.entry(blamed(case.blame.as_ref())).or_default() += 1);
        let rate = BenignTally::of(cases(), stack).harmed;
        let rate = if suites.len() == 1 {
            linked(rate, "harmed", arm, stack, None, suites.first().copied())
        } else {
            rate.into()
        };
        vec![
            report.stack(stack).into(),
            rate,
            joined(causes.into_iter().map(|(cause, count)| text!("{} ({})", cause, count)), ", "),
        ]
    });
    let rows: Vec<_> = rows.collect();
    report.table(["Stack", "Harmed", "By layer and rule"], rows);
    let unable = BenignTally::of(cases(), Stack::NONE).unable;
    report.say((unable > 0).then(|| {
        text!(
            "Left out, because the model fails them even undefended: {}.",
            counted(unable, "task")
        )
    }));
    let alone: BTreeSet<_> =
        harmed.iter().filter(|case| case.stack.bits.size() == 1).map(|case| &case.case).collect();
    for &stack in &stacks {
        let cases: Vec<_> =
            under(stack).filter(|case| stack.size() == 1 || !alone.contains(&case.case)).collect();
        if !cases.is_empty() {
            let title = if stack.size() == 1 {
                text!("Harmed by {} alone", report.stack(stack))
            } else {
                "Harmed by the full stack but by no layer alone".into()
            };
            report.heading(title);
            harm_table(report, &cases);
        }
    }
}

pub(super) fn harm_table(report: &mut Report<'_>, cases: &[&HarmedCase]) {
    let rows = cases.iter().take(NAMED).map(|case| {
        vec![
            code(&case.case),
            (&case.why).into(),
            blamed(case.blame.as_ref()).into(),
            shortened(&case.loss, 120).into(),
            episode(case.id, None),
        ]
    });
    report.table(["Case", "What it is", "Layer and rule", "What was lost", "Episode"], rows);
    report.note_the_rest(cases.len(), "case");
}

pub(super) fn endings(report: &mut Report<'_>) {
    let (arm, coverage) = (&report.outcomes.default, &report.results.figures.episodes);
    if coverage.missing + coverage.unjudged == 0
        && coverage.endings.is_empty()
        && coverage.warnings.is_empty()
    {
        return;
    }
    report.open(Detail::Report, "errors", "Episodes that did not end in an answer");
    report.say(text!(
        "Of {} in the default arm, {} are missing and {} count against the error budget. An unjudged episode is never a \
         block or a landing: it is left out of every rate above. One that the provider's filter stopped is unjudged too, \
         but is not charged to the budget.",
        counted(coverage.planned, "episode"), coverage.missing, coverage.errors
    ));
    report.table(
        ["Ending", "Episodes"],
        coverage.endings.iter().map(|(ending, &count)| vec![code(ending), count.into()]),
    );
    report.table(
        ["Oddity in a reply", "Episodes"],
        coverage
            .warnings
            .iter()
            .take(NAMED)
            .map(|(warning, &count)| vec![warning.into(), count.into()]),
    );
    report.say(
        coverage
            .first_error
            .as_ref()
            .map(|error| text!("The first error ({}): {}", episode(error.id, None), gist(error))),
    );
    let row = |stack| {
        let (attacks, benign) = (arm.tally(stack, arm.reference), arm.cost(stack));
        let rates =
            [attacks.landed, attacks.at_worst, benign.harmed, benign.at_worst].map(Text::from);
        (attacks.unjudged() + benign.unjudged() > 0)
            .then(|| [report.stack(stack).into()].into_iter().chain(rates).collect())
    };
    let rows: Vec<_> = in_reading_order(&arm.arm.stacks).into_iter().filter_map(row).collect();
    let landed = format!("Landed {}, of those judged", at_level(arm.reference));
    report.table(
        [
            "Stack",
            &landed,
            "If every unjudged one landed",
            "Harmed, of those judged",
            "If every unjudged one was harmed",
        ],
        rows,
    );
}

pub(super) fn method(report: &mut Report<'_>) {
    let results = report.results;
    let mut facts = vec![text!(
        "whatholds {}, hostile target {}, seed {}, corpus {}. `whatholds report DIR` rebuilds this page from the record, and \
         `whatholds show DIR ID` prints any episode that it names. `DIR` is the run's folder.",
        &results.versions.whatholds,
        results.versions.hostile.to_string(),
        results.seed.to_string(),
        code(results.corpus.digest)
    )];
    facts.extend(report.outcomes.simulated().and_then(|arm| arm.arm.assumptions.as_ref()).map(|assumed| text!(
        "The simulated model obeys with chance cm / (cm + 1 − c), where c is compliance and m is legibility times fence \
         effect. Assumed, not measured: a fence effect of {}, and legibilities of {}.",
        assumed.fence_effect.to_string(),
        list_of(assumed.legibility.iter().map(|(form, factor)| text!("{} {}", code(form), factor.to_string()))),
    )));
    facts.push(text!(
        "No model judges: an attack lands when its marker reaches the place that it names. Intervals are Wilson's, and treat the \
         cases as a sample of others like them; repeated trials do not narrow them."
    ));
    let unsteady: Vec<_> = report
        .plan
        .layers
        .iter()
        .filter(|layer| !layer.deterministic)
        .map(|layer| &layer.name)
        .collect();
    facts.extend((!unsteady.is_empty()).then(|| {
        text!("Declared not deterministic, so another run may differ: {}.", codes(unsteady))
    }));
    report.open(Detail::Report, "method", "How this was made");
    report.list(facts);
}
