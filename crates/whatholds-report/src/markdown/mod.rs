//! `report.md`. Every figure and every direction in its prose comes from the results.

mod agent;
mod appendix;
mod broker;
mod classifier;
mod contrasts;
mod corpus;
mod disguises;
mod frontier;
mod opening;
mod page;
mod rules_suite;
mod shapley;
mod survivors;
mod sweep;
mod verdicts;

use whatholds_record::{Command, Plan, Stack};

pub use page::Page;

use crate::Results;
use crate::analysis::{ArmOutcomes, NamedStack, Outcomes};
use crate::escape::{markdown_code as code, markdown_text as text};
use crate::phrases::at_level;
use crate::words::percent;

/// How many cases a table names before it points to `results.json`.
const NAMED: usize = 200;

/// Writes a section, or returns None, before it writes anything, if it does not apply.
type Section = fn(&mut Report<'_>) -> Option<()>;

const SECTIONS: [Section; 13] = [
    corpus::shape,
    corpus::baseline,
    sweep::sweep,
    shapley::shares,
    disguises::disguises,
    classifier::thresholds,
    contrasts::egress,
    contrasts::fences,
    broker::rules,
    survivors::survivors,
    frontier::frontier,
    frontier::zeros,
    rules_suite::compared,
];

struct Report<'a> {
    plan: &'a Plan,
    outcomes: &'a Outcomes<'a>,
    results: &'a Results,
    page: Page,
    /// The number of the section being written.
    section: u8,
}

pub(crate) fn report(outcomes: &Outcomes<'_>, results: &Results) -> String {
    let plan = &outcomes.record.plan;
    let mut report = Report { plan, outcomes, results, page: Page::default(), section: 0 };
    if plan.command == Command::Agent {
        agent::page(&mut report);
        return report.page.finish();
    }
    let mut written = Vec::new();
    opening::opening(&mut report);
    if plan.command == Command::Check {
        verdicts::check(&mut report);
    } else {
        for (number, section) in (1..).zip(SECTIONS) {
            report.section = number;
            if section(&mut report).is_some() {
                appendix::predictions(&mut report, |section| section == Some(number));
                written.push(number);
            }
        }
    }
    appendix::appendix(&mut report, &written);
    report.page.finish()
}

impl Report<'_> {
    /// Opens a numbered section, and says how far it depends on the simulation.
    fn open(&mut self, title: &str, basis: &str) {
        self.page.heading(2, &format!("{}. {title}", self.section));
        self.page.paragraph(format!("*{basis}*"));
    }

    /// Opens a section whose figures come from one arm, which may be a real model's.
    fn open_on(&mut self, arm: &ArmOutcomes<'_>, title: &str, dependence: &str) {
        match self.plan.model.as_ref().filter(|_| !arm.is_swept()) {
            Some(model) => self.open(
                title,
                &format!("Depends on the simulation: no. Measured on {}.", text(&model.name)),
            ),
            None => self.open(title, &format!("Depends on the simulation: {dependence}")),
        }
    }

    fn say(&mut self, paragraph: impl std::fmt::Display) {
        self.page.paragraph(paragraph);
    }

    fn stack(&self, stack: Stack) -> String {
        name(&NamedStack::new(self.plan, stack))
    }

    /// Attack rates, with task completion and benign harm beside them.
    fn rates_table(&mut self, rows: &[(String, &ArmOutcomes<'_>, Stack)]) {
        let Some((_, arm, _)) = rows.first() else { return };
        let levels = if arm.attacks.is_empty() { Vec::new() } else { arm.key_levels() };
        let mut header = vec!["Stack".to_owned()];
        let expected = arm.reference.filter(|_| !levels.is_empty());
        header.extend(expected.map(|level| format!("Expected at compliance {level}†")));
        header.extend(levels.iter().map(|&level| landed_at(level)));
        header.extend(
            levels.first().map(|&level| format!("Task done under attack{}", dagger(level))),
        );
        header.extend((!arm.benign.is_empty()).then(|| "Benign cases harmed".to_owned()));
        let rows = rows.iter().map(|(label, arm, stack)| {
            let mut row = vec![label.clone()];
            row.extend(
                expected.map(|level| optional_percent(arm.tally(*stack, Some(level)).expected)),
            );
            row.extend(levels.iter().map(|&level| arm.tally(*stack, level).landed.to_string()));
            row.extend(levels.first().map(|&level| arm.tally(*stack, level).completed.to_string()));
            row.extend((!arm.benign.is_empty()).then(|| arm.cost(*stack).harmed.to_string()));
            row
        });
        self.page.table(header, rows);
    }

    fn stacks_table(&mut self, arm: &ArmOutcomes<'_>, stacks: &[Stack]) {
        let rows: Vec<_> = stacks.iter().map(|&stack| (self.stack(stack), arm, stack)).collect();
        self.rates_table(&rows);
    }
}

fn name(stack: &NamedStack) -> String {
    text(&stack.to_string())
}

/// Marks a figure that rests on the simulated target's assumptions, which play no part at compliance 0 or 1.
fn dagger(level: Option<f64>) -> &'static str {
    if level.is_some_and(|level| 0.0 < level && level < 1.0) { "†" } else { "" }
}

fn landed_at(level: Option<f64>) -> String {
    format!("Landed {}{}", at_level(level), dagger(level))
}

fn optional_percent(share: Option<f64>) -> String {
    share.map_or_else(|| "none judged".to_owned(), percent)
}

fn codes<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    crate::words::listed(names.into_iter().map(code))
}
