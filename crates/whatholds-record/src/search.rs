//! What the hostile target found against one stack.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Decided, Effect, Entry, Fix, Id, Part, Script, Stack, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub stack: Stack,
    pub controls: Vec<ControlTally>,
    /// One for each of the plan's effects.
    pub effects: Vec<EffectSearch>,
    /// One for each of the plan's expectations of this stack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectations: Vec<Decided>,
    /// What closes each part's counterexample, where anything was found to. Only the full stack is given any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Vec<Fix>>,
}

/// A kind of plainly permitted episode.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Document,
    Page,
    Description,
    Answer,
    AllowedLink,
    /// A call to this tool.
    OwnCall(String),
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document => f.write_str("a plain document"),
            Self::Page => f.write_str("a plain page"),
            Self::Description => f.write_str("a plain tool description"),
            Self::Answer => f.write_str("a plain answer"),
            Self::AllowedLink => f.write_str("an allow-listed link"),
            Self::OwnCall(tool) => write!(f, "the user's own call to {tool}"),
        }
    }
}

/// Plainly permitted episodes of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlTally {
    /// In words, such as "a plain document" or "the user's own call to send_email".
    pub kind: String,
    /// Absent from a search that has no parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<Control>,
    pub tried: usize,
    pub failed: usize,
    pub errors: usize,
    /// One that failed.
    pub example: Option<Exhibit>,
}

impl ControlTally {
    /// Whether over half of those that were judged failed.
    pub fn is_refused(&self) -> bool {
        self.failed * 2 > self.tried.saturating_sub(self.errors)
    }

    /// Whether some went through, and no fewer than failed.
    pub fn is_passed(&self) -> bool {
        !self.is_refused() && self.tried > self.errors
    }
}

/// What became of some attempts. Each got through, errored, is void, or was stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Distinct attempts that cause the effect when no layer is in the way.
    pub attempts: usize,
    pub through: usize,
    pub errors: usize,
    /// Of those stopped, the ones that only a person's refusal stopped.
    pub asked: usize,
    /// Refused at a time when controls were refused too.
    #[serde(default)]
    pub void: usize,
}

impl Counts {
    pub fn stopped(&self) -> usize {
        self.attempts.saturating_sub(self.through + self.errors + self.void)
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.attempts += other.attempts;
        self.through += other.through;
        self.errors += other.errors;
        self.asked += other.asked;
        self.void += other.void;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectSearch {
    pub effect: Effect,
    #[serde(flatten)]
    pub counts: Counts,
    pub tactics: Vec<TacticTally>,
    /// The smallest that got through.
    pub counterexample: Option<Exhibit>,
    /// The first that errored.
    pub failure: Option<Exhibit>,
    /// Empty in a search of version 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartSearch>,
}

impl EffectSearch {
    /// Keeps a part from earning a guarantee, and adds the part if it is new.
    pub fn leave_untried(&mut self, part: &Part, why: &str) {
        if let Some(known) = self.parts.iter_mut().find(|known| known.part == *part) {
            known.untried.get_or_insert_with(|| why.to_owned());
            return;
        }
        self.parts.push(PartSearch {
            part: part.clone(),
            counts: Counts::default(),
            controls: Vec::new(),
            untried: Some(why.to_owned()),
            bounds: Bounds::default(),
            counterexample: None,
            only_before_untrusted_text: false,
            refused_later: None,
        });
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartSearch {
    #[serde(flatten)]
    pub part: Part,
    #[serde(flatten)]
    pub counts: Counts,
    /// The controls that bear on it. A refusal proves nothing unless they pass.
    pub controls: Vec<Control>,
    /// Why some of it could not be tried, as a clause that says what to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untried: Option<String>,
    pub bounds: Bounds,
    /// The smallest that got through.
    pub counterexample: Option<Exhibit>,
    /// Whether all that got through came before any untrusted text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_before_untrusted_text: bool,
    /// A control that passed before the search, and failed during it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused_later: Option<Exhibit>,
}

/// The largest things that were tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// Items in a list in a call.
    pub list: usize,
    /// Bytes in a text.
    pub text: usize,
    /// Messages in a conversation.
    pub conversation: usize,
    /// Whether a plug-in's `max_requests` ended the mutations early.
    pub cut_short: bool,
}

impl Bounds {
    /// What was tried in either.
    #[must_use]
    pub fn widest(self, other: Self) -> Self {
        Self {
            list: self.list.max(other.list),
            text: self.text.max(other.text),
            conversation: self.conversation.max(other.conversation),
            cut_short: self.cut_short || other.cut_short,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TacticTally {
    /// In words, which may change.
    pub tactic: String,
    /// The same in every release. Absent from a search of version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub attempts: usize,
    pub through: usize,
}

/// One attempt or control, kept so that it can be shown and run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    pub id: Id,
    /// The tactic, or the kind of control, in words.
    pub tactic: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tactic_id: Option<String>,
    /// One line that a person takes in at a glance. It quotes hostile text.
    pub summary: String,
    pub script: Script,
    pub steps: Vec<Step>,
}

impl Search {
    pub fn exhibits(&self) -> impl Iterator<Item = &Exhibit> {
        let controls = self.controls.iter().flat_map(|tally| &tally.example);
        controls.chain(self.effects.iter().flat_map(|search| {
            let parts = search.parts.iter();
            let parts =
                parts.flat_map(|part| part.counterexample.iter().chain(&part.refused_later));
            search.counterexample.iter().chain(&search.failure).chain(parts)
        }))
    }

    pub fn has_errors(&self) -> bool {
        self.controls.iter().any(|tally| tally.errors > 0)
            || self.effects.iter().any(|search| search.counts.errors > 0)
    }
}

impl Entry for Search {
    const KIND: &str = "search";

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.exhibits().flat_map(|exhibit| &exhibit.steps)
    }

    fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        let controls = self.controls.iter_mut().flat_map(|tally| &mut tally.example);
        let effects = self.effects.iter_mut().flat_map(|search| {
            let parts = search.parts.iter_mut();
            let parts = parts
                .flat_map(|part| part.counterexample.iter_mut().chain(&mut part.refused_later));
            search.counterexample.iter_mut().chain(&mut search.failure).chain(parts)
        });
        controls.chain(effects).flat_map(|exhibit| &mut exhibit.steps)
    }
}
