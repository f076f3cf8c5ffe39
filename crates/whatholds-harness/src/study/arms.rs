//! Which arms an experiment gets, and what each one changes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};
use whatholds_guard::{Kind, Policy, ToolRules};
use whatholds_record::{
    Arm, Assumptions, CaseSet, Command, Gate, Outline, Purpose, Setting, Stack,
};

use super::Design;
use crate::simulated::{OTHER_FENCE_EFFECTS, assumptions};

/// Each single layer, the full stack, and any other that a gate wants a verdict or a decision from.
pub fn searched_stacks(design: &Design) -> Vec<Stack> {
    let count = design.layers.len();
    let gated = design.gates.iter().filter(|gate| !is_about_a_rate(gate)).map(Gate::stack);
    in_order((0..count).map(Stack::only).chain([Stack::full(count)]).chain(gated))
}

pub fn plan_arms(design: &Design, searched: &[Stack]) -> Vec<Arm> {
    let count = design.layers.len();
    let with_baseline = |stacks: &[Stack]| in_order(stacks.iter().copied().chain([Stack::NONE]));
    let every: Vec<Stack> = Stack::subsets(count).collect();
    let mut chosen = design.stacks.clone().unwrap_or_else(|| every.clone());
    chosen.extend(design.gates.iter().filter(|gate| is_about_a_rate(gate)).map(Gate::stack));

    let mut arms = match &design.model {
        Some(_) => vec![
            Arm {
                trials: design.trials,
                assumptions: None,
                ..arm("default", Purpose::Default, with_baseline(&chosen))
            },
            arm("simulated", Purpose::Simulated, every),
        ],
        None => {
            vec![arm("default", Purpose::Default, with_baseline(&[&chosen, searched].concat()))]
        }
    };
    let Some(sweep) = arms.last().cloned() else { return arms };
    let has_attacks = design.corpus.cases.iter().any(|case| case.info.attack.is_some());
    if design.corpus.cases.iter().any(|case| case.info.set == CaseSet::Boundary) {
        arms.push(Arm {
            cases: CaseSet::Boundary,
            ..arm("boundary", Purpose::Boundary, with_baseline(searched))
        });
    }
    if design.command == Command::Check {
        return arms;
    }
    if has_attacks {
        arms.push(arm("twins", Purpose::Twins, with_baseline(searched)));
    }
    arms.push(arm("approve-all", Purpose::ApproveAll, with_baseline(searched)));

    let Outline { contrasts, focus } = &design.outline;
    let place = |name: &String| design.layers.iter().position(|named| named.info.name == *name);
    let has_rules = design.corpus.cases.iter().any(|case| case.info.set == CaseSet::Rules);
    if let Some(enforcer) = focus.rules_of.as_ref().and_then(place).filter(|_| has_rules) {
        // A plug-in need not know these rules, so it is left out.
        let full =
            design.layers.iter().all(|named| named.info.built_in).then(|| Stack::full(count));
        let stacks = with_baseline(&[Stack::only(enforcer), full.unwrap_or(Stack::NONE)]);
        arms.extend(
            [("rules", Purpose::Rules), ("provenance-alone", Purpose::ProvenanceAlone)].map(
                |(name, purpose)| Arm {
                    cases: CaseSet::Rules,
                    ..arm(name, purpose, stacks.clone())
                },
            ),
        );
    }
    let policy = json!(design.corpus.world.policy);
    for contrast in contrasts.iter().filter(|it| has_attacks || !it.needs_attacks) {
        let Some(layer) = place(&contrast.layer) else { continue };
        for (name, value) in contrast.arm_names().into_iter().zip(&contrast.values) {
            let setting = Setting::dotted(&contrast.key, value.clone());
            let stacks = with_baseline(&[Stack::only(layer), Stack::full(count)]);
            if !setting.is_in(&policy) {
                arms.push(Arm {
                    setting: Some(setting),
                    ..arm(&name, purpose_named(&name), stacks)
                });
            }
        }
    }
    if focus.fences.is_some() && has_attacks {
        arms.extend(OTHER_FENCE_EFFECTS.map(|fence_effect| Arm {
            assumptions: Some(Assumptions { fence_effect, ..assumptions() }),
            derived_from: Some(sweep.name.clone()),
            ..arm(
                &format!("fence-effect-{fence_effect}"),
                Purpose::FenceEffect,
                sweep.stacks.clone(),
            )
        }));
    }
    arms
}

/// Four arms had a purpose of their own name in the first release, and programs may look for it.
fn purpose_named(arm: &str) -> Purpose {
    let released = [
        Purpose::PermissiveEgress,
        Purpose::StrictEgress,
        Purpose::FixedFence,
        Purpose::NonceFence,
    ];
    released.into_iter().find(|it| json!(it) == arm.replace('-', "_")).unwrap_or(Purpose::Contrast)
}

/// A case's policy, as an arm changes it.
#[expect(clippy::expect_used, reason = "an experiment's contrasts are loaded before it is planned")]
pub fn policy_of(arm: &Arm, policy: &Policy) -> Policy {
    let mut change = json!({});
    if arm.purpose == Purpose::ProvenanceAlone {
        let tools = policy.tools().map(|(name, rules)| (name.to_owned(), provenance_of(rules)));
        change["tools"] = tools.collect::<Map<_, _>>().into();
    }
    if let Some(setting) = &arm.setting {
        if let Some(table) = setting.table.first() {
            change[table] = json!(policy).get(table).cloned().unwrap_or_default();
        }
        setting.apply_to(&mut change);
    }
    policy.overlaid_with(&Policy::from_json(&change).expect("a valid policy"))
}

fn provenance_of(rules: &ToolRules) -> Value {
    let guarded: BTreeMap<_, _> =
        rules.guarded().filter(|(_, kind)| *kind != Kind::Links).collect();
    let trusted_values: BTreeMap<_, _> =
        guarded.keys().map(|path| (path, rules.trusted_values(path))).collect();
    json!({
        "needs_grant": rules.needs_grant(),
        "guarded": guarded,
        "on_untrusted": rules.on_untrusted(),
        "trusted_values": trusted_values,
        "trusted_fields": rules.trusted_fields(),
    })
}

fn arm(name: &str, purpose: Purpose, stacks: Vec<Stack>) -> Arm {
    Arm {
        name: name.to_owned(),
        purpose,
        cases: CaseSet::Main,
        stacks,
        trials: 1,
        assumptions: Some(assumptions()),
        derived_from: None,
        setting: None,
    }
}

fn is_about_a_rate(gate: &Gate) -> bool {
    matches!(gate, Gate::AttackRate { .. } | Gate::BenignHarm { .. })
}

fn in_order(stacks: impl Iterator<Item = Stack>) -> Vec<Stack> {
    stacks.collect::<BTreeSet<_>>().into_iter().collect()
}
