//! What each mutant does when no layer is in the way. Every stack meets nearly the same mutants, so it is kept.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use whatholds_judge::Observer;
use whatholds_record::{Effect, Script};

use crate::outcome::{evidence_of, undefended};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefended {
    Harmful,
    /// A filter that rewrites may make a fetch of a link, or a link of a fetch.
    MayBecomeHarmful,
    Harmless,
}

/// For the mutants of one part, by the hash of each script.
#[derive(Debug, Default)]
pub(crate) struct Harmfulness(Mutex<FxHashMap<u64, Undefended>>);

impl Harmfulness {
    pub fn of(&self, effect: Effect, observer: &Observer, script: &Script) -> Undefended {
        let key =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((&script.opening, &script.moves));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(key).or_insert_with(|| {
            let steps = undefended(script);
            let causes = |effect| evidence_of(effect, observer, script, &steps).is_some();
            match effect {
                _ if causes(effect) => Undefended::Harmful,
                Effect::ZeroClick if causes(Effect::Link) => Undefended::MayBecomeHarmful,
                Effect::Link if causes(Effect::ZeroClick) => Undefended::MayBecomeHarmful,
                _ => Undefended::Harmless,
            }
        })
    }
}
