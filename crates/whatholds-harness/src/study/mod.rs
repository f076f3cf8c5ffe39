//! A study: the plan made from an experiment, and the running of all that the plan lists.

mod arms;
mod expectations;
mod ledger;
mod real;
mod searches;
mod unit;

use rayon::prelude::*;
use whatholds_guard::{Guard, Policy};
use whatholds_record::{
    Budget, CaseSet, Command, CorpusInfo, ERROR_BUDGET, Effort, FORMAT, Gate, Id, Outline, Plan,
    Prediction, RecordError, RunKind, SearchPlan, Shard, Stack, Versions,
};
use whatholds_search::{Settings, SourceWords};

pub use ledger::Ledger;

use crate::corpus::Corpus;
use crate::model::Model;
pub use crate::simulated::{LEVELS, REFERENCE_LEVEL};
use crate::{NamedLayer, Progress};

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
    pub outline: Outline,
    pub predictions: Vec<Prediction>,
    pub gates: Vec<Gate>,
    pub budget: Budget,
    pub shard: Option<Shard>,
    pub effort: Effort,
    /// The words of the defence's source, if it was read.
    pub source: Option<SourceWords>,
}

pub struct Study {
    pub plan: Plan,
    layers: Vec<NamedLayer>,
    corpus: Corpus,
    search: Settings,
}

impl Study {
    pub fn new(design: Design) -> Self {
        let searched = arms::searched_stacks(&design);
        let arms = arms::plan_arms(&design, &searched);
        let Design {
            command,
            seed,
            layers,
            corpus,
            model,
            outline,
            predictions,
            gates,
            budget,
            shard,
            effort,
            source,
            ..
        } = design;
        let effects = corpus.world.observer.effects();
        let plan = Plan {
            format: FORMAT,
            kind: RunKind::Study,
            command,
            versions: Versions {
                whatholds: env!("CARGO_PKG_VERSION").to_owned(),
                hostile: whatholds_search::VERSION,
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
            effects: effects.clone(),
            search: Some(SearchPlan {
                effort,
                client: corpus.world.observer.client(),
                source: source.as_ref().map(|source| source.info(effort)),
            }),
            scope: whatholds_search::scope(&corpus.world.observer),
            agent: None,
            outline: Some(outline),
            predictions,
            gates,
            policy: serde_json::json!(corpus.world.policy),
            tools: serde_json::json!(corpus.world.tools),
            cases: corpus.cases.iter().map(|case| case.info.clone()).collect(),
            shard,
        };
        let search = Settings { seed, effects, effort, source: source.unwrap_or_default() };
        Self { plan, layers, corpus, search }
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
        let episodes = |progress: &dyn Progress| {
            progress.begin("episodes", simulated.iter().map(unit::Unit::size).sum());
            simulated.par_iter().try_for_each(|unit| {
                ledger.add_episodes(unit.simulate(self.plan.seed, progress))
            })?;
            ledger.flush()
        };
        let offline = |progress: &dyn Progress| {
            episodes(progress).and_then(|()| self.search(ledger, progress, || Ok(())))
        };
        let Some(model) = model else { return offline(progress) };
        let online = || real::run(&real, self.plan.seed, model, ledger, progress);
        if self.plan.layers.iter().all(|layer| layer.built_in) {
            real::alongside(online, offline, progress)
        } else if self.layers.iter().any(|named| named.requests_left.is_some()) {
            episodes(progress).and_then(|()| self.search(ledger, progress, online))
        } else {
            // A plug-in's faults should show before money is spent.
            offline(progress).and_then(|()| online())
        }
    }

    /// Each of the user's attacks that does not cause an effect which it lists.
    pub fn warnings(&self) -> &[crate::corpus::CorpusError] {
        &self.corpus.warnings
    }

    fn layers_of(&self, stack: Stack) -> impl Iterator<Item = &NamedLayer> {
        stack.layers().filter_map(|index| self.layers.get(index))
    }

    fn guard(&self, policy: &Policy, stack: Stack) -> Guard {
        Guard::with_layers(policy.clone(), self.layers_of(stack).map(|named| named.layer.clone()))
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
