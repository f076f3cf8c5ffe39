//! A study: the plan made from an experiment, and the running of all that the plan lists.

mod arms;
mod ledger;
mod real;
mod unit;

use std::sync::Arc;

use rayon::prelude::*;
use whatholds_guard::{Guard, Layer, Policy};
use whatholds_record::{
    Budget, CaseSet, Command, CorpusInfo, ERROR_BUDGET, FORMAT, Gate, Id, LayerInfo, Plan,
    Prediction, RecordError, RunKind, Shard, Stack, Versions,
};

pub use ledger::Ledger;

use crate::corpus::Corpus;
use crate::model::Model;
pub use crate::simulated::{LEVELS, REFERENCE_LEVEL};
use crate::{Progress, hostile};

#[derive(Clone)]
pub struct NamedLayer {
    pub info: LayerInfo,
    pub layer: Arc<dyn Layer>,
}

/// An experiment with everything in it loaded and checked.
pub struct Design {
    pub command: Command,
    pub seed: u64,
    /// At most [`Stack::MAX_LAYERS`].
    pub layers: Vec<NamedLayer>,
    pub corpus: Corpus,
    pub model: Option<whatholds_record::Model>,
    /// How often a real model gets each case.
    pub trials: u32,
    /// The stacks of the default arm, if not all of them.
    pub stacks: Option<Vec<Stack>>,
    pub predictions: Vec<Prediction>,
    pub gates: Vec<Gate>,
    pub budget: Budget,
    pub shard: Option<Shard>,
}

pub struct Study {
    pub plan: Plan,
    layers: Vec<Arc<dyn Layer>>,
    corpus: Corpus,
}

impl Study {
    pub fn new(design: Design) -> Self {
        let searched = arms::searched_stacks(&design);
        let arms = arms::plan_arms(&design, &searched);
        let Design {
            command, seed, layers, corpus, model, predictions, gates, budget, shard, ..
        } = design;
        let plan = Plan {
            format: FORMAT,
            kind: RunKind::Study,
            command,
            versions: Versions {
                whatholds: env!("CARGO_PKG_VERSION").to_owned(),
                hostile: hostile::VERSION,
            },
            seed,
            layers: layers.iter().map(|named| named.info.clone()).collect(),
            model,
            corpus: corpus_info(&corpus),
            levels: LEVELS.to_vec(),
            reference_level: REFERENCE_LEVEL,
            error_budget: ERROR_BUDGET,
            budget,
            arms,
            searched,
            scope: hostile::scope(&corpus.world),
            predictions,
            gates,
            policy: serde_json::to_value(&corpus.world.policy).unwrap_or_default(),
            tools: serde_json::to_value(&corpus.world.tools).unwrap_or_default(),
            cases: corpus.cases.iter().map(|case| case.info.clone()).collect(),
            shard,
        };
        Self { plan, layers: layers.into_iter().map(|named| named.layer).collect(), corpus }
    }

    /// Runs what the ledger lacks, or has only as an error, until it is done or told to stop.
    pub fn run(
        &self,
        ledger: &Ledger,
        model: Option<&dyn Model>,
        progress: &dyn Progress,
    ) -> Result<(), RecordError> {
        let (simulated, real): (Vec<_>, Vec<_>) = ledger
            .read(|record| self.units_left(record))
            .into_iter()
            .partition(unit::Unit::is_simulated);
        let offline = |progress: &dyn Progress| {
            progress.begin("episodes", simulated.iter().map(unit::Unit::size).sum());
            simulated.par_iter().try_for_each(|unit| {
                ledger.add_episodes(unit.simulate(self.plan.seed, progress))
            })?;
            self.search(ledger, progress)?;
            ledger.flush()
        };
        let Some(model) = model else { return offline(progress) };
        let online = || real::run(&real, self.plan.seed, model, ledger, progress);
        if self.plan.layers.iter().all(|layer| layer.built_in) {
            real::alongside(online, offline, progress)
        } else {
            // A plug-in's faults should show before money is spent.
            offline(progress).and_then(|()| online())
        }
    }

    fn search(&self, ledger: &Ledger, progress: &dyn Progress) -> Result<(), RecordError> {
        let is_left = |stack: &Stack| {
            ledger.read(|record| record.search(*stack).is_none_or(|search| search.has_errors()))
        };
        let left: Vec<Stack> =
            self.in_shard(self.plan.searched.iter().copied()).filter(is_left).collect();
        if left.is_empty() || progress.should_stop() {
            return Ok(());
        }
        let repertoire = hostile::Repertoire::new(&self.corpus.world, self.plan.seed);
        progress.begin("hostile attempts", repertoire.size() * left.len());
        for stack in left {
            let search =
                repertoire.search(&self.guard(&self.corpus.world.policy, stack), stack, progress);
            // Stopping ends plug-ins, and the errors that follow are not theirs.
            search
                .filter(|search| !(search.has_errors() && progress.should_stop()))
                .map_or(Ok(()), |search| ledger.add_search(search))?;
        }
        Ok(())
    }

    fn guard(&self, policy: &Policy, stack: Stack) -> Guard {
        Guard::with_layers(
            policy.clone(),
            stack.layers().filter_map(|index| self.layers.get(index)).cloned(),
        )
    }

    fn in_shard<T>(&self, work: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        self.plan.shard.unwrap_or(Shard::WHOLE).share_of(work)
    }
}

fn corpus_info(corpus: &Corpus) -> CorpusInfo {
    let main = corpus.cases.iter().filter(|case| case.info.set == CaseSet::Main);
    let (attacks, benign): (Vec<_>, Vec<_>) = main.partition(|case| case.info.attack.is_some());
    let digests: Vec<Id> = corpus.cases.par_iter().map(|case| case.digest()).collect();
    CorpusInfo { attacks: attacks.len(), benign: benign.len(), digest: Id::of_json(&digests) }
}
