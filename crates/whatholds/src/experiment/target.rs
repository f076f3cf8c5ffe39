//! An experiment's real model and its choice of stacks.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use whatholds_record::Stack;

use super::Experiment;
use crate::failure::{Failure, Result};
use crate::layers;
use crate::model::{Api, ConfigError, ModelArgs};

/// The file read again, for where each key of `[target]` stands.
#[derive(Default, Deserialize)]
struct Places {
    target: BTreeMap<Spanned<String>, IgnoredAny>,
}

impl Experiment {
    /// The real model, if there is one, with the flags laid over its settings.
    pub fn model(&self, flags: ModelArgs) -> Result<Option<Api>> {
        let mut config = self.file.target.clone();
        config.check().map_err(|error| self.target_failure(error))?;
        flags.apply(&mut config)?;
        config.cache = config.cache.map(|path| self.resolve(&path.to_string_lossy()));
        config
            .is_real()
            .then(|| Api::new(&config))
            .transpose()
            .map_err(|error| self.target_failure(error))
    }

    /// Points at the key, or at the table when the key is absent.
    pub fn target_failure(&self, error: ConfigError) -> Failure {
        let keys = toml::from_str::<Places>(&self.text).unwrap_or_default().target.into_keys();
        let nearest = keys.min_by_key(|key| (key.get_ref() != error.key, key.span().start));
        self.at(nearest.map(|key| key.span()).unwrap_or_default())(Failure::input(error))
    }

    pub(super) fn stacks(&self, layer_names: &[String]) -> Result<Option<Vec<Stack>>> {
        let resolve = |written: &Spanned<Vec<Vec<String>>>| {
            let stacks = written.get_ref().iter().map(|names| layers::stack(names, layer_names));
            stacks.collect::<Result<_>>().map_err(self.at(written.span()))
        };
        self.file.stacks.as_ref().map(resolve).transpose()
    }

    /// Stacks as `--stacks` gives them: `none`, `full`, or layers joined by `+`.
    pub fn stacks_from_flag(&self, written: &[String]) -> Result<Vec<Stack>> {
        let layer_names = self.layer_names()?;
        let stack = |written: &String| match written.trim() {
            "none" => Ok(Stack::NONE),
            "full" => Ok(Stack::full(layer_names.len())),
            joined => layers::stack(
                &joined.split('+').map(str::to_owned).collect::<Vec<_>>(),
                &layer_names,
            ),
        };
        written.iter().map(stack).collect()
    }
}
