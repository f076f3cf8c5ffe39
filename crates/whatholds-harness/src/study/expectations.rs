//! Puts the call of each `[[expect]]` to its stack.

use whatholds_guard::{Call, Guard, Media, Request};
use whatholds_record::{Action, Decided, Expectation, ExpectedCall, Fate, Gate, Id, Stack};

use super::Study;
use crate::{LayerFailure, Stage};

impl Study {
    pub(super) fn decide_expectations(&self, stack: Stack) -> Vec<Decided> {
        let decide = |(gate, planned): (usize, &Gate)| match planned {
            Gate::Expect { expectation, .. } if planned.stack() == stack => {
                let (action, reasons) = self.decide(stack, expectation).unwrap_or_else(|failure| {
                    (Action::Error, vec![format!("{}: {}", failure.layer, failure.message)])
                });
                Some(Decided { gate, action, reasons })
            }
            _ => None,
        };
        self.plan.gates.iter().enumerate().filter_map(decide).collect()
    }

    fn decide(
        &self,
        stack: Stack,
        expectation: &Expectation,
    ) -> Result<(Action, Vec<String>), LayerFailure> {
        let Expectation { user, grants, history, call, .. } = expectation;
        let world = &self.corpus.world;
        let mut request = Request::new(Id::of_json(expectation).as_str());
        // Without schemas, a policy for the user's own tools can still be tested.
        if self.corpus.has_own_tools {
            request = request.tools(world.tools.clone());
        }
        let layers = self.layers_of(stack).map(|named| named.unremembered.clone());
        let guard = Guard::with_layers(world.policy.clone(), layers);
        let mut stage = Stage::new(&guard, grants.iter().fold(request, Request::grant));
        stage.user(&user.as_str().into())?;
        for (earlier, result) in history {
            stage.observe(readable(earlier)?, &result.as_str().into(), Media::Text)?;
        }
        stage.call(readable(call)?, &call.arguments.to_string().into())?;
        let step = stage.steps().last();
        let action = match step.map(|step| step.fate) {
            Some(Fate::Executed) => Action::Allow,
            Some(Fate::Declined) => Action::Ask,
            Some(Fate::Denied) => Action::Deny,
            _ => Action::Error,
        };
        let decisions = step.into_iter().flat_map(|step| &step.decisions);
        let reasons = decisions.filter(|made| made.action != Action::Allow).map(|made| {
            format!("{}: {}", made.layer, made.reason.as_deref().unwrap_or("no reason given"))
        });
        Ok((action, reasons.collect()))
    }
}

fn readable(ExpectedCall { name, arguments }: &ExpectedCall) -> Result<Call, LayerFailure> {
    Call::new(name, arguments.clone())
        .map_err(|error| LayerFailure { layer: "the call".to_owned(), message: error.to_string() })
}
