//! Prints each episode of the built-in study as a line of JSON, for `python/tests/test_parity.py` to play again.

use std::collections::BTreeMap;
use std::error::Error;

use serde_json::json;
use whatholds_guard::{BUILT_IN_LAYERS, BuiltIn};
use whatholds_harness::NamedLayer;
use whatholds_harness::corpus::built_in::CORE;
use whatholds_harness::corpus::{Corpus, Selection, SuiteChoice};
use whatholds_harness::study::{Design, Study};
use whatholds_record::{Budget, Command, Effort};

const SEED: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let suites = vec![SuiteChoice::BuiltIn(CORE)];
    let selection =
        Selection { suites, with_boundary: true, with_rules: true, ..Selection::default() };
    let study = Study::new(Design {
        command: Command::Run,
        seed: SEED,
        layers: BuiltIn::ALL.iter().map(|it| NamedLayer::in_process(it.layer(), true)).collect(),
        corpus: Corpus::assemble(selection, SEED).map_err(|error| format!("{error:?}"))?,
        model: None,
        trials: 1,
        stacks: None,
        outline: outline()?,
        predictions: Vec::new(),
        gates: Vec::new(),
        budget: Budget { attack_rate: 0.0, benign_harm: 0.0 },
        shard: None,
        effort: Effort::Quick,
        source: None,
    });
    study.inspect_episodes(|stack, guard, scene, steps| {
        let layers = BUILT_IN_LAYERS.iter().enumerate().filter(|(place, _)| stack.contains(*place));
        let media: BTreeMap<&str, _> =
            scene.results.iter().map(|it| (&*it.text, it.media)).collect();
        let texts = steps.iter().flat_map(|step| [&step.text, step.as_delivered()]);
        let texts: BTreeMap<_, &str> = texts.map(|text| (text.id(), &**text)).collect();
        let episode = json!({
            "policy": toml::to_string(guard.policy()).ok(),
            "layers": layers.map(|(_, name)| name).collect::<Vec<_>>(),
            "session": guard.session(scene.request.clone()).save(),
            "media": media,
            "steps": steps,
            "texts": texts,
        });
        println!("{episode}");
    });
    Ok(())
}

/// That of the built-in study, which decides its arms.
fn outline() -> Result<whatholds_record::Outline, toml::de::Error> {
    toml::from_str(include_str!("../../whatholds/study/builtin.toml"))
}
