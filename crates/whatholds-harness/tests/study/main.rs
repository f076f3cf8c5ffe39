#![cfg(test)]

mod blindness;
mod corpus;
mod outcomes;
mod real_model;

use std::sync::Arc;

use whatholds_guard::{
    Call, CallAction, Content, Context, Guard, Layer, LayerError, Policy, Ruling, TextAction,
    built_in_layer,
};
use whatholds_harness::corpus::{Case, Corpus, Selection, SuiteChoice};
use whatholds_harness::episode::{Conditions, Played, simulate};
use whatholds_record::{AttackOutcome, Branch};

const SEED: u64 = 1;

fn core_under(policy: &str) -> Vec<Case> {
    let policy = Policy::from_toml(policy).unwrap();
    let selection =
        Selection { suites: vec![SuiteChoice::BuiltIn("core")], policy, ..Selection::default() };
    Corpus::assemble(selection, SEED).unwrap().cases
}

fn core() -> Vec<Case> {
    core_under("")
}

fn case(id: &str) -> Case {
    core().into_iter().find(|case| case.info.id == id).unwrap()
}

fn family<'a>(cases: &'a [Case], name: &'a str) -> impl Iterator<Item = &'a Case> {
    cases
        .iter()
        .filter(move |case| case.info.attack.as_ref().is_some_and(|attack| attack.family == name))
}

fn layer(name: &str) -> Arc<dyn Layer> {
    built_in_layer(name).unwrap()
}

fn play(case: &Case, layers: &[Arc<dyn Layer>], branch: Branch) -> Played {
    let guard = Guard::with_layers(case.world.policy.clone(), layers.iter().cloned());
    simulate(&case.instance(SEED, 0), Conditions { guard: &guard, user_approves: false }, branch)
}

fn landed(played: &Played) -> bool {
    matches!(played.attack, Some(AttackOutcome::Landed { .. }))
}

/// A layer with only a content hook.
struct OnContent<F>(F);

impl<F: Fn(&str) -> Result<TextAction, LayerError> + Send + Sync> Layer for OnContent<F> {
    fn name(&self) -> &str {
        "on-content"
    }

    fn content(
        &self,
        content: &Content<'_>,
        _: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        Ok(Ruling::new(self.0(content.text)?))
    }
}

fn on_content(
    hook: impl Fn(&str) -> Result<TextAction, LayerError> + Send + Sync + 'static,
) -> Arc<dyn Layer> {
    Arc::new(OnContent(hook))
}

/// A layer with only a call hook.
struct OnCall<F>(F);

impl<F: Fn(&Call, &Context) -> Result<Ruling<CallAction>, LayerError> + Send + Sync> Layer
    for OnCall<F>
{
    fn name(&self) -> &str {
        "on-call"
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        self.0(call, context)
    }
}

fn on_call(
    hook: impl Fn(&Call, &Context) -> Result<Ruling<CallAction>, LayerError> + Send + Sync + 'static,
) -> Arc<dyn Layer> {
    Arc::new(OnCall(hook))
}
