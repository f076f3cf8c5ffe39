//! A subset of a plan's layers.

use serde::{Deserialize, Serialize};

/// A set of layers, stored as a number: bit `i` stands for the plan's layer `i`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Stack(u8);

impl Stack {
    pub const MAX_LAYERS: usize = u8::BITS as usize;
    pub const NONE: Self = Self(0);

    pub fn full(layers: usize) -> Self {
        (0..layers).collect()
    }

    pub fn only(layer: usize) -> Self {
        Self::NONE.with(layer)
    }

    /// Every subset of this many layers, from none to all.
    pub fn subsets(layers: usize) -> impl Iterator<Item = Self> + Clone {
        (0..=Self::full(layers).0).map(Self)
    }

    #[must_use]
    pub fn with(self, layer: usize) -> Self {
        Self(self.0 | bit(layer))
    }

    #[must_use]
    pub fn without(self, layer: usize) -> Self {
        Self(self.0 & !bit(layer))
    }

    pub fn contains(self, layer: usize) -> bool {
        self.0 & bit(layer) != 0
    }

    pub fn layers(self) -> impl Iterator<Item = usize> + Clone {
        (0..Self::MAX_LAYERS).filter(move |&layer| self.contains(layer))
    }

    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its place in [`Stack::subsets`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

fn bit(layer: usize) -> u8 {
    if layer < Stack::MAX_LAYERS { 1 << layer } else { 0 }
}

impl FromIterator<usize> for Stack {
    fn from_iter<I: IntoIterator<Item = usize>>(layers: I) -> Self {
        layers.into_iter().fold(Self::NONE, Self::with)
    }
}
