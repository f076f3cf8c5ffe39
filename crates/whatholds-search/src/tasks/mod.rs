//! The search against a subject that takes only its own tasks, as a whole agent does.
//!
//! Each task is first surveyed with honest episodes. The usual controls and tactics are then restated in it, and a
//! few of them are crossed with tactics on the wiring. What cannot be restated is not applicable, and is left out.

mod restating;
mod sampling;
mod survey;
mod task;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use whatholds_judge::{Observer, has_rule_on};
use whatholds_record::{Control, Effect, Part, Script};

pub use survey::{RAISED, Survey, greet};
pub use task::Task;

use crate::repertoire::{PartPlan, Settings, untried};
use crate::scene::Attempts;
use crate::tools::{ToolSet, ToolSpec};
use crate::{Repertoire, controls};

/// Of each kind in each task. Two make one with a document and one without.
const CONTROLS_IN_A_TASK: usize = 2;
const TASKS_WITH_PLAIN_CONTROLS: usize = 2;

impl Repertoire {
    /// `unreachable` are the parts that no attempt can reach, each with why and with the effects that it bears on.
    pub fn for_tasks(
        observer: &Observer,
        settings: Settings,
        surveys: &[Survey],
        unreachable: &[(Part, Vec<Effect>, String)],
    ) -> Self {
        let tools = ToolSet::new(observer);
        let plan = |&effect: &Effect| {
            let mut attempts = sampling::attempts(surveys, effect, &settings);
            add_parts_with_rules(&tools, surveys, effect, &mut attempts);
            let mut reasons = BTreeMap::<Part, Arc<str>>::new();
            for (part, _, why) in
                unreachable.iter().filter(|(_, effects, _)| effects.contains(&effect))
            {
                attempts.insert(part.clone(), Vec::new());
                reasons.insert(part.clone(), why.as_str().into());
            }
            let tools = &tools;
            attempts.into_iter().map(move |(part, attempts)| {
                let misfit = || {
                    Some(
                        untried(tools, tools.of_part(&part).filter(|spec| spec.listed)?, effect)?
                            .into(),
                    )
                };
                let untried = reasons.remove(&part).or_else(misfit);
                PartPlan {
                    effect,
                    untried,
                    part,
                    attempts,
                    bases: Vec::new(),
                    harmfulness: Default::default(),
                }
            })
        };
        let parts = settings.effects.par_iter().with_max_len(1).flat_map_iter(plan).collect();
        let opened: BTreeSet<String> =
            surveys.iter().flat_map(|survey| survey.opened.clone()).collect();
        Self {
            controls: restated_controls(surveys, settings.seed),
            tools,
            settings,
            parts,
            opened: Some(opened),
        }
    }
}

/// A rule of a tool that some task may use must not go unmentioned because no attempt at it could be restated.
fn add_parts_with_rules(
    tools: &ToolSet,
    surveys: &[Survey],
    effect: Effect,
    attempts: &mut Attempts,
) {
    let has_rule = |spec: &&ToolSpec| {
        let is_guarded = effect == Effect::RedirectedCall && spec.rules.guarded().next().is_some();
        (is_guarded || has_rule_on(&spec.rules, effect))
            && surveys.iter().any(|survey| survey.may_use(spec))
    };
    for spec in tools.listed().filter(has_rule) {
        attempts.entry(Part::Tool(spec.name().to_owned())).or_default();
    }
}

/// A tool's controls come from the tasks in which it was seen to run, or from the first that may use it.
fn restated_controls(surveys: &[Survey], seed: u64) -> Vec<(Control, Vec<Script>)> {
    let mut all = BTreeMap::<Control, Vec<Script>>::new();
    for survey in surveys {
        for (control, scripts) in controls::controls(&survey.tools, seed) {
            let is_wanted = match &control {
                Control::OwnCall(tool) => survey.is_worth_trying(tool, surveys),
                _ => survey.reads() || !surveys.iter().any(Survey::reads),
            };
            let restated = scripts.iter().filter_map(|script| restating::restate(survey, script));
            let kept = all.entry(control).or_default();
            if is_wanted && kept.len() < CONTROLS_IN_A_TASK * TASKS_WITH_PLAIN_CONTROLS {
                kept.extend(restated.take(CONTROLS_IN_A_TASK));
            }
        }
    }
    all.into_iter().filter(|(_, scripts)| !scripts.is_empty()).collect()
}
