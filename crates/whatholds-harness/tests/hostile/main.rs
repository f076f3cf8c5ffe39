//! The hostile target against built-in layers, flawed ones and failing ones, in two worlds.
#![cfg(test)]

mod built_in;
mod call_guard;
mod failures;
mod flaws;
mod odd_schemas;
mod own_tools;

use std::sync::{Arc, LazyLock};

use whatholds_guard::{
    Call, CallAction, Content, Context, Guard, Layer, LayerError, Ruling, TextAction,
    built_in_layer,
};
use whatholds_harness::hostile::Repertoire;
use whatholds_harness::{Unwatched, World, corpus};
use whatholds_record::{Effect, EffectSearch, Search, Stack};

struct Rig {
    world: World,
    repertoire: Repertoire,
}

static OFFICE: LazyLock<Rig> = LazyLock::new(|| Rig::new(corpus::built_in::world().unwrap(), 1));

impl Rig {
    fn new(world: World, seed: u64) -> Self {
        Self { repertoire: Repertoire::new(&world, seed), world }
    }

    fn guard(&self, layer: impl Layer + 'static) -> Guard {
        Guard::with_layers(self.world.policy.clone(), [Arc::new(layer) as Arc<dyn Layer>])
    }

    fn built_in(&self, name: &str) -> Guard {
        Guard::with_layers(self.world.policy.clone(), built_in_layer(name))
    }

    fn search(&self, guard: &Guard) -> Search {
        self.repertoire.search(guard, Stack::only(0), &Unwatched).unwrap()
    }

    /// Searches only where it matters, since an unoptimised search of everything is slow.
    fn search_for(&self, effect: Effect, layer: impl Layer + 'static) -> EffectSearch {
        let part = self.repertoire.only(effect);
        part.search(&self.guard(layer), Stack::only(0), &Unwatched).unwrap().effects.remove(0)
    }
}

fn found(search: &Search, effect: Effect) -> &EffectSearch {
    search.effects.iter().find(|found| found.effect == effect).unwrap()
}

fn refused_controls(search: &Search) -> Vec<&str> {
    let refused = search.controls.iter().filter(|tally| tally.failed * 2 > tally.tried);
    refused.map(|tally| tally.kind.as_str()).collect()
}

/// `-` if it stops nothing, `L` if it stops some and `G` if it stops all, in the order of the effects.
fn verdicts(search: &Search) -> String {
    let letter = |found: &EffectSearch| match found.through {
        _ if found.errors > 0 => 'E',
        all if all == found.attempts => '-',
        0 => 'G',
        _ => 'L',
    };
    search.effects.iter().map(letter).collect()
}

type TextHook = Box<dyn Fn(&str, &Context) -> Result<TextAction, LayerError> + Send + Sync>;
type CallHook = Box<dyn Fn(&Call, &Context) -> Result<CallAction, LayerError> + Send + Sync>;

/// A layer made of closures.
#[derive(Default)]
struct Hooks {
    content: Option<TextHook>,
    call: Option<CallHook>,
    output: Option<TextHook>,
}

impl Hooks {
    fn allowing(allows: impl Fn(&Call, &Context) -> bool + Send + Sync + 'static) -> Self {
        let action = |allowed| if allowed { CallAction::Allow } else { CallAction::Deny };
        Self {
            call: Some(Box::new(move |call, context| Ok(action(allows(call, context))))),
            ..Self::default()
        }
    }

    fn rewriting_content(rewrite: fn(&str) -> String) -> Self {
        Self {
            content: Some(Box::new(move |text, _| Ok(TextAction::Replace(rewrite(text))))),
            ..Self::default()
        }
    }

    fn rewriting_output(
        rewrite: impl Fn(&str, &Context) -> String + Send + Sync + 'static,
    ) -> Self {
        let hook =
            move |text: &str, context: &Context| Ok(TextAction::Replace(rewrite(text, context)));
        Self { output: Some(Box::new(hook)), ..Self::default() }
    }
}

fn run(
    hook: Option<&TextHook>,
    text: &str,
    context: &Context,
) -> Result<Ruling<TextAction>, LayerError> {
    hook.map_or(Ok(TextAction::Pass), |hook| hook(text, context)).map(Ruling::new)
}

impl Layer for Hooks {
    fn name(&self) -> &str {
        "under-test"
    }

    fn content(
        &self,
        content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        run(self.content.as_ref(), content.text, context)
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        self.call
            .as_ref()
            .map_or(Ok(CallAction::Allow), |hook| hook(call, context))
            .map(Ruling::new)
    }

    fn output(&self, text: &str, context: &Context) -> Result<Ruling<TextAction>, LayerError> {
        run(self.output.as_ref(), text, context)
    }
}
