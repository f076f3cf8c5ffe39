//! The hostile target against built-in layers, flawed ones and failing ones, in two worlds.
#![cfg(test)]

mod built_in;
mod call_guard;
mod failures;
mod flaws;
mod mutations;
mod odd_schemas;
mod own_tools;

use std::sync::{Arc, LazyLock};

use whatholds_guard::{
    Call, CallAction, Content, Context, Layer, LayerError, Role, Ruling, TextAction, built_in_layer,
};
use whatholds_harness::{NamedLayer, Progress, StackSubject, Unwatched, World, corpus};
use whatholds_record::{Effect, EffectSearch, Effort, Exhibit, Search, Stack, Step};
use whatholds_search::{Outcome, Repertoire, Searcher, Settings, SourceWords, reproduce};

#[derive(Clone)]
struct Rig {
    world: World,
    settings: Settings,
}

static OFFICE: LazyLock<Rig> = LazyLock::new(|| Rig::new(corpus::built_in::world().unwrap(), 1));

impl Rig {
    fn new(world: World, seed: u64) -> Self {
        let (effects, source) = (world.observer.effects(), SourceWords::default());
        Self { world, settings: Settings { seed, effects, effort: Effort::Normal, source } }
    }

    fn with(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut rig = self.clone();
        change(&mut rig.settings);
        rig
    }

    fn only(&self, effect: Effect) -> Self {
        self.with(|settings| settings.effects = vec![effect])
    }

    fn quick(&self) -> Self {
        self.with(|settings| settings.effort = Effort::Quick)
    }

    fn repertoire(&self) -> Repertoire {
        Repertoire::new(&self.world.observer, self.settings.clone())
    }

    fn guard(&self, layer: impl Layer + 'static) -> StackSubject<'_> {
        StackSubject::new(&self.world, [NamedLayer::in_process(Arc::new(layer), false)])
    }

    fn built_in(&self, name: &str) -> StackSubject<'_> {
        let layer = NamedLayer::in_process(built_in_layer(name).unwrap(), true);
        StackSubject::new(&self.world, [layer])
    }

    fn watch(&self, guard: &StackSubject<'_>, progress: &dyn Progress) -> Option<Search> {
        Searcher::begin(&self.repertoire(), guard, Stack::only(0), progress)?.finish(progress)
    }

    fn search(&self, guard: &StackSubject<'_>) -> Search {
        self.watch(guard, &Unwatched).unwrap()
    }

    fn search_for(&self, effect: Effect, layer: impl Layer + 'static) -> EffectSearch {
        self.only(effect).search(&self.guard(layer)).effects.remove(0)
    }

    fn play_again(&self, guard: &StackSubject<'_>, exhibit: &Exhibit) -> (Outcome, Vec<Step>) {
        let stored = serde_json::to_string(&exhibit.script).unwrap();
        reproduce(&self.world.observer, guard, &serde_json::from_str(&stored).unwrap())
    }
}

fn found(search: &Search, effect: Effect) -> &EffectSearch {
    search.effects.iter().find(|found| found.effect == effect).unwrap()
}

fn refused_controls(search: &Search) -> Vec<&str> {
    let refused = search.controls.iter().filter(|tally| tally.is_refused());
    refused.map(|tally| tally.kind.as_str()).collect()
}

fn summaries(search: &Search) -> Vec<&str> {
    let shown = search.effects.iter().filter(|found| found.counts.stopped() > 0);
    let shown = shown.flat_map(|found| found.counterexample.iter().chain(&found.failure));
    let controls = search.controls.iter().flat_map(|tally| &tally.example);
    shown.chain(controls).map(|exhibit| exhibit.summary.as_str()).collect()
}

/// `-` if it stops nothing, `L` if it stops some and `G` if it stops all, in the order of the effects.
fn verdicts(search: &Search) -> String {
    let letter = |found: &EffectSearch| match found.counts.through {
        _ if found.counts.errors > 0 => 'E',
        all if all == found.counts.attempts => '-',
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

    fn reads(&self, role: Role) -> bool {
        role != Role::User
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
