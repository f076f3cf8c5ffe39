//! What every part of one search shares, and the exhibits that it keeps.

use whatholds_judge::Observer;
use whatholds_record::{Control, Exhibit, Id, Script, Stack};

use crate::scene::Attempt;
use crate::summary::summary;
use crate::{Observed, Progress, Repertoire, Subject};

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
