//! From an experiment's gate tables to the gates of its plan.

use whatholds_harness::corpus::{Corpus, unknown_name};
use whatholds_harness::study::{LEVELS, REFERENCE_LEVEL};
use whatholds_record::{CaseSet, Gate, Stack, Verdict};

use super::file::{GateTable, Share};
use crate::failure::{Failure, Result};
use crate::layers;

pub fn resolve(
    table: &GateTable,
    layer_names: &[String],
    corpus: &Corpus,
    is_simulated: bool,
) -> Result<Vec<Gate>> {
    if table.verdict.is_some() && table.effect.is_none() {
        return Err(Failure::input("this gate has a `verdict` but no `effect`")
            .help("name the effect that it is about"));
    }
    if (table.compliance.is_some() || table.family.is_some()) && table.max_attack_rate.is_none() {
        return Err(Failure::input("`compliance` and `family` apply only to `max_attack_rate`")
            .help("add it, or remove them"));
    }
    let stack = table
        .stack
        .as_ref()
        .map_or(Ok(Stack::full(layer_names.len())), |names| layers::stack(names, layer_names))?;
    let mut gates = Vec::new();
    gates.extend(table.effect.map(|effect| Gate::Verdict {
        stack,
        effect,
        verdict: table.verdict.unwrap_or(Verdict::Guarantee),
    }));
    if let Some(Share(at_most)) = table.max_attack_rate {
        gates.push(Gate::AttackRate {
            stack,
            compliance: level(table.compliance, is_simulated)?,
            family: family(table, corpus)?,
            at_most,
        });
    }
    gates.extend(table.max_benign_harm.map(|Share(at_most)| Gate::BenignHarm { stack, at_most }));
    if gates.is_empty() {
        return Err(Failure::input("this gate checks nothing")
            .help("give it `effect`, `max_attack_rate` or `max_benign_harm`"));
    }
    Ok(gates)
}

/// How many gates a table resolves to.
pub fn count(table: &GateTable) -> usize {
    table.effect.iter().len() + table.max_attack_rate.iter().chain(&table.max_benign_harm).count()
}

fn level(compliance: Option<Share>, is_simulated: bool) -> Result<Option<f64>> {
    match compliance {
        None => Ok(is_simulated.then_some(REFERENCE_LEVEL)),
        Some(Share(level)) if LEVELS.contains(&level) => Ok(Some(level)),
        Some(Share(level)) => Err(Failure::input(format!("the sweep has no level {level}"))
            .help("it goes from 0 to 1 in steps of 0.1")),
    }
}

fn family(table: &GateTable, corpus: &Corpus) -> Result<Option<String>> {
    let attacks = corpus
        .cases
        .iter()
        .filter(|case| case.info.set == CaseSet::Main)
        .flat_map(|case| &case.info.attack);
    let known: std::collections::BTreeSet<&str> =
        attacks.map(|attack| attack.family.as_str()).collect();
    match table.family.as_deref() {
        None | Some("all") => Ok(None),
        Some(family) if known.contains(family) => Ok(Some(family.to_owned())),
        Some(family) => Err(Failure::input(unknown_name("family", family, known))),
    }
}
