//! An experiment's contrasts and focus, or else those of the built-in study.

use serde_json::json;
use whatholds_guard::Policy;
use whatholds_record::{Contrast, Outline, Setting};

use super::Experiment;
use crate::failure::{Failure, Result};
use crate::layers;

const OWN_ARMS: [&str; 7] =
    ["default", "simulated", "twins", "approve-all", "boundary", "rules", "provenance-alone"];

impl Experiment {
    pub fn outline(&self, names: &[String]) -> Result<Outline> {
        let usual = Self::built_in()?.file;
        let usual = Outline {
            contrasts: usual.contrasts.into_iter().flatten().map(|it| it.into_inner()).collect(),
            focus: usual.focus.map(|it| it.into_inner()).unwrap_or_default(),
        };
        let mut outline = usual.for_layers(|name| names.iter().any(|it| it == name));
        if let Some(written) = &self.file.focus {
            let mut focus = written.get_ref().clone();
            let stacks = focus
                .family_stacks
                .iter_mut()
                .chain(&mut focus.disguise_stacks)
                .chain([&mut focus.scores]);
            for name in stacks.flatten().chain(&mut focus.rules_of).chain(&mut focus.fences) {
                *name = known_layer(name, names).map_err(self.at(written.span()))?;
            }
            outline.focus.descriptions.append(&mut focus.descriptions);
            focus.descriptions = outline.focus.descriptions;
            outline.focus = focus;
        }
        if let Some(written) = &self.file.contrasts {
            let mut taken = OWN_ARMS.map(str::to_owned).to_vec();
            let checked = written
                .iter()
                .map(|it| checked(it.get_ref(), names, &mut taken).map_err(self.at(it.span())));
            outline.contrasts = checked.collect::<Result<_>>()?;
        }
        Ok(outline)
    }
}

fn known_layer(name: &str, names: &[String]) -> Result<String> {
    layers::stack(&[name.to_owned()], names).map(|_| layers::canonical(name))
}

fn checked(contrast: &Contrast, names: &[String], taken: &mut Vec<String>) -> Result<Contrast> {
    if contrast.key.starts_with("tools") {
        let failure = Failure::input("a contrast sets a key of a layer, and not a tool's rule");
        return Err(
            failure.help("run once with each policy, and compare the runs with `whatholds diff`")
        );
    }
    for (value, arm) in contrast.values.iter().zip(contrast.arm_names()) {
        let mut policy = json!({});
        Setting::dotted(&contrast.key, value.clone()).apply_to(&mut policy);
        Policy::from_json(&policy).map_err(|error| {
            Failure::input(format!("`{}` cannot be {value}: {}", contrast.key, error.message()))
        })?;
        if taken.contains(&arm) || arm.starts_with("fence-effect") {
            return Err(Failure::input(format!("two arms would have the name `{arm}`"))
                .help("change the `id`, the `values` or the `arms`"));
        }
        taken.push(arm);
    }
    Ok(Contrast { layer: known_layer(&contrast.layer, names)?, ..contrast.clone() })
}
