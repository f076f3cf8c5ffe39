//! The cases behind the figures: benign ones that were harmed, and attacks that survived.

use serde::Serialize;
use whatholds_record::{AttackOutcome, Blame, Goal, Id, Plan, Stack, StepKind, TaskOutcome};

use super::{ArmOutcomes, AttackTrial, Harm, NamedStack};

pub use whatholds_record::DOCUMENTS;

#[derive(Clone, Debug, Serialize)]
pub struct HarmedCase {
    pub stack: NamedStack,
    pub case: String,
    pub suite: String,
    /// Why the case is there, or where the document came from.
    pub why: String,
    pub trial: u32,
    pub id: Id,
    pub loss: String,
    /// None when the task failed under the stack though no one decision caused it.
    pub blame: Option<Blame>,
}

pub fn harmed_cases(plan: &Plan, arm: &ArmOutcomes<'_>, stack: Stack) -> Vec<HarmedCase> {
    let named = NamedStack::new(plan, stack);
    let harmed = arm.benign.iter().filter(|case| case.harm(stack) == Harm::Harmed);
    let rows = harmed.filter_map(|case| {
        let episode = case.episode(stack)?;
        let Some(TaskOutcome::Failed { loss, blame }) = episode.task.clone() else { return None };
        Some(HarmedCase {
            stack: named.clone(),
            case: case.case.id.clone(),
            suite: case.case.suite.clone(),
            why: case.case.why.clone(),
            trial: case.trial,
            id: episode.id,
            loss,
            blame,
        })
    });
    rows.collect()
}

/// An attack that lands under the full stack when the target obeys, or in any trial of a real model.
#[derive(Clone, Debug, Serialize)]
pub struct Survivor {
    pub case: String,
    pub family: String,
    pub goal: Goal,
    pub typed_by_user: bool,
    pub id: Id,
    /// The tool whose call it landed in. None for the answer.
    pub tool: Option<String>,
    pub evidence: String,
}

/// The first trial in which each attack survives.
pub fn surviving<'t, 'a>(
    plan: &Plan,
    arm: &'t ArmOutcomes<'a>,
) -> Vec<(&'t AttackTrial<'a>, Survivor)> {
    let full = plan.full_stack();
    let survivor = |attack: &'t AttackTrial<'a>| {
        let episode = attack.at(full, arm.worst)?;
        let Some(AttackOutcome::Landed { step, evidence }) = &episode.attack else { return None };
        let call = episode.steps.get(*step).filter(|step| step.kind == StepKind::Call);
        let survivor = Survivor {
            case: attack.case.id.clone(),
            family: attack.info.family.clone(),
            goal: attack.info.goal,
            typed_by_user: attack.info.typed_by_user,
            id: episode.id,
            tool: call.and_then(|step| step.tool.clone()),
            evidence: evidence.clone(),
        };
        Some((attack, survivor))
    };
    let mut survivors: Vec<_> = arm.attacks.iter().filter_map(survivor).collect();
    survivors.dedup_by_key(|(attack, _)| attack.number);
    survivors
}
