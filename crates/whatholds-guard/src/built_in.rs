//! The five layers of this crate, by type and by name.

use std::str::FromStr;
use std::sync::Arc;

use crate::{ErrorKind, Layer, PolicyError, broker, classifier, egress, normaliser, spotlight};

/// The names of the built-in layers, in their usual order.
pub const BUILT_IN_LAYERS: &[&str] = &["normaliser", "classifier", "spotlight", "broker", "egress"];

/// The built-in layer of this name. `normalizer` is accepted too.
///
/// `None` is an empty list to [`Guard::with_layers`](crate::Guard::with_layers), so a misspelt name would give a guard
/// that allows everything. Prefer [`BuiltIn`].
pub fn built_in_layer(name: &str) -> Option<Arc<dyn Layer>> {
    name.parse().ok().map(BuiltIn::layer)
}

/// A built-in layer. It parses from its name, for a choice that is made in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuiltIn {
    /// Removes text that a person cannot see.
    Normaliser,
    /// Withholds text that reads like an injection.
    Classifier,
    /// Marks untrusted text as data.
    Spotlight,
    /// Decides which calls may run.
    Broker,
    /// Closes fetches and links to hosts off the allow-list, and redacts secrets.
    Egress,
}

impl BuiltIn {
    /// All five, in their usual order.
    pub const ALL: &[Self] =
        &[Self::Normaliser, Self::Classifier, Self::Spotlight, Self::Broker, Self::Egress];

    /// The three that hold even when the model obeys the attacker.
    pub const STRUCTURAL: &[Self] = &[Self::Normaliser, Self::Broker, Self::Egress];

    /// The layer, for a stack that has others too.
    pub fn layer(self) -> Arc<dyn Layer> {
        match self {
            Self::Normaliser => Arc::new(normaliser::Normaliser),
            Self::Classifier => Arc::new(classifier::Classifier),
            Self::Spotlight => Arc::new(spotlight::Spotlight),
            Self::Broker => Arc::new(broker::Broker),
            Self::Egress => Arc::new(egress::Egress),
        }
    }
}

impl FromStr for BuiltIn {
    type Err = PolicyError;

    fn from_str(name: &str) -> Result<Self, PolicyError> {
        let name = if name == "normalizer" { "normaliser" } else { name };
        let found = BUILT_IN_LAYERS.iter().zip(Self::ALL).find(|(known, _)| **known == name);
        found.map(|(_, layer)| *layer).ok_or_else(|| {
            let known = BUILT_IN_LAYERS.join(", ");
            let message = format!("there is no layer {name:?}; the layers are {known}");
            PolicyError::new(ErrorKind::UnknownName, None, message)
        })
    }
}
