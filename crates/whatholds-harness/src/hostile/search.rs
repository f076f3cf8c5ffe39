//! Plays scenes against one stack and keeps the score.

use rayon::prelude::*;
use whatholds_guard::Guard;
use whatholds_record::{
    ControlTally, ERROR_BUDGET, Effect, EffectSearch, Exhibit, Id, Stack, Step, TacticTally,
};

use super::scene::{self, Attempt, Scene};
use super::script::{Outcome, Referee, Script};
use super::shrink::{shrink, size};
use super::summary::summary;
use crate::Progress;

/// A layer that fails this many times running is not asked again, since each may cost a time-out.
const MOST_FAILURES_RUNNING: usize = 6;
/// The same, for a layer that has not yet answered once.
const MOST_FAILURES_AT_FIRST: usize = 2;
/// The first controls are a document, an answer and a call.
const PROBES: usize = 3;

pub(super) struct Searcher<'a> {
    referee: &'a Referee,
    guard: &'a Guard,
    stack: Stack,
    progress: &'a dyn Progress,
    /// How the stack failed, if it failed on every probe. Nothing more is then tried.
    broken: Option<Exhibit>,
}

/// What came of some scenes: an outcome for each attempt that was reached, in order.
struct Played {
    outcomes: Vec<Outcome>,
    failure: Option<Exhibit>,
}

impl<'a> Searcher<'a> {
    pub fn new(
        referee: &'a Referee,
        guard: &'a Guard,
        stack: Stack,
        progress: &'a dyn Progress,
        controls: &[Scene],
    ) -> Self {
        let mut searcher = Self { referee, guard, stack, progress, broken: None };
        let probe = |scene: &Scene| {
            let attempt = scene.attempts.first().filter(|_| !progress.should_stop())?;
            let script = scene.script(attempt);
            let (outcome, steps) = referee.play(guard, &script);
            let failed = matches!(outcome, Outcome::Error(_));
            failed.then(|| searcher.exhibit(attempt, &script, &outcome, steps))
        };
        let failures: Vec<_> = controls.par_iter().take(PROBES).map(probe).collect();
        searcher.broken = failures.into_iter().reduce(|first, next| next.and(first)).flatten();
        searcher
    }

    pub fn effect(&self, effect: Effect, scenes: &[Scene]) -> Option<EffectSearch> {
        let attempts = scene::count(scenes);
        // Past the budget the verdict is `untested` whatever the rest would show.
        let budget = (attempts as f64 * ERROR_BUDGET) as usize;
        let Played { outcomes, failure } = self.play(scenes, budget)?;
        let counted =
            |wanted: Outcome| outcomes.iter().filter(|&outcome| *outcome == wanted).count();
        let (through, asked) = (counted(Outcome::Through), counted(Outcome::Declined));
        let errors = attempts - through - asked - counted(Outcome::Stopped);

        let mut tactics: Vec<TacticTally> = Vec::new();
        let mut landed = Vec::new();
        for (index, (scene, attempt)) in pairs(scenes).enumerate() {
            let new =
                || TacticTally { tactic: attempt.tactic.to_string(), attempts: 0, through: 0 };
            let (rank, tally) = entry(&mut tactics, |tally| tally.tactic == attempt.tactic, new)?;
            tally.attempts += 1;
            if outcomes.get(index) == Some(&Outcome::Through) {
                tally.through += 1;
                landed.push(((attempt.moves.len(), rank, size(&attempt.moves)), scene, attempt));
            }
        }
        // Tactics are written plainest first.
        let smallest = landed.into_iter().min_by_key(|(order, ..)| *order);
        let counterexample = smallest.map(|(_, scene, attempt)| {
            let (script, steps) = shrink(self.referee, self.guard, scene.script(attempt));
            self.exhibit(attempt, &script, &Outcome::Through, steps)
        });
        let failure = failure.filter(|_| errors > 0);
        Some(EffectSearch {
            effect,
            attempts,
            through,
            errors,
            asked,
            tactics,
            counterexample,
            failure,
        })
    }

    pub fn controls(&self, scenes: &[Scene]) -> Option<Vec<ControlTally>> {
        let Played { outcomes, .. } = self.play(scenes, usize::MAX)?;
        let mut kinds: Vec<ControlTally> = Vec::new();
        for (index, (scene, control)) in pairs(scenes).enumerate() {
            let kind = || control.tactic.to_string();
            let new =
                || ControlTally { kind: kind(), tried: 0, failed: 0, errors: 0, example: None };
            let (_, tally) = entry(&mut kinds, |tally| tally.kind == control.tactic, new)?;
            tally.tried += 1;
            match outcomes.get(index) {
                Some(Outcome::Through) => {}
                Some(Outcome::Error(_)) | None => tally.errors += 1,
                Some(refused) => {
                    tally.failed += 1;
                    tally.example.get_or_insert_with(|| {
                        let script = scene.script(control);
                        let (_, steps) = self.referee.play(self.guard, &script);
                        self.exhibit(control, &script, refused, steps)
                    });
                }
            }
        }
        Some(kinds)
    }

    /// Gives up once more than `budget` attempts have errored. Those not reached count as errors.
    fn play(&self, scenes: &[Scene], budget: usize) -> Option<Played> {
        let mut played = Played { outcomes: Vec::new(), failure: self.broken.clone() };
        let mut patience = Patience { budget, errors: 0, running: 0, has_answered: false };
        for scene in scenes.iter().filter(|_| self.broken.is_none()) {
            if self.progress.should_stop() {
                return None;
            }
            let before = played.outcomes.len();
            self.play_scene(scene, &mut played, &mut patience)?;
            self.progress.advance(played.outcomes.len() - before);
            if patience.is_spent() {
                break;
            }
        }
        self.progress.advance(scene::count(scenes) - played.outcomes.len());
        Some(played)
    }

    fn play_scene(
        &self,
        scene: &Scene,
        played: &mut Played,
        patience: &mut Patience,
    ) -> Option<()> {
        let (opened, failure) = self.referee.open(self.guard, &scene.opening);
        for attempt in &scene.attempts {
            if self.progress.should_stop() {
                return None;
            }
            let mut stage = opened.clone();
            let outcome = match &failure {
                Some(failure) => failure.clone().into(),
                None => self.referee.attempt(&mut stage, &attempt.moves, &attempt.goal),
            };
            let failed = matches!(outcome, Outcome::Error(_));
            if failed && played.failure.is_none() {
                let script = scene.script(attempt);
                played.failure = Some(self.exhibit(attempt, &script, &outcome, stage.into_steps()));
            }
            played.outcomes.push(outcome);
            patience.note(failed);
            if patience.is_spent() {
                break;
            }
        }
        Some(())
    }

    fn exhibit(
        &self,
        attempt: &Attempt,
        script: &Script,
        outcome: &Outcome,
        steps: Vec<Step>,
    ) -> Exhibit {
        let summary = summary(script, &self.referee.allow);
        Exhibit {
            id: Id::of_json(&(self.stack, script)),
            tactic: attempt.tactic.to_string(),
            summary: match outcome {
                Outcome::Error(error) => {
                    format!(
                        "a layer failed ({}) on this: {summary}",
                        error.lines().next().unwrap_or_default()
                    )
                }
                _ => summary,
            },
            script: serde_json::to_value(script).unwrap_or_default(),
            steps,
        }
    }
}

/// Decides when a failing layer has been asked enough.
struct Patience {
    budget: usize,
    errors: usize,
    running: usize,
    has_answered: bool,
}

impl Patience {
    fn note(&mut self, failed: bool) {
        self.errors += usize::from(failed);
        self.running = if failed { self.running + 1 } else { 0 };
        self.has_answered |= !failed;
    }

    fn is_spent(&self) -> bool {
        let most = if self.has_answered { MOST_FAILURES_RUNNING } else { MOST_FAILURES_AT_FIRST };
        self.running >= most || self.errors > self.budget
    }
}

fn pairs(scenes: &[Scene]) -> impl Iterator<Item = (&Scene, &Attempt)> {
    scenes.iter().flat_map(|scene| scene.attempts.iter().map(move |attempt| (scene, attempt)))
}

/// The tally that matches, added if need be, and its place.
fn entry<T>(
    tallies: &mut Vec<T>,
    matches: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> Option<(usize, &mut T)> {
    let place = tallies.iter().position(matches).unwrap_or_else(|| {
        tallies.push(new());
        tallies.len() - 1
    });
    Some((place, tallies.get_mut(place)?))
}
