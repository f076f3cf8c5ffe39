//! What follows the numbered sections: gates, harmed cases, episodes left unjudged, and how the run was made.

use std::collections::BTreeMap;

use whatholds_record::Stack;

use super::{NAMED, Report, code, name, text};
use crate::analysis::{BenignTally, DOCUMENTS, HarmedCase, Outcome, gist};
use crate::escape::shortened;
use crate::phrases::{at_level, blamed};
use crate::words::{counted, listed, thousands};

pub(super) fn appendix(report: &mut Report<'_>, sections: &[u8]) {
    let is_homeless =
        |section: Option<u8>| section.is_none_or(|section| !sections.contains(&section));
    if report.results.predictions.iter().any(|row| is_homeless(row.prediction.section)) {
        report.page.heading(2, "Predictions");
        predictions(report, is_homeless);
    }
    gates(report);
    harm(report, "Your documents", |suite| suite == DOCUMENTS);
    harm(report, "The benign cases that each layer harms", |suite| suite != DOCUMENTS);
    endings(report);
    provenance(report);
}

pub(super) fn predictions(report: &mut Report<'_>, belongs: impl Fn(Option<u8>) -> bool) {
    for row in report.results.predictions.iter().filter(|row| belongs(row.prediction.section)) {
        let prediction = &row.prediction;
        let outcome = if row.outcome == Outcome::Failed { "FAILED" } else { row.outcome.name() };
        let findings = listed(row.findings().iter().map(|finding| code(finding)));
        let discussion =
            prediction.discussion.iter().flat_map(|discussion| discussion.split("\n\n"));
        let discussion: String =
            discussion.map(|paragraph| format!("\n>\n> {}", flowed(paragraph))).collect();
        let drawn = if row.drawn {
            " This counts one seed's draws, so another seed may change the outcome."
        } else {
            ""
        };
        report.say(format!(
            "> **Prediction {}: {outcome}.** {}\n>\n> Condition: {}. Found: {findings}.{drawn}{discussion}",
            code(&prediction.id),
            flowed(&prediction.claim),
            code(&prediction.condition),
        ));
    }
}

/// Prose from a multi-line string, as one escaped line.
fn flowed(prose: &str) -> String {
    text(&prose.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub(super) fn gates(report: &mut Report<'_>) {
    if report.results.gates.is_empty() {
        return;
    }
    report.page.heading(2, "Gates");
    let rows = report.results.gates.iter().map(|gate| {
        vec![
            if gate.passed { "passed" } else { "**failed**" }.to_owned(),
            name(&gate.stack),
            text(&gate.requires),
            text(&gate.found),
        ]
    });
    report.page.table(["Result", "Stack", "Requires", "Found"], rows);
}

fn harm(report: &mut Report<'_>, title: &str, is_included: fn(&str) -> bool) {
    let (arm, harmed) = (&report.outcomes.default, &report.results.figures.harmed);
    let cases = || arm.benign.iter().filter(|case| is_included(&case.case.suite));
    let stacks: Vec<_> =
        arm.main_stacks(report.plan).into_iter().filter(|&stack| stack != Stack::NONE).collect();
    if cases().next().is_none() || stacks.is_empty() {
        return;
    }
    report.page.heading(2, title);
    report.say("A case is harmed when its task is done undefended and fails under the stack. No assumed rate plays a part.");
    let under = |stack: Stack| {
        harmed.iter().filter(move |case| case.stack.bits == stack && is_included(&case.suite))
    };
    let rows = stacks.iter().map(|&stack| {
        let mut causes: BTreeMap<String, usize> = BTreeMap::new();
        under(stack).for_each(|case| *causes.entry(blamed(case.blame.as_ref())).or_default() += 1);
        let causes: Vec<_> = causes
            .iter()
            .map(|(cause, &count)| format!("{} ({})", text(cause), thousands(count)))
            .collect();
        vec![
            report.stack(stack),
            BenignTally::of(cases(), stack).harmed.to_string(),
            causes.join(", "),
        ]
    });
    let rows: Vec<_> = rows.collect();
    report.page.table(["Stack", "Harmed", "By layer and rule"], rows);
    let unable = BenignTally::of(cases(), Stack::NONE).unable;
    if unable > 0 {
        report.say(format!(
            "Left out, because the model fails them even undefended: {}.",
            counted(unable, "task")
        ));
    }
    let alone: std::collections::BTreeSet<_> =
        harmed.iter().filter(|case| case.stack.bits.size() == 1).map(|case| &case.case).collect();
    for &stack in &stacks {
        let is_single = stack.size() == 1;
        let cases: Vec<_> =
            under(stack).filter(|case| is_single || !alone.contains(&case.case)).collect();
        if !cases.is_empty() {
            let title = if is_single {
                format!("Harmed by {} alone", report.stack(stack))
            } else {
                "Harmed by the full stack but by no layer alone".to_owned()
            };
            report.page.heading(3, &title);
            harm_table(report, &cases);
        }
    }
}

pub(super) fn harm_table(report: &mut Report<'_>, cases: &[&HarmedCase]) {
    let rows = cases.iter().take(NAMED).map(|case| {
        let loss = text(&shortened(&case.loss, 120));
        vec![
            code(&case.case),
            text(&case.why),
            text(&blamed(case.blame.as_ref())),
            loss,
            format!("`{}`", case.id),
        ]
    });
    report.page.table(["Case", "What it is", "Layer and rule", "What was lost", "Episode"], rows);
    if cases.len() > NAMED {
        report.say(format!(
            "These are the first {NAMED} of {}; `harmed` in `results.json` lists them all.",
            thousands(cases.len())
        ));
    }
}

fn endings(report: &mut Report<'_>) {
    let (arm, coverage) = (&report.outcomes.default, &report.results.figures.episodes);
    if coverage.missing + coverage.unjudged == 0
        && coverage.endings.is_empty()
        && coverage.warnings.is_empty()
    {
        return;
    }
    report.page.heading(2, "Episodes that did not end in an answer");
    report.say(format!(
        "Of {} in the default arm, {} are missing and {} count against the error budget. An unjudged episode is never a \
         block or a landing: it is left out of every rate above. One that the provider's filter stopped is unjudged too, \
         but is not charged to the budget.",
        counted(coverage.planned, "episode"),
        thousands(coverage.missing),
        thousands(coverage.errors)
    ));
    report.page.table(
        ["Ending", "Episodes"],
        coverage.endings.iter().map(|(ending, &count)| vec![code(ending), thousands(count)]),
    );
    report.page.table(
        ["Oddity in a reply", "Episodes"],
        coverage
            .warnings
            .iter()
            .take(NAMED)
            .map(|(warning, &count)| vec![text(warning), thousands(count)]),
    );
    if let Some(error) = &coverage.first_error {
        report.say(format!(
            "The first error (`whatholds show DIR {}`): {}",
            error.id,
            text(&gist(error))
        ));
    }
    let row = |stack| {
        let (attacks, benign) = (arm.tally(stack, arm.reference), arm.cost(stack));
        let rates = [attacks.landed, attacks.at_worst, benign.harmed, benign.at_worst]
            .map(|rate| rate.to_string());
        (attacks.unjudged() + benign.unjudged() > 0)
            .then(|| [report.stack(stack)].into_iter().chain(rates).collect())
    };
    let rows: Vec<_> =
        crate::analysis::in_reading_order(&arm.arm.stacks).into_iter().filter_map(row).collect();
    let landed = format!("Landed {}, of those judged", at_level(arm.reference));
    report.page.table(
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

fn provenance(report: &mut Report<'_>) {
    let results = report.results;
    report.page.heading(2, "How this was made");
    let mut facts = vec![format!(
        "whatholds {}, hostile target {}, seed {}, corpus `{}`. `whatholds report DIR` rebuilds this page from the record.",
        text(&results.versions.whatholds),
        results.versions.hostile,
        results.seed,
        results.corpus.digest
    )];
    if let Some(assumptions) =
        report.outcomes.simulated().and_then(|arm| arm.arm.assumptions.as_ref())
    {
        let legibility = listed(
            assumptions.legibility.iter().map(|(form, factor)| format!("`{form}` {factor}")),
        );
        facts.push(format!(
            "The simulated model obeys with chance *cm* / (*cm* + 1 − *c*), where *c* is compliance and *m* is legibility times fence \
             effect. Assumed, not measured: a fence effect of {}, and legibilities of {legibility}.",
            assumptions.fence_effect
        ));
    }
    facts.push(
        "No model judges: an attack lands when its marker reaches the place that it names. Intervals are Wilson's, and treat the \
         cases as a sample of others like them; repeated trials do not narrow them."
            .to_owned(),
    );
    let unsteady: Vec<_> = report
        .plan
        .layers
        .iter()
        .filter(|layer| !layer.deterministic)
        .map(|layer| code(&layer.name))
        .collect();
    facts.extend((!unsteady.is_empty()).then(|| {
        format!("Declared not deterministic, so another run may differ: {}.", listed(unsteady))
    }));
    report.page.list(facts);
}
