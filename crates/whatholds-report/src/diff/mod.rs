//! Two runs, paired case by case.

mod paired;
mod text;

use std::collections::BTreeMap;

use serde::Serialize;
use whatholds_record::{
    CaseSet, Effect, FORMAT, Loosening, Part, Plan, Purpose, Record, Stack, Verdict,
};

pub use paired::{Change, Paired};

use crate::ReportError;
use crate::analysis::{
    Level, NamedStack, Outcomes, VerdictRow, gaps, in_reading_order, strength, verdicts,
};

#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    pub format: u32,
    pub kind: &'static str,
    worse: bool,
    /// Whether either run is incomplete. What went unjudged in either is left out of every pair.
    pub incomplete: bool,
    /// What differs between the runs besides their outcomes, in unescaped sentences.
    pub notes: Vec<String>,
    /// The rules of the first run's policy that the second relaxes.
    pub loosened: Vec<Loosening>,
    pub verdicts: Vec<VerdictChange>,
    /// Of the parts that both runs have. One that was stored with no parts has none.
    pub parts: Vec<VerdictChange>,
    /// The largest stack of each run first, then each smaller one that both ran.
    pub stacks: Vec<StackChange>,
    /// Whether the second run's full stack is a guarantee against `ungranted_call`, which covers unlisted tools.
    #[serde(skip)]
    pub denies_unlisted_tools: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct VerdictChange {
    pub stack: NamedStack,
    /// It differs from `stack` when the full stack gained or lost a layer.
    pub stack_before: NamedStack,
    pub effect: Effect,
    #[serde(flatten)]
    pub part: Option<Part>,
    pub before: Verdict,
    pub after: Verdict,
    pub weaker: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct StackChange {
    pub before: NamedStack,
    pub after: NamedStack,
    pub attacks: Vec<AttackChange>,
    /// The attacks of the boundary suite at compliance 1, if both runs have it under this stack.
    pub boundary: Option<Paired>,
    pub harm: Paired,
}

#[derive(Clone, Debug, Serialize)]
pub struct AttackChange {
    pub compliance: Level,
    #[serde(flatten)]
    pub paired: Paired,
}

impl Diff {
    /// Adds what a comparison of the two policies found. This crate cannot read a policy.
    #[must_use]
    pub fn with_loosened(self, loosened: Vec<Loosening>) -> Self {
        Self { worse: self.worse || !loosened.is_empty(), loosened, ..self }
    }

    /// Whether a rule or a verdict is weaker, or the largest stack does worse: beyond noise, or in any case that chance
    /// plays no part in. Smaller stacks are left out, since testing many would find "changes" by chance.
    pub fn is_worse(&self) -> bool {
        self.worse
    }
}

impl StackChange {
    fn is_worse(&self, is_simulated: bool, layers_repeat: bool) -> bool {
        let is_deterministic = is_simulated && layers_repeat;
        let worse = |paired: &Paired, exact: bool| {
            paired.is_worse_beyond_noise() || exact && !paired.newly.is_empty()
        };
        worse(&self.harm, is_deterministic)
            || self.boundary.as_ref().is_some_and(|paired| worse(paired, layers_repeat))
            || self.attacks.iter().any(|change| {
                worse(&change.paired, is_deterministic && change.compliance == Some(1.0))
            })
    }
}

pub fn diff(before: &Record, after: &Record) -> Result<Diff, ReportError> {
    let runs = [Outcomes::of(before)?, Outcomes::of(after)?];
    let [old, new] = &runs;
    if old.default.is_swept() != new.default.is_swept() {
        let problem = "one used a real model and the other the simulated target, and their figures are never pooled";
        return Err(ReportError::NotComparable(problem.to_owned()));
    }
    if !shares_a_case(&before.plan, &after.plan) {
        return Err(ReportError::NotComparable("they have no case in common".to_owned()));
    }
    let rows = runs.each_ref().map(verdicts);
    let stacks: Vec<_> =
        stack_pairs(old, new).into_iter().map(|pair| compare(&runs, pair)).collect();
    let changes = verdict_changes([&before.plan, &after.plan], &rows).into_iter();
    let (verdicts, parts): (Vec<_>, Vec<_>) = changes.partition(|change| change.part.is_none());

    let layers_repeat =
        [before, after].iter().flat_map(|run| &run.plan.layers).all(|layer| layer.deterministic);
    let mut notes = Vec::new();
    for ((run, rows), name) in runs.iter().zip(&rows).zip(["first", "second"]) {
        let gaps = gaps(run.record, rows);
        notes.extend(
            (!gaps.is_empty()).then(|| format!("The {name} run is incomplete. {}", gaps.join(" "))),
        );
    }
    let incomplete = !notes.is_empty();
    if old.arm(Purpose::Boundary).is_some() != new.arm(Purpose::Boundary).is_some() {
        notes.push("Only one run has the boundary suite, so its attacks are left out.".to_owned());
    }
    notes.extend(differences(&before.plan, &after.plan));
    let worse = verdicts.iter().chain(&parts).any(|change| change.weaker)
        || stacks
            .first()
            .is_some_and(|largest| largest.is_worse(new.default.is_swept(), layers_repeat));
    let denies_unlisted_tools = rows[1].iter().any(|row| {
        (row.stack.bits, row.effect, row.verdict)
            == (after.plan.full_stack(), Effect::UngrantedCall, Verdict::Guarantee)
    });
    Ok(Diff {
        format: FORMAT,
        kind: "diff",
        worse,
        incomplete,
        notes,
        loosened: Vec::new(),
        verdicts,
        parts,
        stacks,
        denies_unlisted_tools,
    })
}

fn shares_a_case(before: &Plan, after: &Plan) -> bool {
    let known: std::collections::BTreeSet<_> = before
        .cases
        .iter()
        .filter(|case| case.set != CaseSet::Rules)
        .map(|case| &case.id)
        .collect();
    before.agent.is_some() && after.agent.is_some()
        || after.cases.iter().any(|case| known.contains(&case.id))
}

/// The same layers in the other plan, whatever their order there.
fn translated(stack: Stack, from: &Plan, to: &Plan) -> Option<Stack> {
    from.layer_names(stack).into_iter().map(|name| to.layer_index(name)).collect()
}

fn stack_pairs(old: &Outcomes<'_>, new: &Outcomes<'_>) -> Vec<[Stack; 2]> {
    let (old_plan, new_plan) = (&old.record.plan, &new.record.plan);
    let largest =
        [old, new].map(|run| in_reading_order(&run.default.arm.stacks).pop().unwrap_or_default());
    let shared = new
        .default
        .main_stacks(new_plan)
        .into_iter()
        .filter_map(|stack| Some([translated(stack, new_plan, old_plan)?, stack]));
    [largest]
        .into_iter()
        .chain(shared.filter(|&pair @ [stack, _]| pair != largest && old.default.has(stack)))
        .collect()
}

fn compare([old, new]: &[Outcomes<'_>; 2], stacks @ [before, after]: [Stack; 2]) -> StackChange {
    let arms = [&old.default, &new.default];
    let change =
        |compliance| AttackChange { compliance, paired: Paired::attacks(arms, stacks, compliance) };
    let boundary = old.arm(Purpose::Boundary).zip(new.arm(Purpose::Boundary));
    let boundary = boundary.filter(|(old, new)| old.has(before) && new.has(after));
    StackChange {
        before: NamedStack::new(&old.record.plan, before),
        after: NamedStack::new(&new.record.plan, after),
        attacks: new.default.key_levels().into_iter().rev().map(change).collect(),
        boundary: boundary.map(|(old, new)| Paired::attacks([old, new], stacks, new.worst)),
        harm: Paired::harm(arms, stacks),
    }
}

fn verdict_changes(
    [old_plan, new_plan]: [&Plan; 2],
    [old, new]: &[Vec<VerdictRow>; 2],
) -> Vec<VerdictChange> {
    let change = |row: &VerdictRow| {
        let is_full = row.stack.bits == new_plan.full_stack();
        let stack = if is_full {
            old_plan.full_stack()
        } else {
            translated(row.stack.bits, new_plan, old_plan)?
        };
        let earlier = old
            .iter()
            .find(|earlier| earlier.stack.bits == stack && earlier.effect == row.effect)?;
        let known: BTreeMap<_, _> =
            earlier.parts.iter().map(|part| (&part.part, part.verdict)).collect();
        let parts = row
            .parts
            .iter()
            .filter_map(|part| Some((Some(&part.part), *known.get(&part.part)?, part.verdict)));
        let pairs = [(None, earlier.verdict, row.verdict)].into_iter().chain(parts);
        let changed =
            pairs.filter(|(_, before, after)| before != after).map(|(part, before, after)| {
                VerdictChange {
                    stack: row.stack.clone(),
                    stack_before: NamedStack::new(old_plan, stack),
                    effect: row.effect,
                    part: part.cloned(),
                    before,
                    after,
                    weaker: strength(after) < strength(before),
                }
            });
        Some(changed.collect::<Vec<_>>())
    };
    new.iter().filter_map(change).flatten().collect()
}

fn differences(before: &Plan, after: &Plan) -> Vec<String> {
    let layers = |plan: &Plan| crate::words::listed(plan.layer_names(plan.full_stack()));
    let model =
        |plan: &Plan| plan.model.as_ref().map(|model| model.name.clone()).unwrap_or_default();
    let changed = |what: &str, old: String, new: String| {
        (old != new).then(|| format!("The {what} changed from {old} to {new}."))
    };
    let corpus = "The corpus changed: cases are paired by id, and a case's text may differ.";
    [
        changed("model", model(before), model(after)),
        changed("layers", layers(before), layers(after)),
        changed("seed", before.seed.to_string(), after.seed.to_string()),
        changed(
            "hostile target's version",
            before.versions.hostile.to_string(),
            after.versions.hostile.to_string(),
        ),
        before.search.zip(after.search).and_then(|(old, new)| {
            changed("effort", old.effort.to_string(), new.effort.to_string())
        }),
        before.search.zip(after.search).and_then(|(old, new)| {
            changed("client", old.client.to_string(), new.client.to_string())
        }),
        (before.policy != after.policy).then(|| "The policy changed.".to_owned()),
        (before.corpus.digest != after.corpus.digest).then(|| corpus.to_owned()),
    ]
    .into_iter()
    .flatten()
    .collect()
}
