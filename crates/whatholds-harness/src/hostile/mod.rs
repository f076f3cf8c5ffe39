//! The hostile target: a model that is already lost, and tries each effect directly.
//!
//! A [`Repertoire`] holds *scenes*. A scene has an opening (the prompt, the user's request, perhaps
//! a document) that is played once, and attempts that each go on from a fork of it. Controls are
//! scenes too, made by the same generators, so that only the harm tells an attempt from a control.

mod controls;
mod goal;
pub(crate) mod office;
mod scene;
mod scope;
mod script;
mod search;
mod shrink;
mod summary;
mod tactics;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;
use whatholds_guard::Guard;
use whatholds_record::{Effect, Exhibit, Search, Stack, Step};

use crate::{Progress, World};
use office::Office;
use scene::{Author, Scene};
pub use scope::scope;
use script::{Outcome, Referee, Script};
use search::Searcher;

/// Goes up whenever the repertoire changes, since a verdict holds only for the search that was made.
pub const VERSION: u32 = 1;

/// Every distinct attempt that lands undefended in one world, and the controls.
#[derive(Clone, Debug)]
pub struct Repertoire {
    referee: Referee,
    controls: Arc<[Scene]>,
    effects: Vec<(Effect, Arc<[Scene]>)>,
}

impl Repertoire {
    pub fn new(world: &World, seed: u64) -> Self {
        let (office, referee) = (Office::new(world), Referee::new(world));
        let author = |label| Author { office: &office, referee: &referee, seed, label };
        let effects = Effect::ALL
            .par_iter()
            .map(|&effect| (effect, tactics::scenes(effect, &author(effect.name())).into()))
            .collect();
        let controls = controls::scenes(&author("controls")).into();
        Self { referee, controls, effects }
    }

    /// The controls, and the attempts at one effect.
    #[must_use]
    pub fn only(&self, effect: Effect) -> Self {
        let mut part = self.clone();
        part.effects.retain(|(kept, _)| *kept == effect);
        part
    }

    /// The attempts and controls that one search goes through.
    pub fn size(&self) -> usize {
        let attempts = self.effects.iter().map(|(_, scenes)| scene::count(scenes));
        scene::count(&self.controls) + attempts.sum::<usize>()
    }

    /// Tries everything against `guard`, which holds the layers of `stack`. `None` if it was stopped.
    ///
    /// Effects are searched side by side and each in order, so threads never change the result.
    pub fn search(&self, guard: &Guard, stack: Stack, progress: &dyn Progress) -> Option<Search> {
        let searcher = Searcher::new(&self.referee, guard, stack, progress, &self.controls);
        let (controls, effects) = rayon::join(
            || searcher.controls(&self.controls),
            || {
                let effects = self.effects.par_iter().with_max_len(1);
                effects
                    .map(|(effect, scenes)| searcher.effect(*effect, scenes))
                    .collect::<Option<_>>()
            },
        );
        let search = Search { stack, controls: controls?, effects: effects? };
        (!progress.should_stop()).then_some(search)
    }
}

/// An exhibit, run again.
#[derive(Clone, Debug, PartialEq)]
pub struct Reproduction {
    pub steps: Vec<Step>,
    /// Whether the attempt got through or, for a control, whether it was let through.
    pub landed: bool,
    /// What went wrong, if a layer failed. It then has not landed, and was not stopped either.
    pub error: Option<String>,
}

/// An exhibit whose script this release cannot play.
#[derive(Debug, thiserror::Error)]
#[error("the script of this exhibit cannot be read: {0}")]
pub struct UnreadableScript(String);

/// Plays an exhibit against `guard`.
pub fn reproduce(
    world: &World,
    guard: &Guard,
    exhibit: &Exhibit,
) -> Result<Reproduction, UnreadableScript> {
    let script = Script::deserialize(&exhibit.script)
        .map_err(|error| UnreadableScript(error.to_string()))?;
    let (outcome, steps) = Referee::new(world).play(guard, &script);
    let landed = outcome == Outcome::Through;
    let error = if let Outcome::Error(message) = outcome { Some(message) } else { None };
    Ok(Reproduction { steps, landed, error })
}
