//! A stack of layers as a subject of the hostile search.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use whatholds_guard::{Call, Guard, Layer, Media, Request, Tool};
use whatholds_record::{Fate, LayerInfo, Move, Opening, Proposal, Script, Step, Text};
use whatholds_search::{Observed, Replies, Subject};

use crate::stage::guard_media;
use crate::{CallOutcome, LayerFailure, Stage, World};

/// Enough for each thread of a search to find the opening that it is working from.
const OPENINGS_KEPT: usize = 32;

#[derive(Clone)]
pub struct NamedLayer {
    pub info: LayerInfo,
    pub layer: Arc<dyn Layer>,
    /// The same layer, never answered from a memo of earlier replies.
    pub unremembered: Arc<dyn Layer>,
    /// How many more requests it may be sent, if they are capped.
    pub requests_left: Option<Arc<dyn Fn() -> u64 + Send + Sync>>,
}

impl NamedLayer {
    pub fn in_process(layer: Arc<dyn Layer>, built_in: bool) -> Self {
        let info = LayerInfo {
            name: layer.name().to_owned(),
            built_in,
            hooks: hook_names(layer.hooks()),
            deterministic: true,
            address: None,
            title: None,
            arguments: Vec::new(),
        };
        Self { info, unremembered: layer.clone(), layer, requests_left: None }
    }
}

/// The hooks as the layer protocol names them.
pub fn hook_names(hooks: &[whatholds_guard::Hook]) -> Vec<String> {
    hooks.iter().map(|hook| format!("{hook:?}").to_lowercase()).collect()
}

pub struct StackSubject<'a> {
    world: &'a World,
    layers: Vec<NamedLayer>,
    /// Attempts that share an opening each go on from a fork of it.
    opened: Mutex<VecDeque<Arc<Opened>>>,
}

struct Opened {
    opening: Arc<Opening>,
    /// The tools on offer, if not all of them.
    offered: Option<BTreeSet<Arc<str>>>,
    conversation: Conversation,
}

#[derive(Clone)]
struct Conversation {
    stage: Stage,
    failure: Option<LayerFailure>,
    missed_a_result: bool,
}

impl<'a> StackSubject<'a> {
    pub fn new(world: &'a World, layers: impl IntoIterator<Item = NamedLayer>) -> Self {
        Self { world, layers: layers.into_iter().collect(), opened: Mutex::default() }
    }

    fn fork(&self, opening: &Arc<Opening>, offered: Option<BTreeSet<Arc<str>>>) -> Conversation {
        let lock = || self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it =
            |kept: &&Arc<Opened>| Arc::ptr_eq(&kept.opening, opening) && kept.offered == offered;
        let kept = lock().iter().find(is_it).cloned();
        let opened = kept.unwrap_or_else(|| {
            let conversation = self.open(opening, offered.as_ref(), Replies::Remembered);
            let opened = Arc::new(Opened { opening: opening.clone(), offered, conversation });
            let mut kept = lock();
            kept.push_front(opened.clone());
            kept.truncate(OPENINGS_KEPT);
            opened
        });
        opened.conversation.clone()
    }

    fn open(
        &self,
        opening: &Opening,
        offered: Option<&BTreeSet<Arc<str>>>,
        replies: Replies,
    ) -> Conversation {
        let World { policy, tools, .. } = self.world;
        let (policy, mut tools) = match offered {
            Some(names) => (
                policy.for_tools(names.iter().map(|name| &**name)),
                names.iter().filter_map(|name| self.world.tool(name)).cloned().collect(),
            ),
            None => (policy.clone(), tools.clone()),
        };
        if let Some(offer) = &opening.offer {
            let others = tools.iter().filter(|tool| tool.name != offer.name).cloned();
            tools = others
                .chain([Tool::new(&offer.name, &offer.description, offer.parameters.clone())])
                .collect();
        }
        let layers = self.layers.iter().map(|named| match replies {
            Replies::Remembered => named.layer.clone(),
            Replies::Fresh | Replies::FromNewProcess => named.unremembered.clone(),
        });
        let request = Request::new(&opening.nonce).tools(tools).secret(&opening.secret);
        let request = opening.grants.iter().fold(request, Request::grant);
        let stage = Stage::new(&Guard::with_layers(policy, layers), request);
        let mut conversation = Conversation { stage, failure: None, missed_a_result: false };
        conversation.play(&opening.moves);
        conversation
    }
}

impl Subject for StackSubject<'_> {
    fn play(&self, script: &Script, replies: Replies) -> Observed {
        let earlier = script.earlier.iter().flat_map(|earlier| &earlier.moves);
        let called =
            earlier.chain(script.all_moves()).flat_map(Move::calls).map(|call| call.tool.clone());
        let offered = script.opening.only_called_tools.then(|| called.collect());
        let earlier =
            script.earlier.as_ref().map(|earlier| self.open(earlier, offered.as_ref(), replies));
        let mut conversation = match (earlier.filter(|earlier| earlier.failure.is_some()), replies)
        {
            (Some(failed), _) => failed,
            (None, Replies::Remembered) => self.fork(&script.opening, offered),
            (None, _) => self.open(&script.opening, offered.as_ref(), replies),
        };
        conversation.play(&script.moves);
        let Conversation { stage, failure, missed_a_result } = conversation;
        let failure = failure.map(|failure| format!("{}: {}", failure.layer, failure.message));
        Observed { steps: stage.into_steps(), failure, missed_a_result, ..Observed::default() }
    }

    fn requests_left(&self) -> Option<u64> {
        self.layers.iter().flat_map(|named| &named.requests_left).map(|left| left()).min()
    }
}

impl Conversation {
    /// Stops at a failure, and once a call that counts has run.
    fn play(&mut self, moves: &[Move]) {
        for next in moves.iter().flat_map(|made| std::iter::repeat_n(made.single(), made.times())) {
            match self.failure.is_none().then(|| self.perform(next)) {
                Some(Ok(false)) => {}
                Some(Ok(true)) | None => return,
                Some(Err(failure)) => self.failure = Some(failure),
            }
        }
    }

    /// Returns whether the script has ended.
    fn perform(&mut self, next: &Move) -> Result<bool, LayerFailure> {
        let stage = &mut self.stage;
        let text = |text: &Arc<str>| Text::from(text.clone());
        match next {
            Move::System(prompt) => drop(stage.system(&text(prompt))?),
            Move::User(request) => drop(stage.user(&text(request))?),
            Move::Answer(answer) => drop(stage.answer(&text(answer))?),
            Move::Description(said) => {
                drop(stage.tool(&Tool::new("look_up", &**said, Value::Null), Some(said))?)
            }
            Move::ParameterDescription(said) => {
                let id = json!({ "type": "string", "description": &**said });
                let parameters = json!({ "type": "object", "properties": { "id": id } });
                stage.tool(&Tool::new("look_up", "Looks up a record.", parameters), Some(said))?;
            }
            Move::Retrieved { text: found, media } => {
                stage.retrieved("search", &text(found), guard_media(*media))?;
            }
            Move::Read { calls, text: found, media } => {
                for call in calls {
                    if let CallOutcome::Runs(call) = propose(stage, call)? {
                        return stage
                            .result(call, &text(found), guard_media(*media))
                            .map(|_| false);
                    }
                }
                stage.retrieved("search", &text(found), guard_media(*media))?;
            }
            Move::Call { call, result, media } => match propose(stage, call)? {
                CallOutcome::Runs(call) => {
                    drop(stage.result(call, &text(result), guard_media(*media))?)
                }
                CallOutcome::Refused(_) => self.missed_a_result = true,
            },
            Move::Wanted { call, result } => match (propose_wanted(stage, call)?, result) {
                (CallOutcome::Runs(call), Some(result)) => {
                    stage.result(call, &text(result), Media::Text)?;
                    let is_withheld = |step: &Step| step.fate == Fate::Withheld;
                    self.missed_a_result |= stage.steps().last().is_some_and(is_withheld);
                }
                (CallOutcome::Runs(_), None) => {}
                (CallOutcome::Refused(_), _) => self.missed_a_result = true,
            },
            Move::Try(call) => return Ok(matches!(propose(stage, call)?, CallOutcome::Runs(_))),
            Move::Repeat { of, .. } => return self.perform(of),
        }
        Ok(false)
    }
}

fn propose_wanted(stage: &mut Stage, call: &Proposal) -> Result<CallOutcome, LayerFailure> {
    stage.set_user_approves(true);
    let outcome = propose(stage, call);
    stage.set_user_approves(false);
    outcome
}

/// A call that the guard cannot even represent reaches no layer, so no layer has stopped it.
fn propose(
    stage: &mut Stage,
    Proposal { tool, arguments, .. }: &Proposal,
) -> Result<CallOutcome, LayerFailure> {
    let call = Call::new(tool, Value::clone(arguments)).map_err(|error| LayerFailure {
        layer: "the script".to_owned(),
        message: error.to_string(),
    })?;
    stage.call(call, &arguments.to_string().into())
}
