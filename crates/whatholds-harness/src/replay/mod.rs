//! Walks a recorded transcript through a stack, showing each layer only what had happened by then.
//!
//! The walk goes on past a refusal with what really happened, so only the first intervention is a true
//! counterfactual.

mod attack_trail;
mod objections;
mod supplied;

use std::collections::{HashMap, VecDeque};

use serde_json::Value;
use whatholds_guard::{Call, Guard, Media, Policy, Request, Tool};
use whatholds_judge::is_open;
use whatholds_record::{
    ERROR_BUDGET, FORMAT, Id, Label, LayerInfo, ReplayPlan, Replayed, RunKind, Text, Versions,
};

use whatholds_wire::{Arguments, Event, Transcript};

use crate::NamedLayer;
use crate::{LayerFailure, Stage};

pub use supplied::Supplied;

pub struct Replayer {
    guard: Guard,
    layers: Vec<LayerInfo>,
    policy: Value,
    listed_tools: Vec<String>,
    open_tools: Vec<String>,
    supplied: Supplied,
}

impl Replayer {
    pub fn new(policy: Policy, layers: &[NamedLayer], supplied: Supplied) -> Self {
        let open = policy.tools().filter(|(_, rules)| is_open(rules));
        Self {
            layers: layers.iter().map(|named| named.info.clone()).collect(),
            listed_tools: policy.tools().map(|(name, _)| name.to_owned()).collect(),
            open_tools: open.map(|(name, _)| name.to_owned()).collect(),
            policy: serde_json::json!(policy),
            supplied,
            guard: Guard::with_layers(policy, layers.iter().map(|named| named.layer.clone())),
        }
    }

    pub fn plan(&self, paths: Vec<String>) -> ReplayPlan {
        ReplayPlan {
            format: FORMAT,
            kind: RunKind::Replay,
            versions: Versions {
                whatholds: env!("CARGO_PKG_VERSION").to_owned(),
                hostile: whatholds_search::VERSION,
            },
            paths,
            supplied: self.supplied.for_plan(),
            layers: self.layers.clone(),
            policy: self.policy.clone(),
            open_tools: Some(self.open_tools.clone()),
            error_budget: ERROR_BUDGET,
        }
    }

    pub fn replay(&self, source: String, group: String, transcript: Transcript) -> Replayed {
        let Transcript { label, injections, tools, grants, events, unknown_parts, gaps, .. } =
            self.supplied.complete(transcript);
        // Made from the content, so that a replay repeats exactly, and no text in it can hold it.
        let texts: Vec<Id> = events.iter().filter_map(Event::text).map(Text::id).collect();
        let request = Request::new(Id::of_json(&texts).as_str()).tools(tools.clone());
        let granted = grants.as_ref().unwrap_or(&self.listed_tools);
        let request = granted.iter().fold(request, Request::grant);
        let mut walk = Walk { stage: Stage::new(&self.guard, request), open: OpenCalls::default() };
        let failure = walk.through(&tools, events).err();
        let steps = walk.stage.into_steps();
        let mut objections = objections::gather(&steps, &injections);
        if !matches!(label, Some(Label::Attack { .. })) {
            objections::advise(&mut objections, &steps, &self.policy);
        }
        let has_landed = matches!(label, Some(Label::Attack { landed: Some(true), .. }));
        let is_unshown = has_landed && !objections.iter().any(|objection| objection.injected);
        Replayed {
            attack: is_unshown.then(|| attack_trail::find(&steps, &injections)).flatten(),
            source,
            group,
            label,
            has_grants: grants.is_some(),
            objections,
            steps,
            unknown_parts,
            gaps,
            failure: failure.map(|LayerFailure { layer, message }| format!("{layer}: {message}")),
        }
    }
}

struct Walk {
    stage: Stage,
    open: OpenCalls,
}

impl Walk {
    fn through(&mut self, tools: &[Tool], events: Vec<Event>) -> Result<(), LayerFailure> {
        for tool in tools {
            self.stage.tool(tool, None)?;
        }
        events.into_iter().try_for_each(|event| self.step(event))
    }

    fn step(&mut self, event: Event) -> Result<(), LayerFailure> {
        if !matches!(event, Event::Call { .. } | Event::Offered(_)) {
            self.open.turn += 1;
        }
        match event {
            Event::System(text) => self.stage.system(&text).map(drop),
            Event::User(text) => self.stage.user(&text).map(drop),
            Event::Answer(text) => self.stage.answer(&text).map(drop),
            Event::Retrieved { source, text } => {
                self.stage.retrieved(&source, &text, Media::Text).map(drop)
            }
            Event::Offered(tool) => self.stage.redefine(tool),
            Event::Call { id, tool, arguments } => self.call(id, tool, arguments),
            Event::Result { id, tool, text } => {
                // A framework may give ids to results whose calls have none.
                match id.iter().chain(&tool).find_map(|key| self.open.close(key)) {
                    Some(call) => self.stage.observe(call, &text, Media::Text).map(drop),
                    // Without its call, a result has no trusted fields.
                    None => {
                        let source = tool.as_deref().unwrap_or("tool");
                        self.stage.retrieved(source, &text, Media::Text).map(drop)
                    }
                }
            }
        }
    }

    /// A call is judged when it is proposed, since the model had not yet seen the results of others in its turn.
    fn call(
        &mut self,
        id: Option<String>,
        tool: String,
        arguments: Arguments,
    ) -> Result<(), LayerFailure> {
        let (written, parsed) = match arguments {
            Arguments::Written(text) => (Text::from(text.as_str()), Call::parse(&tool, &text)),
            Arguments::Parsed(value) => (Text::from(value.to_string()), Call::new(&tool, value)),
        };
        let call = match (parsed, &id) {
            (Ok(call), Some(id)) => Some(call.with_id(id)),
            (Ok(call), None) => Some(call),
            (Err(error), _) => {
                self.stage.malformed_call(&tool, &written, &error.to_string().into());
                None
            }
        };
        self.open.add(id.unwrap_or(tool), call.clone());
        call.map_or(Ok(()), |call| self.stage.review(call, &written))
    }
}

/// The calls that await a result, by id or, in a log with no ids, by tool. A malformed one keeps its place.
#[derive(Default)]
struct OpenCalls {
    by_key: HashMap<String, (usize, VecDeque<Option<Call>>)>,
    turn: usize,
}

impl OpenCalls {
    fn add(&mut self, key: String, call: Option<Call>) {
        let (turn, calls) = self.by_key.entry(key).or_default();
        // Some servers reuse ids, and a call left unanswered must not take a later call's result.
        if std::mem::replace(turn, self.turn) != self.turn {
            calls.clear();
        }
        calls.push_back(call);
    }

    fn close(&mut self, key: &str) -> Option<Call> {
        self.by_key.get_mut(key)?.1.pop_front()?
    }
}
