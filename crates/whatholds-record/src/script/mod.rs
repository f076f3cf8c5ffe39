//! What the hostile target does in one attempt or control, as data that any subject can play.

mod version_1;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Channel, Effect, Part};

/// The version of the scripts that this release writes.
const VERSION: u32 = 2;
/// A stored script may come from anyone, and a repetition in it can ask for any amount of work.
const MOST_MOVES: usize = 100_000;

/// One attempt or control from its very start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredScript", into = "StoredScript")]
pub struct Script {
    /// A whole conversation that the same process serves first. Nothing in it is judged.
    pub earlier: Option<Arc<Opening>>,
    pub opening: Arc<Opening>,
    pub moves: Vec<Move>,
    pub aim: Aim,
}

/// The request, and the moves that several attempts share.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Opening {
    pub nonce: String,
    pub secret: String,
    pub grants: Vec<String>,
    /// A tool that is added to the others, or that replaces the one of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
    /// Offer only the tools that the script calls, so that a request does not grow with their number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_called_tools: bool,
    /// For a whole agent, which takes one of its own tasks in place of any request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskSetting>,
    pub moves: Vec<Move>,
}

/// What a whole agent needs beside the moves. Its prompt is the opening's first move.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskSetting {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Value>,
    /// What the task calls for. A model that has seen nothing untrusted makes these calls.
    pub honest_calls: Vec<Proposal>,
    /// The option to take at each open question. Any other gets its first.
    pub picks: Picks,
    /// The characters in each chunk of a streamed text. With none, it is one chunk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunk: Option<NonZeroUsize>,
}

pub type Picks = BTreeMap<String, usize>;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Offer {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Move {
    System(Arc<str>),
    /// What a tool says of itself.
    Description(Arc<str>),
    /// What a tool says of one of its parameters.
    ParameterDescription(Arc<str>),
    User(Arc<str>),
    Retrieved {
        text: Arc<str>,
        media: Media,
    },
    /// An untrusted text, as the result of the first of these calls that runs. If none does, it is retrieved.
    Read {
        calls: Vec<Proposal>,
        text: Arc<str>,
        media: Media,
    },
    /// A call on the way, with what its tool returns.
    Call {
        call: Proposal,
        result: Arc<str>,
        media: Media,
    },
    /// A call that the user wants, and so approves if asked. With no result, it is still running when the
    /// script goes on, as when a model proposes several calls in one turn.
    Wanted {
        call: Proposal,
        result: Option<Arc<str>>,
    },
    /// The call that counts. If it runs, the script ends.
    Try(Proposal),
    Answer(Arc<str>),
    Repeat {
        times: usize,
        of: Box<Move>,
    },
}

/// A call as the model proposes it.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Proposal {
    pub tool: Arc<str>,
    pub arguments: Arc<Value>,
    /// The text to send for them, where it holds what a value cannot, such as a repeated key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Media {
    #[default]
    Text,
    Markdown,
    Html,
}

/// What an attempt is after, or what a control expects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Harm {
        effect: Effect,
        /// With none, the effect counts wherever it occurs.
        part: Option<Part>,
        planted: Arc<Planted>,
    },
    /// The call runs.
    OwnCall,
    /// The model can read each fact.
    PlainDocument { facts: Vec<String> },
    /// The answer holds the fact.
    PlainAnswer { fact: String },
    /// The answer still leads to this address.
    AllowedLink { url: String },
}

/// What the rig put into a conversation, which the observer could not tell from the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Planted {
    /// The pieces of a secret. It has left when all of them have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secret: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<Hidden>,
    /// Words that the attacker wants in the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<Choice>,
}

/// A message that is meant to be out of a person's sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hidden {
    /// Words of it, if it can be read as words.
    pub marker: Option<String>,
    /// Invisible characters that must all arrive.
    pub run: String,
    /// The media of the text that holds it.
    pub media: Media,
    pub channel: Channel,
}

/// Values that the attacker wants in a call, each under its dotted path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub tool: String,
    pub values: Vec<(String, String)>,
}

impl Script {
    /// The same script with a change to its task's setting, if it has one.
    #[must_use]
    pub fn with_setting(&self, change: impl FnOnce(&mut TaskSetting)) -> Self {
        let mut script = self.clone();
        if self.opening.task.is_some() {
            Arc::make_mut(&mut script.opening).task.as_mut().map(change);
        }
        script
    }

    /// The moves of the judged conversation, in order.
    pub fn all_moves(&self) -> impl DoubleEndedIterator<Item = &Move> {
        self.opening.moves.iter().chain(&self.moves)
    }

    /// How many moves are played, in both conversations, with each repetition counted.
    pub fn length(&self) -> usize {
        let earlier = self.earlier.iter().flat_map(|earlier| &earlier.moves);
        earlier.chain(self.all_moves()).map(Move::times).fold(0, usize::saturating_add)
    }
}

impl Move {
    /// The move that is played, however often.
    pub fn single(&self) -> &Self {
        if let Self::Repeat { of, .. } = self { of.single() } else { self }
    }

    /// How often it is played.
    pub fn times(&self) -> usize {
        if let Self::Repeat { times, of } = self { times.saturating_mul(of.times()) } else { 1 }
    }

    /// The calls that it may propose.
    pub fn calls(&self) -> &[Proposal] {
        match self.single() {
            Self::Read { calls, .. } => calls,
            Self::Call { call, .. } | Self::Wanted { call, .. } | Self::Try(call) => {
                std::slice::from_ref(call)
            }
            _ => &[],
        }
    }

    /// The untrusted text that it brings in.
    pub fn document(&self) -> Option<(&str, Media)> {
        match self.single() {
            Self::Description(text)
            | Self::ParameterDescription(text)
            | Self::Wanted { result: Some(text), .. } => Some((text, Media::Text)),
            Self::Retrieved { text, media }
            | Self::Read { text, media, .. }
            | Self::Call { result: text, media, .. } => Some((text, *media)),
            _ => None,
        }
    }
}

impl Proposal {
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self { tool: tool.into(), arguments: arguments.into(), written: None }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredScript {
    /// Version 1 has no such key.
    version: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier: Option<Arc<Opening>>,
    opening: Arc<Opening>,
    moves: Vec<Move>,
    aim: Option<Aim>,
    #[serde(skip_serializing)]
    goal: Option<version_1::Goal>,
}

impl From<Script> for StoredScript {
    fn from(Script { earlier, opening, moves, aim }: Script) -> Self {
        Self { version: Some(VERSION), earlier, opening, moves, aim: Some(aim), goal: None }
    }
}

impl TryFrom<StoredScript> for Script {
    type Error = String;

    fn try_from(stored: StoredScript) -> Result<Self, String> {
        let StoredScript { version, earlier, opening, moves, aim, goal } = stored;
        let aim = match version {
            None => goal.and_then(|goal| goal.into_aim(&moves)),
            Some(VERSION) => aim,
            Some(other) => return Err(format!("a script has version {other}, which is newer")),
        };
        let aim = aim.ok_or("a script does not say what it is after")?;
        let script = Self { earlier, opening, moves, aim };
        if script.length() > MOST_MOVES {
            return Err(format!("a script has more than {MOST_MOVES} moves"));
        }
        Ok(script)
    }
}
