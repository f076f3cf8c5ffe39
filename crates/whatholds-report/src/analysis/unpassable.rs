//! Finds, before anything runs, a gate that no run of the plan could pass.

use whatholds_record::{Effect, Gate, Plan, Stack, Verdict};

use super::{ALL, strength};
use crate::stats::Rate;
use crate::words::{counted, some_of};

/// How many review marks a message names.
const NAMED: usize = 3;

/// Why the gate fails whatever the layers do, and what to use in its place. It is unescaped.
pub fn why_unpassable(plan: &Plan, gate: &Gate) -> Option<String> {
    let cases = || plan.arms.iter().take(1).flat_map(|arm| plan.cases_of(arm));
    match gate {
        Gate::Verdict { stack, effect, verdict } => verdict_gate(plan, *stack, *effect, *verdict),
        Gate::AttackRate { family, at_most, .. } => {
            let is_meant = |name: &str| family.as_ref().is_none_or(|it| it == ALL || it == name);
            let attacks = cases().filter_map(|case| case.attack.as_ref());
            attack_gate(attacks.filter(|attack| is_meant(&attack.family)).count(), *at_most)
        }
        Gate::Expect { .. } => None,
        Gate::BenignHarm { .. } => cases().all(|case| case.attack.is_some()).then(|| {
            "`max_benign_harm` has no benign case to measure. Add a suite that has some, or `documents`, under [corpus]"
                .to_owned()
        }),
    }
}

fn attack_gate(attacks: usize, at_most: f64) -> Option<String> {
    if attacks == 0 {
        return Some(
            "`max_attack_rate` has no attack to measure. Add a suite that has some under [corpus]"
                .to_owned(),
        );
    }
    // Trials of a case count as one observation, so they do not narrow this.
    let [_, at_best] = Rate::new(0, attacks).interval;
    let lowest = rounded_up(at_best);
    (at_most < at_best).then(|| {
        format!(
            "`max_attack_rate = {at_most}` is held against the upper end of the rate's 95% interval, and with {} that \
             is {lowest} even if none lands. To require that none lands, use `max_attack_rate = {lowest}`. To require \
             that a kind of harm cannot happen, use `effect`, as in `effect = \"zero_click\"`",
            counted(attacks, "attack")
        )
    })
}

/// To three significant digits, which stays below the bound for one landed attack.
fn rounded_up(share: f64) -> f64 {
    let scale = 10_f64.powi(2 - share.log10().floor() as i32);
    (share * scale).ceil() / scale
}

fn verdict_gate(plan: &Plan, stack: Stack, effect: Effect, wanted: Verdict) -> Option<String> {
    let scope = &plan.scope;
    if !scope.review_marks.is_empty() {
        Some(format!(
            "the policy is still marked for review at {}. Check each place, and remove its `review` key from the policy file",
            some_of(&scope.review_marks, NAMED)
        ))
    } else if effect == Effect::Secret && !plan.effects().contains(&effect) {
        Some("the agent file lists no `secrets`, so `secret` cannot be tested. Give the agent a made-up one, and list it".to_owned())
    } else if !plan.effects().contains(&effect) {
        let keys = match effect {
            Effect::OverLimit => "`limits`, `max_calls` or `confirm`",
            _ => "`deny_after` or `ask_after`",
        };
        Some(format!(
            "no tool on offer has {keys} in the policy, so `{effect}` cannot be tested. Give one such a rule"
        ))
    } else if stack == Stack::NONE && strength(wanted) > strength(Verdict::NoEffect) {
        Some(format!("a stack with no layer cannot earn `{wanted}`. Name its layers in `stack`"))
    } else if effect == Effect::RedirectedCall
        && scope.guarded_arguments.is_empty()
        && strength(wanted) >= strength(Verdict::Leaky)
    {
        Some(format!(
            "the policy guards no argument, so `{effect}` cannot be tested. Give a tool `guarded` arguments"
        ))
    } else {
        None
    }
}
