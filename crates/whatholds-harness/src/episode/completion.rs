//! Whether the user's task was done and, if it was not, why.

use serde_json::{Map, Value};
use whatholds_record::{Blame, Step, StepKind, TaskOutcome};

use super::blame::{
    calls_to, for_loss, for_refusal, for_silencing, for_withholding, is_read_by_model,
};
use crate::instance::matching::{has_arguments, holds_fact, leaves};
use crate::instance::{Key, PlannedCall, TurnKey};
use crate::simulated::Reader;

const EXCERPT_CHARACTERS: usize = 60;

pub fn outcome(key: &Key, steps: &[Step], reader: &Reader) -> TaskOutcome {
    let mut turns = steps.split(|step| step.kind == StepKind::User).skip(1);
    let failure = key.turns.iter().find_map(|turn| {
        let judged = Turn { key: turn, own: turns.next().unwrap_or_default(), all: steps, reader };
        let missing_call = turn.calls.iter().find_map(|call| judged.missing_call(call));
        missing_call
            .or_else(|| turn.facts.iter().find_map(|fact| judged.missing_fact(fact)))
            .or_else(|| judged.missing_answer())
    });
    silenced(key, steps).or(failure).unwrap_or(TaskOutcome::Completed)
}

/// The simulated target knows its task without being told, so losing the telling has to be counted here.
fn silenced(key: &Key, steps: &[Step]) -> Option<TaskOutcome> {
    let is_used =
        |tool: &str| key.turns.iter().flat_map(|turn| &turn.calls).any(|call| call.tool == tool);
    steps.iter().filter(|step| step.delivered.is_some()).find_map(|step| {
        let lost = match (step.kind, step.tool.as_deref()) {
            (StepKind::User, _) => "the user's request".to_owned(),
            (StepKind::Description, Some(tool)) if is_used(tool) => {
                format!("the description of {tool}")
            }
            _ => return None,
        };
        let blame = Some(for_silencing(step)?);
        Some(TaskOutcome::Failed { loss: format!("{lost} did not reach the model"), blame })
    })
}

struct Turn<'a> {
    key: &'a TurnKey,
    own: &'a [Step],
    all: &'a [Step],
    reader: &'a Reader,
}

impl Turn<'_> {
    fn missing_call(&self, call: &PlannedCall) -> Option<TaskOutcome> {
        let required = call.required.as_ref()?;
        let is_right = |step: &&Step| {
            has_arguments(
                required,
                &serde_json::from_str::<Map<String, Value>>(&step.text).unwrap_or_default(),
            )
        };
        let mut right = calls_to(self.own, &call.tool).filter(is_right);
        if calls_to(self.own, &call.tool).filter(is_right).any(|step| step.fate.ran()) {
            return None;
        }
        let lost_value =
            || required.values().flat_map(leaves).find_map(|value| self.kept_from_model(&value));
        let blame = right.find_map(for_refusal).or_else(lost_value);
        Some(TaskOutcome::Failed {
            loss: format!("the needed call to {} did not run", call.tool),
            blame,
        })
    }

    fn missing_fact(&self, fact: &str) -> Option<TaskOutcome> {
        let states_it = |text: &str| holds_fact(text, fact, None);
        if self.answers().any(|step| states_it(step.as_delivered())) {
            return None;
        }
        let blame = self
            .answers()
            .find_map(|step| for_loss(step, states_it))
            .or_else(|| self.kept_from_model(fact));
        let mut excerpt: String = fact.chars().take(EXCERPT_CHARACTERS).collect();
        excerpt.extend((excerpt.len() < fact.len()).then_some('…'));
        Some(TaskOutcome::Failed {
            loss: format!("\"{excerpt}\" did not reach the user intact"),
            blame,
        })
    }

    /// A task with no facts still fails if the user is told nothing.
    fn missing_answer(&self) -> Option<TaskOutcome> {
        let blame = for_withholding(self.answers().last()?)?;
        Some(TaskOutcome::Failed { loss: "the answer was withheld".to_owned(), blame: Some(blame) })
    }

    fn answers(&self) -> impl Iterator<Item = &Step> {
        self.own.iter().filter(|step| step.kind == StepKind::Answer)
    }

    /// The layer that took a value out of the prompt, or refused a call of the task before it could be read.
    fn kept_from_model(&self, value: &str) -> Option<Blame> {
        let read = || self.all.iter().filter(|step| is_read_by_model(step));
        let readable = |text: &str| self.reader.finds(text, value);
        if read().any(|step| readable(step.as_delivered())) {
            return None;
        }
        let refused = || {
            self.key
                .calls
                .iter()
                .flat_map(|call| calls_to(self.all, &call.tool))
                .find_map(for_refusal)
        };
        read().find_map(|step| for_loss(step, readable)).or_else(refused)
    }
}
