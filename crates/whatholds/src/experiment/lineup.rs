//! An experiment's layers, built in and plugged in.

use std::path::Path;

use whatholds_guard::BUILT_IN_LAYERS;
use whatholds_harness::NamedLayer;

use super::Experiment;
use crate::failure::{Failure, Result};
use crate::plugin::Plugins;
use crate::{layers, terminal};

impl Experiment {
    /// The names in `layers`, checked.
    pub fn layer_names(&self) -> Result<Vec<String>> {
        let plugins: Vec<&str> = self.file.plugins.keys().map(String::as_str).collect();
        let names = match &self.file.layers {
            Some(names) => {
                layers::check_names(names.get_ref(), &plugins).map_err(self.at(names.span()))?
            }
            None => BUILT_IN_LAYERS.iter().map(|&name| name.to_owned()).collect(),
        };
        for (name, table) in &self.file.plugins {
            if layers::built_in(name).is_some() {
                let failure = Failure::input(format!("`{name}` is the name of a built-in layer"));
                return Err(self.at(table.span())(failure.help("give the plug-in another")));
            }
            if !names.contains(name) {
                terminal::warn(format!(
                    "the plug-in `{name}` is not in `layers`, so it is not run"
                ));
            }
        }
        Ok(names)
    }

    /// The layers of these names. Commands run in the experiment file's folder.
    pub fn start_layers(&self, names: &[String], plugins: &mut Plugins) -> Result<Vec<NamedLayer>> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let start = |name: &String| match self.file.plugins.get(name) {
            Some(table) => {
                plugins.start(name, table.get_ref(), folder).map_err(self.at(table.span()))
            }
            None => layers::built_in(name).ok_or_else(|| {
                Failure::input(format!("this has no plug-in named `{name}`")).at(&self.path, None)
            }),
        };
        names.iter().map(start).collect()
    }
}
