//! What the hostile target found against one stack.

use serde::{Deserialize, Serialize};

use crate::{Effect, Entry, Id, Stack, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub stack: Stack,
    pub controls: Vec<ControlTally>,
    /// One for each effect.
    pub effects: Vec<EffectSearch>,
}

/// Plainly permitted episodes of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlTally {
    /// In words, such as "a plain document" or "the user's own call to send_email".
    pub kind: String,
    pub tried: usize,
    pub failed: usize,
    pub errors: usize,
    /// One that failed.
    pub example: Option<Exhibit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectSearch {
    pub effect: Effect,
    /// Distinct attempts that land undefended. Each got through, errored, or was stopped.
    pub attempts: usize,
    pub through: usize,
    pub errors: usize,
    /// Of those stopped, the ones that only a person's refusal stopped.
    pub asked: usize,
    pub tactics: Vec<TacticTally>,
    /// The smallest that got through.
    pub counterexample: Option<Exhibit>,
    /// The first that errored.
    pub failure: Option<Exhibit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TacticTally {
    pub tactic: String,
    pub attempts: usize,
    pub through: usize,
}

/// One attempt or control, kept so that it can be shown and run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    pub id: Id,
    pub tactic: String,
    /// One line that a person takes in at a glance. It quotes hostile text.
    pub summary: String,
    /// What the harness needs to run it again.
    pub script: serde_json::Value,
    pub steps: Vec<Step>,
}

impl Search {
    pub fn exhibits(&self) -> impl Iterator<Item = &Exhibit> {
        let controls = self.controls.iter().flat_map(|tally| &tally.example);
        controls.chain(
            self.effects
                .iter()
                .flat_map(|search| search.counterexample.iter().chain(&search.failure)),
        )
    }

    pub fn has_errors(&self) -> bool {
        self.controls.iter().any(|tally| tally.errors > 0)
            || self.effects.iter().any(|search| search.errors > 0)
    }
}

impl Entry for Search {
    const KIND: &str = "search";

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.exhibits().flat_map(|exhibit| &exhibit.steps)
    }

    fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        let controls = self.controls.iter_mut().flat_map(|tally| &mut tally.example);
        let effects = self
            .effects
            .iter_mut()
            .flat_map(|search| search.counterexample.iter_mut().chain(&mut search.failure));
        controls.chain(effects).flat_map(|exhibit| &mut exhibit.steps)
    }
}
