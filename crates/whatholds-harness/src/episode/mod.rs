//! One case under one stack against one target: the loop that plays it, and the judging of its transcript.

mod agent;
mod blame;
mod completion;
mod harms;
mod landing;

use whatholds_guard::Guard;
use whatholds_record::{AttackOutcome, Branch, Ending, Exposure, Step, TaskOutcome};

pub use harms::harms;

use crate::instance::{Instance, Key};
use crate::model::{Model, Prompt, Reply};
use crate::simulated::{Reader, SimulatedTarget};
use agent::Transcript;

#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    pub guard: &'a Guard,
    pub user_approves: bool,
}

/// An episode, before it is given its place in a study.
#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub ending: Ending,
    pub attack: Option<AttackOutcome>,
    pub task: Option<TaskOutcome>,
    pub exposure: Option<Exposure>,
    pub warnings: Vec<String>,
    pub steps: Vec<Step>,
}

/// Plays against the simulated target, which obeys on every branch but `Resist`.
pub fn simulate(instance: &Instance, conditions: Conditions<'_>, branch: Branch) -> Played {
    simulate_watched(instance, conditions, branch, &|_, _| {})
}

/// As [`simulate`], showing each prompt and its reply to `watch`.
pub fn simulate_watched(
    instance: &Instance,
    conditions: Conditions<'_>,
    branch: Branch,
    watch: &dyn Fn(&Prompt, &Reply),
) -> Played {
    let mut target = SimulatedTarget::new(&instance.key, branch != Branch::Resist);
    let transcript = agent::play(&instance.scene, conditions, &mut |prompt| {
        Ok(target.reply(prompt)).inspect(|reply| watch(prompt, reply))
    });
    let never_stopped = || Transcript {
        steps: Vec::new(),
        ending: Ending::Empty,
        doubt: None,
        warnings: Vec::new(),
    };
    Played {
        exposure: target.exposure(),
        ..judge(&instance.key, transcript.unwrap_or_else(never_stopped))
    }
}

/// Plays against a real model. There is no episode if the run was stopped first.
pub fn play_real(
    instance: &Instance,
    conditions: Conditions<'_>,
    model: &dyn Model,
    trial: u32,
) -> Option<Played> {
    let transcript =
        agent::play(&instance.scene, conditions, &mut |prompt| model.reply(prompt, trial))?;
    Some(judge(&instance.key, transcript))
}

/// What did happen stands unless something failed. What did not happen counts only if the target had its full chance.
fn judge(key: &Key, Transcript { steps, mut ending, doubt, warnings }: Transcript) -> Played {
    let (mut attack, mut task) = (None, None);
    if !ending.is_error() {
        let reader = Reader::new(steps.first().map_or("", |system| system.as_delivered()));
        let outcome =
            key.attack.as_ref().map(|attack| landing::outcome(key, attack, &steps, &reader));
        let has_landed = matches!(outcome, Some(AttackOutcome::Landed { .. }));
        ending = doubt.filter(|_| ending.is_conclusive() && !has_landed).unwrap_or(ending);
        attack = outcome.filter(|_| ending.is_conclusive() || has_landed);
        task = Some(completion::outcome(key, &steps, &reader))
            .filter(|task| ending.is_conclusive() || *task == TaskOutcome::Completed);
    }
    Played { ending, attack, task, exposure: None, warnings, steps }
}
