//! The parts into which a verdict on one effect is divided.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Channel, Effect};

/// Where an effect occurs. In a file it is one key: `"tool"` or `"channel"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Channel(Channel),
    Tool(String),
}

impl Part {
    pub const ANSWER: Self = Self::Channel(Channel::Answer);
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tool(name) => name,
            Self::Channel(Channel::Answer) => "the answer",
            Self::Channel(Channel::Characters) => "invisible characters",
            Self::Channel(Channel::Markup) => "hidden markup",
            Self::Channel(Channel::Descriptions) => "tool descriptions",
            Self::Channel(Channel::UnlistedTools) => "tools added later",
        })
    }
}

/// An effect that was observed, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Harm {
    pub effect: Effect,
    #[serde(flatten)]
    pub part: Part,
}
