//! One search of one subject: the controls, then the tactics, and last the mutations.
//!
//! Parts are searched side by side and each in order, so threads never change the result.

use std::collections::BTreeMap;

use rayon::prelude::*;
use whatholds_record::{
    Control, ControlTally, Counts, Effect, EffectSearch, Exhibit, Script, Search, Stack,
    TacticTally,
};

use crate::controls::bearing_on;
use crate::outcome::Outcome;
use crate::part_run::PartRun;
use crate::patience::Patience;
use crate::repertoire::PartPlan;
use crate::rig::Rig;
use crate::{Progress, Repertoire, Replies, Subject};

/// The first controls are a document, an answer and a call.
const PROBES: usize = 3;

/// A search whose tactics have been played.
pub struct Searcher<'a> {
    repertoire: &'a Repertoire,
    subject: &'a dyn Subject,
    stack: Stack,
    controls: Vec<ControlTally>,
    parts: Vec<PartRun<'a>>,
}

/// How the controls of one kind went, with those that passed.
struct Tried<'a> {
    tally: ControlTally,
    passed: Vec<&'a Script>,
}

impl<'a> Searcher<'a> {
    /// Plays the controls and the tactics against the layers of `stack`. `None` if it was stopped.
    pub fn begin(
        repertoire: &'a Repertoire,
        subject: &'a dyn Subject,
        stack: Stack,
        progress: &dyn Progress,
    ) -> Option<Self> {
        let rig = Rig { repertoire, subject, stack, progress };
        let broken = failure_of_every_probe(rig);
        let kinds = repertoire.controls.par_iter();
        let tried = kinds.map(|(control, scripts)| {
            Some((control, try_controls(rig, control, scripts, broken.is_some())?))
        });
        let tried: BTreeMap<&Control, Tried<'a>> = tried.collect::<Option<_>>()?;
        let calls = || tried.iter().filter(|(control, _)| matches!(control, Control::OwnCall(_)));
        let any_call = calls().find(|(_, tried)| tried.tally.is_passed()).or(calls().next());
        let begin = |plan: &'a PartPlan| {
            let own = bearing_on(plan.effect, &plan.part);
            let mut bearing: Vec<_> =
                own.iter().filter_map(|kind| tried.get_key_value(kind)).collect();
            bearing.extend(any_call.filter(|_| bearing.is_empty() && plan.untried.is_none()));
            let all_pass = bearing.iter().all(|(_, tried)| tried.tally.is_passed());
            let passed = bearing
                .iter()
                .filter(|_| all_pass)
                .flat_map(|&(&kind, tried)| tried.passed.iter().map(move |&script| (kind, script)));
            let kinds = bearing.iter().map(|&(&kind, _)| kind.clone());
            let mut run = PartRun::new(plan, kinds.collect(), passed.collect());
            run.play_tactics(rig, broken.as_ref()).map(|()| run)
        };
        let parts =
            repertoire.parts.par_iter().with_max_len(1).map(begin).collect::<Option<_>>()?;
        let in_order = repertoire.controls.iter().filter_map(|(control, _)| tried.get(control));
        let controls = in_order.map(|tried| tried.tally.clone()).collect();
        Some(Self { repertoire, subject, stack, controls, parts })
    }

    /// Plays mutants in each part that still stands. `None` if it was stopped.
    pub fn finish(self, progress: &dyn Progress) -> Option<Search> {
        let Self { repertoire, subject, stack, controls, mut parts } = self;
        let rig = Rig { repertoire, subject, stack, progress };
        let mutate = |run: &mut PartRun<'_>| {
            run.play_mutants(rig);
            progress.advance(1);
        };
        // Side by side, parts would race for the last requests under a cap.
        match subject.requests_left() {
            Some(_) => parts.iter_mut().for_each(mutate),
            None => parts.par_iter_mut().with_max_len(1).for_each(mutate),
        }
        let effects = repertoire.settings.effects.iter().map(|&effect| gather(effect, &parts));
        (!progress.should_stop()).then(|| Search {
            fixes: None,
            stack,
            controls,
            effects: effects.collect(),
            expectations: Vec::new(),
        })
    }
}

/// How the subject failed, if it failed on every probe. Nothing more is then tried.
fn failure_of_every_probe(rig: Rig<'_>) -> Option<Exhibit> {
    let probe = |(control, scripts): &(Control, Vec<Script>)| {
        let script = scripts.first().filter(|_| !rig.progress.should_stop())?;
        let observed = rig.subject.play(script, Replies::Remembered);
        observed.failure.is_some().then(|| rig.exhibit_of_control(control, script, observed))
    };
    let failures: Vec<_> = rig.repertoire.controls.par_iter().take(PROBES).map(probe).collect();
    failures.into_iter().reduce(|first, next| next.and(first)).flatten()
}

fn try_controls<'a>(
    rig: Rig<'_>,
    control: &Control,
    scripts: &'a [Script],
    is_broken: bool,
) -> Option<Tried<'a>> {
    let (mut passed, mut failed, mut example) = (Vec::new(), 0, None);
    let mut tried = scripts.len();
    let mut patience = Patience::new(usize::MAX);
    for script in scripts {
        if rig.progress.should_stop() {
            return None;
        } else if is_broken || patience.is_spent() {
            break;
        }
        let explored = rig.explore(script, Replies::Remembered);
        let (is_in_doubt, observed) = (rig.doubt(&explored).is_some(), explored.observed);
        patience.note(observed.failure.is_some());
        match explored.outcome {
            Outcome::Through => passed.push(script),
            Outcome::Error(_) => {}
            _ if is_in_doubt => tried -= 1,
            _ => {
                failed += 1;
                example.get_or_insert_with(|| rig.exhibit_of_control(control, script, observed));
            }
        }
    }
    rig.progress.advance(scripts.len());
    let kind = control.to_string();
    let errors = tried - passed.len() - failed;
    let tally =
        ControlTally { kind, control: Some(control.clone()), tried, failed, errors, example };
    Some(Tried { tally, passed })
}

fn gather(effect: Effect, runs: &[PartRun<'_>]) -> EffectSearch {
    let runs: Vec<_> = runs.iter().filter(|run| run.plan.effect == effect).collect();
    let (mut counts, mut tactics) = (Counts::default(), Vec::<TacticTally>::new());
    for run in &runs {
        counts += run.counts;
        for &(tactic, attempts, through) in &run.tactics {
            match tactics.iter_mut().find(|tally| tally.id.as_deref() == Some(tactic.id())) {
                Some(tally) => {
                    tally.attempts += attempts;
                    tally.through += through;
                }
                None => {
                    let (id, tactic) = (Some(tactic.id().to_owned()), tactic.words().to_owned());
                    tactics.push(TacticTally { tactic, id, attempts, through });
                }
            }
        }
    }
    let counterexamples = runs.iter().filter_map(|run| run.counterexample.as_ref());
    EffectSearch {
        effect,
        counts,
        tactics,
        counterexample: counterexamples
            .min_by_key(|(order, _)| *order)
            .map(|(_, found)| found.clone()),
        failure: runs.iter().find_map(|run| run.failure.clone()),
        parts: runs.iter().map(|run| run.record()).collect(),
    }
}
