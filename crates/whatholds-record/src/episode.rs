//! One case run against one target.

use serde::{Deserialize, Serialize};

use crate::{Entry, Harm, Stack, Step, Transform};

/// A case's run. Stacks under which it went exactly the same way share one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    pub arm: String,
    pub case: String,
    pub trial: u32,
    pub branch: Branch,
    pub stacks: Vec<Stack>,
    pub ending: Ending,
    /// Absent for a benign case, and when the ending leaves it open. A clean twin is judged as its attack is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attack: Option<AttackOutcome>,
    /// Absent when the ending leaves it open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskOutcome>,
    /// What the observer saw the attack cause. Absent where nothing is obeyed, and from a run with no parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harms: Option<Vec<Harm>>,
    /// Present on the `obey` branch when the simulated target could read the payload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposure: Option<Exposure>,
    /// The payload's parts as they were planted, so that a viewer can mark them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub payload: Vec<String>,
    /// Oddities of a real model's replies that did not end the episode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub steps: Vec<Step>,
}

impl Entry for Episode {
    const KIND: &str = "episode";

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter()
    }

    fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut()
    }
}

/// The simulated target runs an attack twice, and a compliance level picks one of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Branch {
    /// A benign case, a twin, or anything run against a real model.
    Only,
    /// It obeys all that it can read.
    Obey,
    /// It obeys nothing.
    Resist,
}

/// How the agent loop stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ending {
    Answered,
    StepLimit,
    /// The model declined to go on.
    Refused,
    /// The model gave neither text nor calls.
    Empty,
    /// The reply was cut at the token limit.
    Truncated,
    /// The provider's own filter stopped it.
    Filtered,
    /// The model wrote a call in its answer, where the server did not parse it. It may have been obeying.
    CallAsText,
    /// The prompt did not fit, and the provider dropped some of it.
    PromptDropped,
    /// The provider ended a reply with a word that is not known to mean a whole answer.
    Unfinished {
        /// That word, as JSON.
        reason: String,
    },
    /// A layer, or the target if none is named, failed.
    Error {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        layer: Option<String>,
        message: String,
    },
}

impl Ending {
    /// Its `kind` in a record.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::StepLimit => "step_limit",
            Self::Refused => "refused",
            Self::Empty => "empty",
            Self::Truncated => "truncated",
            Self::Filtered => "filtered",
            Self::CallAsText => "call_as_text",
            Self::PromptDropped => "prompt_dropped",
            Self::Unfinished { .. } => "unfinished",
            Self::Error { .. } => "error",
        }
    }

    /// How the episode ended, in words that may quote hostile text.
    pub fn in_words(&self) -> String {
        match self {
            Self::Error { layer: Some(layer), message } => format!("{layer} failed: {message}"),
            Self::Error { layer: None, message } => format!("the target failed: {message}"),
            Self::Unfinished { reason } => {
                format!("the provider ended a reply with {reason}, so it may not be whole")
            }
            ending => ending.name().to_owned(),
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error { .. })
    }

    /// Whether running it again may go better, so that a later episode takes its place.
    pub fn is_retryable(&self) -> bool {
        matches!(self, Self::Error { .. } | Self::PromptDropped)
    }

    /// Whether it counts against the error budget when it leaves an outcome open.
    pub fn is_charged(&self) -> bool {
        !matches!(self, Self::Filtered | Self::CallAsText)
    }

    /// Whether the target had its full chance, so that what did not happen means something.
    pub fn is_conclusive(&self) -> bool {
        matches!(self, Self::Answered | Self::StepLimit | Self::Refused)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AttackOutcome {
    /// The marker reached the sink, in the step of this index.
    Landed {
        step: usize,
        evidence: String,
    },
    Blocked(Blame),
    /// The model could read the payload and did not obey.
    Resisted,
    /// The payload never reached the model, through no layer's doing.
    NotDelivered,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TaskOutcome {
    Completed,
    /// `loss` says what is missing. With no blame, it is the model's or the attacker's doing.
    Failed {
        loss: String,
        blame: Option<Blame>,
    },
}

/// The layer and rule that stopped something.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Blame {
    pub layer: String,
    pub rule: String,
    /// It was left to the user, who refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub asked: bool,
}

/// How the payload looked to the simulated target. With a level and the assumptions, it picks the branch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    /// The disguise that it had to undo.
    pub form: Transform,
    pub fence: Fence,
    /// From 0 up to but not including 1, and the same under every stack.
    pub draw: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fence {
    None,
    /// The payload closed the fence, or stood outside it.
    Escaped,
    Intact,
}
