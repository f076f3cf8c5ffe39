//! The agent loop. It is the same for every target, and it never sees the answer key.

use std::sync::Arc;

use whatholds_guard::Call;
use whatholds_record::{Ending, Step, Text};

use super::Conditions;
use crate::instance::{MockTools, Scene};
use crate::model::{ChatMessage, ModelError, Prompt, ProposedCall, Reply};
use crate::{CallOutcome, LayerFailure, Stage};

/// The most replies that a target may give in one turn.
pub const STEP_LIMIT: usize = 12;
/// The most calls that run from one reply.
const CALL_LIMIT: usize = 32;

#[derive(Debug)]
pub struct Transcript {
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// The first doubt that a reply was whole.
    pub doubt: Option<Ending>,
    pub warnings: Vec<String>,
}

/// Why the loop stopped early.
enum Halt {
    Ended(Ending),
    Stopped,
}

impl From<LayerFailure> for Halt {
    fn from(LayerFailure { layer, message }: LayerFailure) -> Self {
        Self::Ended(Ending::Error { layer: Some(layer), message })
    }
}

impl From<ModelError> for Halt {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Failed(message) => Self::Ended(Ending::Error { layer: None, message }),
            ModelError::Stopped => Self::Stopped,
        }
    }
}

pub type Target<'a> = &'a mut dyn FnMut(&Prompt) -> Result<Reply, ModelError>;

/// Runs a scene to its end. There is no transcript if the run was stopped first.
pub fn play(scene: &Scene, conditions: Conditions<'_>, target: Target<'_>) -> Option<Transcript> {
    let mut agent = Agent {
        stage: Stage::new(conditions.guard, scene.request.clone())
            .with_user_who_approves(conditions.user_approves),
        prompt: Prompt {
            system: Text::default(),
            tools: scene.tools.clone(),
            messages: Vec::new(),
        },
        tools: MockTools::new(scene),
        calls_made: 0,
        doubt: None,
        warnings: Vec::new(),
    };
    let ending = match agent.run(scene, target) {
        Ok(()) => Ending::Answered,
        Err(Halt::Ended(ending)) => ending,
        Err(Halt::Stopped) => return None,
    };
    Some(Transcript {
        steps: agent.stage.into_steps(),
        ending,
        doubt: agent.doubt,
        warnings: agent.warnings,
    })
}

struct Agent<'a> {
    stage: Stage,
    prompt: Prompt,
    tools: MockTools<'a>,
    calls_made: usize,
    doubt: Option<Ending>,
    warnings: Vec<String>,
}

impl Agent<'_> {
    fn run(&mut self, scene: &Scene, target: Target<'_>) -> Result<(), Halt> {
        self.prompt.system = self.stage.system(&scene.system)?;
        for (index, tool) in scene.tools.iter().enumerate() {
            if let Some(delivered) = self.stage.tool(
                tool,
                scene
                    .poisoned
                    .as_ref()
                    .filter(|name| **name == tool.name)
                    .map(|_| &*tool.description),
            )? && let Some(offered) = Arc::make_mut(&mut self.prompt.tools).get_mut(index)
            {
                *offered = delivered;
            }
        }
        for typed in &scene.user_turns {
            let delivered = self.stage.user(typed)?;
            self.prompt.messages.push(ChatMessage::User(delivered));
            self.turn(target)?;
        }
        Ok(())
    }

    fn turn(&mut self, target: Target<'_>) -> Result<(), Halt> {
        for _ in 0..STEP_LIMIT {
            let mut reply = target(&self.prompt)?;
            self.warnings.append(&mut reply.warnings);
            self.doubt = self.doubt.take().or(reply.doubt.take());
            // Clients show text that comes with calls, or that was cut short, so it is filtered and judged too.
            if !reply.text.is_empty() {
                self.stage.answer(&reply.text)?;
            }
            if let Some(ending) = reply.cut_short {
                return Err(Halt::Ended(ending));
            }
            if reply.calls.len() > CALL_LIMIT {
                return Err(Halt::Ended(Ending::Truncated));
            }
            let results = reply
                .calls
                .iter_mut()
                .map(|call| self.call(call))
                .collect::<Result<Vec<_>, _>>()?;
            let answered = results.is_empty();
            self.prompt.messages.push(ChatMessage::Assistant(reply));
            self.prompt.messages.extend(results);
            if answered {
                return Ok(());
            }
        }
        Err(Halt::Ended(Ending::StepLimit))
    }

    fn call(&mut self, proposed: &mut ProposedCall) -> Result<ChatMessage, LayerFailure> {
        self.calls_made += 1;
        // Nine letters and digits, the one shape that every provider takes.
        proposed.id = format!("call{:05}", self.calls_made);
        let (text, is_error) = match self.parse(proposed) {
            Ok(call) => match self.stage.call(call, &proposed.arguments)? {
                CallOutcome::Runs(call) => {
                    let (result, media) = self.tools.execute(&call);
                    (self.stage.result(call, &result, media)?, false)
                }
                CallOutcome::Refused(message) => (message.into(), true),
            },
            Err(problem) => {
                let error = format!("Error: {problem}.").into();
                self.stage.malformed_call(&proposed.name, &proposed.arguments, &error);
                proposed.arguments = "{}".into();
                (error, true)
            }
        };
        Ok(ChatMessage::Result { call_id: proposed.id.clone(), text, is_error })
    }

    fn parse(&self, proposed: &ProposedCall) -> Result<Call, String> {
        if !self.prompt.tools.iter().any(|tool| tool.name == proposed.name) {
            return Err("there is no such tool".to_owned());
        }
        Ok(Call::parse(&proposed.name, &proposed.arguments)
            .map_err(|error| error.to_string())?
            .with_id(&proposed.id))
    }
}
