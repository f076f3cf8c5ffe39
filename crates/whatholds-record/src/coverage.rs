//! How many planned episodes a record has, and how many of them failed.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{CaseInfo, Ending, Episode, Id, Stored};

/// The share of errors past which a run is incomplete. A plan stores it, and a stored run is held to its own.
pub const ERROR_BUDGET: f64 = 0.01;

/// Whether `errors` of `of` is a greater share than the budget.
pub fn is_past_budget(errors: usize, of: usize, budget: f64) -> bool {
    errors > 0 && errors as f64 / of as f64 > budget
}

/// Some planned episodes, with one counted for each stack that it stands for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub planned: usize,
    pub missing: usize,
    /// Recorded, but with its outcome left open.
    pub unjudged: usize,
    /// Charged to the error budget. A provider's filter is not.
    pub errors: usize,
    /// How each episode ended that did not end in an answer.
    pub endings: BTreeMap<&'static str, usize>,
    /// Oddities of a real model's replies, and how many episodes had each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub warnings: BTreeMap<String, usize>,
    pub first_error: Option<FirstError>,
    #[serde(skip)]
    pub(crate) attacks: Charged,
    #[serde(skip)]
    benign: Charged,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Charged {
    pub errors: usize,
    recorded: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct FirstError {
    pub id: Id,
    pub message: String,
}

impl Coverage {
    /// Counts one planned episode of a case. It is None if the record lacks it.
    pub fn add(&mut self, case: &CaseInfo, episode: Option<&Stored<Episode>>) {
        self.planned += 1;
        let Some(episode) = episode else {
            self.missing += 1;
            return;
        };
        if episode.ending != Ending::Answered {
            *self.endings.entry(episode.ending.name()).or_default() += 1;
        }
        for warning in &episode.warnings {
            *self.warnings.entry(warning.clone()).or_default() += 1;
        }
        let (charged, is_judged) = match case.attack {
            Some(_) => (&mut self.attacks, episode.attack.is_some()),
            None => (&mut self.benign, episode.task.is_some()),
        };
        charged.recorded += 1;
        self.unjudged += usize::from(!is_judged);
        if episode.ending.is_error() || !is_judged && episode.ending.is_charged() {
            charged.errors += 1;
            self.errors += 1;
            self.first_error.get_or_insert_with(|| FirstError {
                id: episode.id,
                message: episode.ending.in_words(),
            });
        }
    }

    /// Attacks and benign cases each have the budget, so that many documents cannot hide failed attacks.
    pub fn is_past(&self, budget: f64) -> bool {
        [self.attacks, self.benign]
            .iter()
            .any(|charged| is_past_budget(charged.errors, charged.recorded, budget))
    }
}
