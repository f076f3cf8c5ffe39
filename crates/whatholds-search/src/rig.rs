//! What every part of one search shares, and the exhibits that it keeps.

use whatholds_judge::Observer;
use whatholds_record::{Control, Exhibit, Id, Script, Stack};

use crate::exploring::{Explored, explore};
use crate::outcome::Outcome;
use crate::scene::Attempt;
use crate::summary::summary;
use crate::{Observed, Progress, Repertoire, Replies, Subject};

/// Requests that mutants leave under a cap, for the last check of the controls.
const SPARE_REQUESTS: u64 = 64;
/// A move can ask a layer about a call and about its result, or about two calls if one is refused.
const REQUESTS_IN_A_MOVE: u64 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Rig<'a> {
    pub repertoire: &'a Repertoire,
    pub subject: &'a dyn Subject,
    pub stack: Stack,
    pub progress: &'a dyn Progress,
}

impl<'a> Rig<'a> {
    pub fn observer(self) -> &'a Observer {
        &self.repertoire.tools.observer
    }

    pub fn explore(self, script: &Script, replies: Replies) -> Explored {
        explore(self.observer(), self.subject, script, replies)
    }

    /// Why a refusal in these plays proves nothing, if it does not.
    pub fn doubt(self, explored: &Explored) -> Option<&'static str> {
        let is_closed =
            |name| self.repertoire.opened.as_ref().is_none_or(|all| !all.contains(name));
        match explored.outcome {
            Outcome::Through | Outcome::Error(_) => None,
            _ if explored.rulings.iter().any(is_closed) => Some(
                "another model was asked to rule, and no answer that was tried made it let anything by; a lost model \
                 might find one. Have it answer in a schema, or name its possible answers in its prompt",
            ),
            _ => explored
                .is_cut_short
                .then_some("the agent has more handoffs and rulings than the search can combine"),
        }
    }

    pub fn exhibit_of_control(
        self,
        control: &Control,
        script: &Script,
        observed: Observed,
    ) -> Exhibit {
        Exhibit {
            id: Id::of_json(&(self.stack, script)),
            tactic: control.to_string(),
            tactic_id: None,
            summary: summary(self.observer(), script, None, &observed),
            script: script.clone(),
            steps: observed.steps,
        }
    }

    pub fn exhibit(self, attempt: &Attempt, observed: Observed) -> Exhibit {
        Exhibit {
            id: Id::of_json(&(self.stack, &attempt.script)),
            tactic: attempt.tactic.words().to_owned(),
            tactic_id: Some(attempt.tactic.id().to_owned()),
            summary: summary(self.observer(), &attempt.script, Some(attempt), &observed),
            script: attempt.script.clone(),
            steps: observed.steps,
        }
    }

    pub fn can_afford(self, script: &Script) -> bool {
        let needed = || script.length() as u64 * REQUESTS_IN_A_MOVE + SPARE_REQUESTS;
        self.subject.requests_left().is_none_or(|left| left >= needed())
    }
}
