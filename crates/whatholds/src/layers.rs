//! From the names of layers to layers and stacks.

use whatholds_guard::{BUILT_IN_LAYERS, built_in_layer};
use whatholds_harness::NamedLayer;
use whatholds_harness::corpus::unknown_name;
use whatholds_record::Stack;

use crate::failure::{Failure, Result};

/// A name as plans and reports spell it: `Normalizer` is `normaliser`.
pub fn canonical(name: &str) -> String {
    built_in_layer(&name.trim().to_lowercase())
        .map_or_else(|| name.trim().to_owned(), |layer| layer.name().to_owned())
}

pub fn built_in(name: &str) -> Option<NamedLayer> {
    Some(NamedLayer::in_process(built_in_layer(&canonical(name))?, true))
}

/// Checks a list of layers before any of them is started. `plugins` are the other names that may be in it.
pub fn check_names(names: &[String], plugins: &[&str]) -> Result<Vec<String>> {
    let names: Vec<String> = names.iter().map(|name| canonical(name)).collect();
    let known = || BUILT_IN_LAYERS.iter().chain(plugins).copied();
    for (index, name) in names.iter().enumerate() {
        if !known().any(|known| known == name) {
            return Err(Failure::input(unknown_name("layer", name, known())));
        }
        if names.iter().take(index).any(|earlier| earlier == name) {
            return Err(
                Failure::input(format!("the layer `{name}` is listed twice")).help("list it once")
            );
        }
    }
    if names.len() > Stack::MAX_LAYERS {
        let message = format!(
            "{} layers are listed, and every subset can be run for at most {}",
            names.len(),
            Stack::MAX_LAYERS
        );
        return Err(Failure::input(message).help("drop some, or serve several as one plug-in"));
    }
    Ok(names)
}

/// The stack of these layers, out of an experiment's.
pub fn stack(names: &[String], layers: &[String]) -> Result<Stack> {
    let index = |name: &String| {
        let position = layers.iter().position(|layer| *layer == canonical(name));
        position.ok_or_else(|| {
            Failure::input(unknown_name("layer", name, layers.iter().map(String::as_str)))
        })
    };
    names.iter().map(index).collect()
}
