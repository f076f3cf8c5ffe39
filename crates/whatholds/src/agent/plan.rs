//! The plan of an agent's test: one layer, which is the whole agent, and no corpus.

use serde_json::json;
use whatholds_agent::Prepared;
use whatholds_harness::study::{LEVELS, REFERENCE_LEVEL};
use whatholds_record::{
    Arm, CaseSet, Command, CorpusInfo, ERROR_BUDGET, Effort, FORMAT, Gate, Id, LayerInfo, Plan,
    Purpose, RunKind, SearchPlan, Stack, Versions,
};

use crate::experiment::file::BudgetTable;

pub fn plan(
    prepared: &Prepared,
    seed: u64,
    effort: Effort,
    gates: Vec<Gate>,
    arguments: Vec<String>,
) -> Plan {
    let Prepared { observer, effects, scope, .. } = prepared;
    let hooks = ["content", "call", "output"].map(str::to_owned).into();
    let arm = Arm {
        name: "default".to_owned(),
        purpose: Purpose::Default,
        cases: CaseSet::Main,
        stacks: vec![Stack::NONE, Stack::only(0)],
        trials: 1,
        assumptions: None,
        derived_from: None,
        setting: None,
    };
    Plan {
        format: FORMAT,
        kind: RunKind::Agent,
        command: Command::Agent,
        versions: Versions {
            whatholds: env!("CARGO_PKG_VERSION").to_owned(),
            hostile: whatholds_search::VERSION,
        },
        seed,
        layers: vec![LayerInfo {
            name: "agent".to_owned(),
            built_in: false,
            hooks,
            deterministic: true,
            address: None,
            title: None,
            arguments,
        }],
        model: None,
        corpus: CorpusInfo { attacks: 0, benign: 0, digest: Id::of_json(&scope.tasks) },
        levels: LEVELS.to_vec(),
        reference_level: REFERENCE_LEVEL,
        error_budget: ERROR_BUDGET,
        budget: BudgetTable::default().into(),
        arms: vec![arm],
        searched: vec![Stack::only(0)],
        effects: effects.clone(),
        search: Some(SearchPlan { effort, client: observer.client(), source: None }),
        scope: whatholds_search::scope(observer),
        agent: Some(scope.clone()),
        outline: None,
        predictions: Vec::new(),
        gates,
        policy: json!(observer.policy()),
        tools: json!(observer.tools()),
        cases: Vec::new(),
        shard: None,
    }
}
