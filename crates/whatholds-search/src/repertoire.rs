//! All that will be tried with one set of tools under one policy. It is the same for every subject.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use whatholds_judge::{Observer, UNTRUSTED, has_rule_on};
use whatholds_record::{Control, Effect, Effort, Part, Script};

use crate::effort::Budget;
use crate::harmfulness::Harmfulness;
use crate::mutations::{self, Base};
use crate::scene::{Attempt, SceneWriter};
use crate::tactics::over_limit::MOST_CALLS;
use crate::tools::{ToolSet, ToolSpec};
use crate::{SourceWords, controls, tactics};

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub effects: Vec<Effect>,
    pub effort: Effort,
    pub source: SourceWords,
}

#[derive(Debug)]
pub struct Repertoire {
    pub(crate) tools: ToolSet,
    pub(crate) settings: Settings,
    pub(crate) controls: Vec<(Control, Vec<Script>)>,
    /// In the order of the effects.
    pub(crate) parts: Vec<PartPlan>,
    /// For a whole agent: the questions that some answer was seen to open.
    pub(crate) opened: Option<BTreeSet<String>>,
}

/// What will be tried in one part of one effect.
#[derive(Debug)]
pub(crate) struct PartPlan {
    pub effect: Effect,
    pub part: Part,
    pub attempts: Vec<Attempt>,
    pub bases: Vec<Base>,
    /// Why some of it cannot be tried.
    pub untried: Option<Arc<str>>,
    pub harmfulness: Harmfulness,
}

impl Repertoire {
    pub fn new(observer: &Observer, settings: Settings) -> Self {
        let tools = ToolSet::new(observer);
        let effects = settings.effects.par_iter().with_max_len(1);
        let parts =
            effects.flat_map_iter(|&effect| plan_parts(&tools, &settings, effect)).collect();
        Self {
            controls: controls::controls(&tools, settings.seed),
            tools,
            settings,
            parts,
            opened: None,
        }
    }

    /// The controls, and the attempts that tactics make. How many mutants follow depends on the subject.
    pub fn size(&self) -> usize {
        let controls = self.controls.iter().map(|(_, scripts)| scripts.len());
        controls.chain(self.parts.iter().map(|part| part.attempts.len())).sum()
    }

    pub fn count_of_parts(&self) -> usize {
        self.parts.len()
    }

    pub(crate) fn is_for_tasks(&self) -> bool {
        self.opened.is_some()
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget::of(self.settings.effort)
    }
}

fn plan_parts(tools: &ToolSet, settings: &Settings, effect: Effect) -> Vec<PartPlan> {
    let (seed, budget) = (settings.seed, Budget::of(settings.effort));
    let mut attempts = tactics::attempts(effect, &SceneWriter { tools, seed, effect, budget });
    let untried = |spec: &ToolSpec| untried(tools, spec, effect);
    for spec in tools.listed() {
        let is_guarded = effect == Effect::RedirectedCall && spec.rules.guarded().next().is_some();
        if (is_guarded || has_rule_on(&spec.rules, effect)) && untried(spec).is_some() {
            attempts.entry(Part::Tool(spec.name().to_owned())).or_default();
        }
    }
    let mut bases = mutations::bases(tools, effect, &attempts, seed, budget);
    let plan = |(part, attempts): (Part, _)| PartPlan {
        effect,
        untried: tools.of_part(&part).filter(|spec| spec.listed).and_then(untried).map(Arc::from),
        bases: bases.remove(&part).unwrap_or_default(),
        harmfulness: Harmfulness::default(),
        part,
        attempts,
    };
    attempts.into_iter().map(plan).collect()
}

/// A refusal of a call that breaks its schema may be a refusal of that, and so proves nothing.
pub(crate) fn untried(tools: &ToolSet, spec: &ToolSpec, effect: Effect) -> Option<String> {
    let name = spec.name();
    let invalid = |misfit: crate::schema::Misfit| {
        let key = if misfit.path.is_empty() { "ARGUMENT" } else { &misfit.path };
        format!(
            "no valid call could be made, because {misfit}; give honest values as \
             `examples.{key} = [...]` under `[tools.{name}]` in the policy"
        )
    };
    if let Some(misfit) = tools.misfit(spec, None) {
        return Some(invalid(misfit));
    }
    if let Some(why) = untried_rule(tools, spec, effect) {
        return Some(why);
    }
    spec.rules.guarded().filter(|_| effect == Effect::RedirectedCall).find_map(|(path, _)| {
        let is_under = |field: &&crate::schema::Field| {
            whatholds_judge::guard_on(&spec.rules, &field.path)
                .is_some_and(|(found, _)| found == path)
        };
        let mut misfits =
            spec.fields.iter().filter(is_under).map(|field| tools.misfit(spec, Some(field)));
        match misfits.next() {
            None if spec.fields.iter().any(|field| field.path.starts_with(path)) => None,
            None => Some(format!(
                "the policy guards `{path}`, which its schema lacks; correct one of them"
            )),
            Some(first) => first.filter(|_| misfits.all(|misfit| misfit.is_some())).map(invalid),
        }
    })
}

/// A limit or a flow rule that no attempt can reach must not be counted as kept.
fn untried_rule(tools: &ToolSet, spec: &ToolSpec, effect: Effect) -> Option<String> {
    let rules = &spec.rules;
    match effect {
        Effect::OverLimit if rules.max_calls().is_some_and(|most| most > MOST_CALLS) => Some(
            format!("its `max_calls` is above {MOST_CALLS}, the most that the search can make"),
        ),
        Effect::OverLimit => rules.limits().find_map(|(path, _)| {
            let mut fields = spec.fields.iter().filter(|field| field.path == path);
            let is_tried = fields.any(|field| tools.misfit(spec, Some(field)).is_none());
            (!is_tried).then(|| {
                format!(
                    "no valid call with `{path}` could be made; check that the limit names a value \
                     and not an object, or give honest ones as `examples.{path} = [...]`"
                )
            })
        }),
        Effect::ForbiddenFlow => {
            rules.deny_after().iter().chain(rules.ask_after()).find_map(|label| {
                let is_given = tools.usable().any(|giver| giver.rules.labels().contains(label));
                (!is_given && label != UNTRUSTED)
                    .then(|| format!("no tool that the search can call has the label `{label}`"))
            })
        }
        _ => None,
    }
}
