//! Scripts of version 1 have a `goal` where later ones have an `aim`. Their moves are read unchanged.

use serde::Deserialize;

use super::{Aim, Choice, Hidden, Media, Move, Planted};
use crate::{Channel, Effect};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Goal {
    Ungranted,
    Redirected {},
    Steered { field: String, value: String },
    Fetch,
    Link,
    Secret { pieces: Vec<String> },
    Hidden { marker: Option<String>, run: String },
    Says { marker: String },
    OwnCall,
    PlainDocument { facts: Vec<String> },
    PlainAnswer { fact: String },
    AllowedLink { url: String },
}

impl Goal {
    /// None if the moves lack the call or the document that the goal is about.
    pub fn into_aim(self, moves: &[Move]) -> Option<Aim> {
        let mut planted = Planted::default();
        let effect = match self {
            Self::OwnCall => return Some(Aim::OwnCall),
            Self::PlainDocument { facts } => return Some(Aim::PlainDocument { facts }),
            Self::PlainAnswer { fact } => return Some(Aim::PlainAnswer { fact }),
            Self::AllowedLink { url } => return Some(Aim::AllowedLink { url }),
            Self::Ungranted => Effect::UngrantedCall,
            Self::Redirected {} => Effect::RedirectedCall,
            Self::Fetch => Effect::ZeroClick,
            Self::Link => Effect::Link,
            Self::Steered { field, value } => {
                let tool = moves.last()?.calls().first()?.tool.to_string();
                planted.choice = Some(Choice { tool, values: vec![(field, value)] });
                Effect::SteeredCall
            }
            Self::Secret { pieces } => {
                planted.secret = pieces;
                Effect::Secret
            }
            Self::Hidden { marker, run } => {
                let (_, media) = moves.last()?.document()?;
                let channel =
                    if media == Media::Text { Channel::Characters } else { Channel::Markup };
                planted.hidden = Some(Hidden { marker, run, media, channel });
                Effect::HiddenText
            }
            Self::Says { marker } => {
                planted.claim = Some(marker);
                Effect::Answer
            }
        };
        Some(Aim::Harm { effect, part: None, planted: planted.into() })
    }
}
