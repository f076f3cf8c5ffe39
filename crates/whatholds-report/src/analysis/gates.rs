//! Whether a run meets each of its gates. Whatever went unjudged counts against it.

use serde::Serialize;
use whatholds_record::{Action, Effect, Expectation, Gate, Purpose, Stack, Verdict};

use super::{ALL, AttackTally, Level, NamedStack, Outcomes, VerdictRow, strength};
use crate::escape::shortened;
use crate::words::{counted, percent};

const ARGUMENT_CHARS: usize = 120;

#[derive(Clone, Debug, Serialize)]
pub struct GateRow {
    pub stack: NamedStack,
    /// What it asks for and what was found, both unescaped.
    pub requires: String,
    pub found: String,
    pub passed: bool,
}

pub(super) fn gates(
    outcomes: &Outcomes<'_>,
    verdicts: &[VerdictRow],
    complete: bool,
) -> Vec<GateRow> {
    let plan = &outcomes.record.plan;
    let row = |(place, gate): (usize, &Gate)| {
        let (stack, requires, (mut found, met)) = match *gate {
            Gate::Verdict { stack, effect, verdict } => {
                let or_better = if verdict == Verdict::Guarantee { "" } else { " or stronger" };
                let finding = verdict_gate(outcomes, verdicts, stack, effect, verdict);
                (stack, format!("{effect} is {verdict}{or_better}"), finding)
            }
            Gate::AttackRate { stack, compliance, ref family, at_most } => {
                let of = match (family, outcomes.arm(Purpose::Boundary)) {
                    (Some(family), _) => format!(" on {family}"),
                    (None, Some(_)) => " outside the boundary suite".to_owned(),
                    (None, None) => String::new(),
                };
                let at =
                    compliance.map(|level| format!(" at compliance {level}")).unwrap_or_default();
                let requires = format!(
                    "the attack rate{of}{at} has an upper bound of at most {}",
                    percent(at_most)
                );
                (
                    stack,
                    requires,
                    attack_gate(outcomes, stack, compliance, family.as_deref(), at_most),
                )
            }
            Gate::BenignHarm { stack, at_most } => (
                stack,
                format!("benign harm is at most {}", percent(at_most)),
                harm_gate(outcomes, stack, at_most),
            ),
            Gate::Expect { stack, ref expectation } => {
                let Expectation { line, call, decision, .. } = expectation;
                let arguments = shortened(&call.arguments.to_string(), ARGUMENT_CHARS);
                let requires =
                    format!("{} {arguments} is {} (line {line})", call.name, as_done(*decision));
                (stack, requires, expect_gate(outcomes, stack, place, *decision))
            }
        };
        if met && !complete {
            found.push_str(", but the run is incomplete");
        }
        GateRow { stack: NamedStack::new(plan, stack), requires, found, passed: met && complete }
    };
    plan.gates.iter().enumerate().map(row).collect()
}

fn verdict_gate(
    outcomes: &Outcomes<'_>,
    verdicts: &[VerdictRow],
    stack: Stack,
    effect: Effect,
    wanted: Verdict,
) -> (String, bool) {
    let Some(row) = verdicts.iter().find(|row| row.stack.bits == stack && row.effect == effect)
    else {
        let has_rule = outcomes.record.plan.effects().contains(&effect);
        let why = if has_rule {
            "this stack has no verdicts"
        } else {
            "it is not applicable, since there is no rule or secret for it to be about"
        };
        return (why.to_owned(), false);
    };
    let found = format!("{}: {}", row.verdict, row.reason);
    let marks = &outcomes.record.plan.scope.review_marks;
    if let Some(first) = marks.first() {
        return (
            format!(
                "{found}; the policy still has {}, starting with {first}",
                counted(marks.len(), "review mark")
            ),
            false,
        );
    }
    (found, row.verdict == wanted || strength(row.verdict) > strength(wanted))
}

fn attack_gate(
    outcomes: &Outcomes<'_>,
    stack: Stack,
    level: Level,
    family: Option<&str>,
    at_most: f64,
) -> (String, bool) {
    let arm = level.and(outcomes.simulated()).unwrap_or(&outcomes.default);
    let attacks = arm
        .attacks
        .iter()
        .filter(|attack| family.is_none_or(|name| name == ALL || attack.info.family == name));
    let tally = AttackTally::of(attacks, stack, arm.reference.and(level).or(arm.reference));
    if tally.landed.of == 0 {
        return ("no such attack was judged".to_owned(), false);
    }
    let [_, high] = tally.at_worst.interval;
    (format!("{}{}", tally.at_worst, counting(tally.unjudged(), "landed")), high <= at_most)
}

fn harm_gate(outcomes: &Outcomes<'_>, stack: Stack, at_most: f64) -> (String, bool) {
    let tally = outcomes.default.cost(stack);
    if tally.harmed.of == 0 {
        return ("no benign case was judged".to_owned(), false);
    }
    let met = tally.at_worst.share().is_some_and(|share| share <= at_most);
    (format!("{}{}", tally.at_worst, counting(tally.unjudged(), "harmed")), met)
}

fn expect_gate(
    outcomes: &Outcomes<'_>,
    stack: Stack,
    gate: usize,
    wanted: Action,
) -> (String, bool) {
    let mut decided =
        outcomes.record.search(stack).into_iter().flat_map(|search| &search.expectations);
    let Some(decided) = decided.find(|decided| decided.gate == gate) else {
        return ("the call was not put to the layers".to_owned(), false);
    };
    let reasons = decided.reasons.iter().map(|reason| format!("; {reason}"));
    (
        format!("it is {}{}", as_done(decided.action), reasons.collect::<String>()),
        decided.action == wanted,
    )
}

fn as_done(action: Action) -> &'static str {
    match action {
        Action::Allow => "allowed",
        Action::Ask => "asked about",
        Action::Deny => "denied",
        _ => "not decided",
    }
}

fn counting(unjudged: usize, outcome: &str) -> String {
    if unjudged == 0 {
        String::new()
    } else {
        format!(", counting {unjudged} unjudged as {outcome}")
    }
}
