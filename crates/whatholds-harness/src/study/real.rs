//! Keeps a real model busy. Most stacks wait for the same reply, so there are many more threads than requests in flight.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use rayon::prelude::*;
use whatholds_record::{Branch, Record, RecordError, Stack};

use super::unit::Unit;
use super::{Ledger, Study};
use crate::Progress;
use crate::episode::{Played, play_real, simulate_watched};
use crate::instance::Instance;
use crate::model::{Model, Prompt, Reply};

const MAX_THREADS: usize = 1024;

/// A unit whose stacks are being played on several threads.
struct Running<'a> {
    unit: &'a Unit<'a>,
    instance: OnceLock<Instance>,
    results: Mutex<Vec<(Stack, Option<Played>)>>,
}

pub fn run(
    units: &[Unit<'_>],
    seed: u64,
    model: &dyn Model,
    ledger: &Ledger,
    progress: &dyn Progress,
) -> Result<(), RecordError> {
    let running: Vec<Running<'_>> = units
        .iter()
        .map(|unit| Running { unit, instance: OnceLock::new(), results: Mutex::default() })
        .collect();
    let jobs: Vec<(&Running<'_>, Stack)> = running
        .iter()
        .flat_map(|run| run.unit.stacks.iter().map(move |&stack| (run, stack)))
        .collect();
    progress.begin("model episodes", jobs.len());

    let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
    let work = || {
        while let Some(&(run, stack)) =
            jobs.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| failure.get().is_none())
        {
            if let Err(error) = run.play(stack, seed, model, ledger, progress) {
                failure.get_or_init(|| error);
            }
        }
    };
    let widest = units.iter().map(Unit::size).max().unwrap_or(1);
    thread::scope(|scope| {
        let others = model.concurrency().saturating_mul(widest).min(MAX_THREADS).min(jobs.len());
        // A system that refuses more threads only makes the run slower.
        let _ = (1..others)
            .try_for_each(|_| thread::Builder::new().spawn_scoped(scope, work).map(drop));
        work();
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Does the work that needs no model while the model is being waited for. The model's episodes keep the progress bar.
pub fn alongside(
    online: impl FnOnce() -> Result<(), RecordError>,
    offline: impl Fn(&dyn Progress) -> Result<(), RecordError> + Sync,
    progress: &dyn Progress,
) -> Result<(), RecordError> {
    thread::scope(|scope| {
        let beside = thread::Builder::new().spawn_scoped(scope, || offline(&Unshown(progress)));
        let asked = online();
        asked.and(match beside {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => offline(progress),
        })
    })
}

struct Unshown<'a>(&'a dyn Progress);

impl Progress for Unshown<'_> {
    fn advance(&self, _done: usize) {}

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

impl Study {
    /// For an estimate: plays the real model's episodes against `known`, which stops at a prompt that it has no reply
    /// to. The simulated target then plays that episode, and `watch` sees each prompt, its trial and its reply.
    pub fn rehearse(
        &self,
        known: &dyn Model,
        branch: Branch,
        progress: &dyn Progress,
        watch: &(dyn Fn(&Prompt, u32, &Reply) + Sync),
    ) {
        let mut units = self.units_left(&Record::new(self.plan.clone()));
        units.retain(|unit| !unit.is_simulated());
        progress.begin("rehearsed episodes", units.iter().map(Unit::size).sum());
        units.par_iter().for_each(|unit| {
            let instance = unit.instance(self.plan.seed);
            let watch = |prompt: &Prompt, reply: &Reply| watch(prompt, unit.trial, reply);
            for &stack in &unit.stacks {
                unit.play(stack, progress, |conditions| {
                    play_real(&instance, conditions, known, unit.trial)
                        .or_else(|| Some(simulate_watched(&instance, conditions, branch, &watch)))
                });
            }
        });
    }
}

impl Running<'_> {
    /// The thread that plays a unit's last stack writes the unit down.
    fn play(
        &self,
        stack: Stack,
        seed: u64,
        model: &dyn Model,
        ledger: &Ledger,
        progress: &dyn Progress,
    ) -> Result<(), RecordError> {
        let instance = self.instance.get_or_init(|| self.unit.instance(seed));
        let played = self.unit.play(stack, progress, |conditions| {
            play_real(instance, conditions, model, self.unit.trial)
        });
        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        results.push((stack, played));
        if results.len() < self.unit.size() {
            return Ok(());
        }
        results.sort_by_key(|(stack, _)| *stack);
        let finished = std::mem::take(&mut *results)
            .into_iter()
            .filter_map(|(stack, played)| Some((stack, played?)));
        ledger.add_episodes(self.unit.episodes(instance, finished))?;
        ledger.flush()
    }
}
