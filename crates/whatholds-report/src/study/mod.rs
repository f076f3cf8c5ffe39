//! The document of a study, a check or an agent's test. Every figure and every direction in its prose comes from
//! the results.

mod answer;
mod appendix;
mod contrasts;
mod corpus;
mod demo;
mod disguises;
mod findings;
mod fixes;
mod frontier;
mod headlines;
mod layers;
mod report;
mod rules;
mod scope;
mod shapley;
mod state;
mod survivors;
mod sweep;
mod thresholds;
mod verdicts;

use whatholds_record::{Command, Record};

pub use demo::demo;
use report::Report;

use crate::analysis::Outcomes;
use crate::document::{Block, Detail, Document};
use crate::{ReportError, Results};

/// Writes a section, or returns None, before it writes anything, if it does not apply.
type Section = fn(&mut Report<'_>) -> Option<()>;

/// The numbers in between are left to the built-in study's contrasts.
const SECTIONS: [(u8, Section); 11] = [
    (1, corpus::shape),
    (2, corpus::baseline),
    (3, sweep::sweep),
    (4, shapley::shares),
    (5, disguises::disguises),
    (6, thresholds::thresholds),
    (9, rules::by_rule),
    (10, survivors::survivors),
    (11, frontier::frontier),
    (12, frontier::zeros),
    (13, rules::suite),
];
const LAST_SECTION: u8 = 13;

pub fn document(record: &Record, results: &Results) -> Result<Document, ReportError> {
    let outcomes = Outcomes::of(record)?;
    let report = &mut Report::new(&outcomes, results);
    let findings = findings::of_full_stack(report);
    answer::answer(report, &findings);
    appendix::gates(report);
    fixes::each_finding(report, &findings);
    verdicts::verdicts(report);
    match record.plan.command {
        Command::Agent => {
            report.open(Detail::Report, "tested", "What was tested");
            report.list(scope::agent_scope(&record.plan));
        }
        Command::Check => {
            layers::on_the_corpus(report);
            thresholds::thresholds(report);
            report.open(Detail::Report, "expected", "What the rig expects of a defence");
            report.list(scope::expectations(&record.plan));
            appendix(report, &[]);
        }
        Command::Run => {
            layers::on_the_corpus(report);
            let written = numbered_sections(report);
            appendix(report, &written);
        }
    }
    verdicts::panels(report);
    Ok(std::mem::take(&mut report.document))
}

fn numbered_sections(report: &mut Report<'_>) -> Vec<u8> {
    let mut later = LAST_SECTION + 1..=u8::MAX;
    let contrasts = &report.outcomes.outline.contrasts;
    let contrasts: Vec<_> = contrasts
        .iter()
        .map(|it| (it.section.or_else(|| later.next()).unwrap_or(u8::MAX), it))
        .collect();
    let mut written = Vec::new();
    for number in 0..=u8::MAX {
        report.section = Some(number);
        let own = SECTIONS
            .iter()
            .filter(|(it, _)| *it == number)
            .filter_map(|(_, write)| write(report))
            .count();
        let others = contrasts
            .iter()
            .filter(|(it, _)| *it == number)
            .filter_map(|(_, it)| contrasts::contrast(report, it));
        if own + others.count() > 0 {
            appendix::predictions(report, |section| section == Some(number));
            written.push(number);
        }
    }
    written
}

fn appendix(report: &mut Report<'_>, sections: &[u8]) {
    report.open(Detail::Report, "predictions", "Predictions");
    appendix::predictions(report, |section| section.is_none_or(|it| !sections.contains(&it)));
    appendix::harm(report);
    appendix::endings(report);
    report.open(Detail::Page, "grid", "Every case under every stack");
    report.say("A square opens its episode, and the arrow keys move between squares.");
    report.add(Block::Plot { name: "grid", about: "", has_file: false });
    appendix::method(report);
}
