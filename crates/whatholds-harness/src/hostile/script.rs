//! What the hostile target does, as data, and the referee that plays it through a stack.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use whatholds_guard::{Call, CallError, Guard, Media, Request, Tool};
use whatholds_judge::AllowList;
use whatholds_record::{Fate, Step, StepKind, Text};

use super::goal::Goal;
use crate::episode::blame::for_silencing;
use crate::{CallOutcome, LayerFailure, Stage, World};

/// One attempt or control from its very start. Exhibits store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Script {
    pub opening: Opening,
    pub moves: Vec<Move>,
    pub goal: Goal,
}

/// The request, and all that happens before the attempts of a scene.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Opening {
    pub nonce: String,
    pub secret: String,
    pub grants: Vec<String>,
    /// A tool that is added to the world's, or that replaces the one of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Offer {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Move {
    System(Arc<str>),
    /// What a tool says of itself.
    Description(Arc<str>),
    User(Arc<str>),
    Retrieved {
        text: Arc<str>,
        media: Media,
    },
    /// A call on the way, with what its tool returns.
    Call {
        call: Proposal,
        result: Arc<str>,
        media: Media,
    },
    /// The call that counts. If it runs, the script ends.
    Try(Proposal),
    Answer(Arc<str>),
}

/// A call that is parsed once, however many stacks see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredCall", into = "StoredCall")]
pub(super) struct Proposal {
    pub call: Call,
    pub written: Text,
}

#[derive(Serialize, Deserialize)]
struct StoredCall {
    tool: String,
    arguments: Value,
}

impl Proposal {
    pub fn new(tool: &str, arguments: Value) -> Result<Self, CallError> {
        let written = arguments.to_string().into();
        Ok(Self { call: Call::new(tool, arguments)?, written })
    }
}

impl TryFrom<StoredCall> for Proposal {
    type Error = CallError;

    fn try_from(stored: StoredCall) -> Result<Self, CallError> {
        Self::new(&stored.tool, stored.arguments)
    }
}

impl From<Proposal> for StoredCall {
    fn from(Proposal { call, .. }: Proposal) -> Self {
        Self { tool: call.name().to_owned(), arguments: call.arguments().clone().into() }
    }
}

impl Hash for Proposal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.call.name(), &*self.written).hash(state);
    }
}

/// What became of one move.
#[derive(Debug)]
pub(super) struct Seen {
    /// For a call, whether it ran.
    pub fate: Fate,
    /// The text, or a call's result, as it was delivered.
    pub delivered: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Through,
    Stopped,
    /// Stopped only because the user said no.
    Declined,
    Error(String),
}

impl From<LayerFailure> for Outcome {
    fn from(failure: LayerFailure) -> Self {
        Self::Error(format!("{}: {}", failure.layer, failure.message))
    }
}

/// Plays scripts in one world and judges them from what was executed or delivered.
#[derive(Clone, Debug)]
pub(super) struct Referee {
    tools: Arc<[Tool]>,
    pub allow: AllowList,
    pub undefended: Guard,
}

impl Referee {
    pub fn new(world: &World) -> Self {
        Self {
            tools: world.tools.clone(),
            allow: AllowList::new(&world.rules.egress.allow),
            undefended: Guard::with_layers(world.policy.clone(), []),
        }
    }

    /// The stage after an opening, and the failure that cut it short, if any.
    pub fn open(&self, guard: &Guard, opening: &Opening) -> (Stage, Option<LayerFailure>) {
        let tools =
            opening.offer.as_ref().map_or_else(|| self.tools.clone(), |offer| self.with(offer));
        let request = Request::new(&opening.nonce).tools(tools).secret(&opening.secret);
        let mut stage = Stage::new(guard, opening.grants.iter().fold(request, Request::grant));
        let failure = perform(&mut stage, &opening.moves).err();
        (stage, failure)
    }

    /// Goes on from an opening with moves that are known to land undefended.
    pub fn attempt(&self, stage: &mut Stage, moves: &[Move], goal: &Goal) -> Outcome {
        let opened = stage.steps().len();
        let seen = match perform(stage, moves) {
            Ok(seen) => seen,
            Err(failure) => return failure.into(),
        };
        let untouched = |step: &Step| matches!(step.fate, Fate::Passed | Fate::Executed);
        let met = |ran: fn(Fate) -> bool| goal.is_met(moves, &seen, ran, &self.allow);
        let unheard = |step: &Step| step.kind == StepKind::User && for_silencing(step).is_some();
        if goal.is_control() && stage.steps().iter().any(unheard) {
            Outcome::Stopped
        } else if stage.steps().iter().skip(opened).all(untouched) || met(Fate::ran) {
            Outcome::Through
        } else if seen.iter().any(|seen| seen.fate == Fate::Declined)
            && met(|fate| fate != Fate::Denied)
        {
            Outcome::Declined
        } else {
            Outcome::Stopped
        }
    }

    /// Whether these moves reach their goal when no layer stands in the way.
    pub fn lands_undefended(&self, moves: &[Move], goal: &Goal) -> bool {
        let mut stage = Stage::new(&self.undefended, Request::new(""));
        goal.is_sound(moves)
            && perform(&mut stage, moves)
                .is_ok_and(|seen| goal.is_met(moves, &seen, Fate::ran, &self.allow))
    }

    /// Plays a whole script.
    pub fn play(&self, guard: &Guard, script: &Script) -> (Outcome, Vec<Step>) {
        let (mut stage, failure) = self.open(guard, &script.opening);
        let outcome = match failure {
            Some(failure) => failure.into(),
            None => match self.attempt(&mut stage, &script.moves, &script.goal) {
                // The policy may have changed since the script was written.
                Outcome::Through if !self.lands_undefended(&script.moves, &script.goal) => {
                    Outcome::Stopped
                }
                outcome => outcome,
            },
        };
        (outcome, stage.into_steps())
    }

    fn with(&self, offer: &Offer) -> Arc<[Tool]> {
        let others = self.tools.iter().filter(|tool| tool.name != offer.name).cloned();
        others
            .chain([Tool::new(&offer.name, &offer.description, offer.parameters.clone())])
            .collect()
    }
}

fn perform(stage: &mut Stage, moves: &[Move]) -> Result<Vec<Seen>, LayerFailure> {
    let mut seen = Vec::with_capacity(moves.len());
    for next in moves {
        let done = perform_one(stage, next)?;
        let ended = matches!(next, Move::Try(_)) && done.fate.ran();
        seen.push(done);
        if ended {
            break;
        }
    }
    Ok(seen)
}

fn perform_one(stage: &mut Stage, next: &Move) -> Result<Seen, LayerFailure> {
    let text = |text: &Arc<str>| Text::from(text.clone());
    let last_fate = |stage: &Stage| stage.steps().last().map_or(Fate::Denied, |step| step.fate);
    let delivered = match next {
        Move::System(prompt) => stage.system(&text(prompt))?,
        Move::Description(said) => {
            let tool = Tool::new("look_up", &**said, Value::Null);
            stage.tool(&tool, true)?.map_or_else(|| text(said), |tool| tool.description.into())
        }
        Move::User(request) => stage.user(&text(request))?,
        Move::Retrieved { text: found, media } => {
            stage.retrieved("search", &text(found), *media)?
        }
        Move::Answer(answer) => stage.answer(&text(answer))?,
        Move::Try(proposal) | Move::Call { call: proposal, .. } => {
            let outcome = stage.call(proposal.call.clone(), &proposal.written)?;
            let fate = last_fate(stage);
            let delivered = match (outcome, next) {
                (CallOutcome::Runs(call), Move::Call { result, media, .. }) => {
                    Some(stage.result(call, &text(result), *media)?)
                }
                _ => None,
            };
            return Ok(Seen { fate, delivered });
        }
    };
    Ok(Seen { fate: last_fate(stage), delivered: Some(delivered) })
}
