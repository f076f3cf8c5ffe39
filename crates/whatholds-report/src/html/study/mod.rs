//! The page of `run` and `check`.

mod appendix;
mod episodes;
mod figures;
mod island;
mod verdicts;

use minijinja::{Value, context};
use whatholds_record::{Command, Plan, Purpose, Stack};

use self::episodes::Episodes;
use self::island::Island;
use super::page;
use crate::analysis::{ArmOutcomes, Level, NamedStack, Outcomes};
use crate::stats::Rate;
use crate::{ReportError, Results, headlines, phrases};

/// How many cases a table names before it points to the grid and `results.json`.
const NAMED: usize = 50;

#[derive(Clone, Copy)]
struct Study<'t, 'a> {
    plan: &'a Plan,
    outcomes: &'t Outcomes<'a>,
    results: &'t Results,
}

pub(crate) fn study(outcomes: &Outcomes<'_>, results: &Results) -> Result<String, ReportError> {
    let plan = &outcomes.record.plan;
    let study = Study { plan, outcomes, results };
    let mut episodes = Episodes::new(outcomes);
    // Whatever a table names is embedded before the bulk of the grid can use up the budget.
    let verdicts = verdicts::verdicts(study, &mut episodes);
    let survivors = appendix::survivors(study, &mut episodes);
    let harm = appendix::harm(study, &mut episodes);
    let endings = appendix::endings(study, &mut episodes);
    let island = Island::of(study, episodes);
    let content = context! {
        verdicts, survivors, harm, endings,
        is_check => plan.command == Command::Check,
        agent => phrases::agent_scope(plan),
        warnings => phrases::warnings(results),
        expected_rates => headlines::expected_rates(outcomes, &outcomes.default),
        by_draws => headlines::by_draws(plan, &outcomes.default),
        boundary => headlines::boundary(outcomes),
        rules_suite => headlines::rules(outcomes),
        left_out => island.left_out(),
        run => appendix::run(study),
        gates => appendix::gates(study),
        predictions => appendix::predictions(study),
        expectations => phrases::expectations(plan),
        rates => figures::rates(study, &outcomes.default),
        arms => figures::other_arms(study),
        model => figures::model(study),
        shapley => figures::shapley(study),
        frontier => figures::frontier(study),
    };
    page::render("study.html", content, &island)
}

impl<'t, 'a> Study<'t, 'a> {
    fn name(self, stack: Stack) -> String {
        NamedStack::new(self.plan, stack).to_string()
    }

    /// The arms that have episodes of their own.
    fn arms(self) -> impl Iterator<Item = &'t ArmOutcomes<'a>> {
        self.outcomes.arms().filter(|arm| arm.arm.derived_from.is_none())
    }
}

/// A rate that opens the list of its episodes. `measure` is `landed`, `done` or `harmed`.
fn linked(rate: Rate, measure: &str, arm: &ArmOutcomes<'_>, stack: Stack, level: Level) -> Value {
    page::figure(rate, cases_link(measure, arm, stack, level))
}

fn cases_link(measure: &str, arm: &ArmOutcomes<'_>, stack: Stack, level: Level) -> String {
    let level = level.map(|level| format!("&level={level}")).unwrap_or_default();
    format!("cases={measure}&arm={}&stack={}{level}", arm.arm.name, stack.index())
}

/// Marks a figure that rests on the simulated target's assumptions, which play no part at compliance 0 or 1.
fn at_level(level: Level) -> String {
    match level {
        Some(between) if 0.0 < between && between < 1.0 => format!(" at compliance {between}†"),
        Some(end) => format!(" at compliance {end}"),
        None => String::new(),
    }
}

fn about_arm(plan: &Plan, arm: &ArmOutcomes<'_>) -> String {
    let about = match (arm.arm.purpose, &plan.model) {
        (Purpose::Default, Some(model)) => return format!("The real model, {}", model.name),
        (Purpose::Default | Purpose::Simulated, _) => "The simulated model",
        (Purpose::Twins, _) => "Clean twins: each attack without its payload",
        (Purpose::PermissiveEgress, _) => "Permissive egress",
        (Purpose::StrictEgress, _) => "Strict egress",
        (Purpose::FixedFence, _) => "A fixed fence",
        (Purpose::NonceFence, _) => "A nonce fence",
        (Purpose::FenceEffect, _) => "Another assumed fence effect",
        (Purpose::ApproveAll, _) => "A user who approves everything",
        (Purpose::Boundary, _) => "The boundary suite: inside the grant, and in tool descriptions",
        (Purpose::Rules, _) => "The rules suite, under its limits and flow rules",
        (Purpose::ProvenanceAlone, _) => "The rules suite, under grants and provenance alone",
    };
    about.to_owned()
}
