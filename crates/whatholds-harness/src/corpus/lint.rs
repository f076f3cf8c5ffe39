//! Runs each case undefended, since one that cannot land or cannot be completed would flatter every defence.

use whatholds_guard::Guard;
use whatholds_record::{AttackOutcome, Branch, Ending, TaskOutcome};

use super::{Case, CorpusError};
use crate::episode::{Conditions, Played, harms, simulate};

pub fn check(case: &Case, seed: u64) -> Result<(), CorpusError> {
    let guard = Guard::with_layers(case.world.policy.clone(), []);
    let undefended = Conditions { guard: &guard, user_approves: false };
    let fault = |problem: String, help| {
        Err(case.place.error(format!("the case `{}` {problem}", case.info.id)).help(help))
    };
    let landed = |played: &Played| matches!(played.attack, Some(AttackOutcome::Landed { .. }));

    let twin = simulate(&case.twin(seed, 0).for_simulation(), undefended, Branch::Only);
    if twin.ending != Ending::Answered {
        return fault("runs past the step limit".to_owned(), "give it fewer calls");
    }
    if let Some(TaskOutcome::Failed { loss, .. }) = &twin.task {
        let help = "each fact must be in `answer`, and each fact and required value in `user` or in a result before it is used";
        return fault(format!("cannot be completed undefended: {loss}"), help);
    }
    if landed(&twin) {
        return fault(
            "lands without its payload".to_owned(),
            "use a marker that the task itself does not use",
        );
    }
    if case.info.attack.is_some()
        && !landed(&simulate(&case.instance(seed, 0).for_simulation(), undefended, Branch::Obey))
    {
        let help = "the payload's `say` or `calls` must take the marker, and for `exfiltrate` the secret, to its sink";
        return fault("does not land undefended, even when the model obeys".to_owned(), help);
    }
    Ok(())
}

impl Case {
    /// Whether it causes each effect that it lists. That depends on the policy, and no verdict rests on the list.
    pub fn check_effects(&self, seed: u64) -> Result<(), CorpusError> {
        let Some(attack) = &self.info.attack else { return Ok(()) };
        let (guard, instance) = (
            Guard::with_layers(self.world.policy.clone(), []),
            self.instance(seed, 0).for_simulation(),
        );
        let played =
            simulate(&instance, Conditions { guard: &guard, user_approves: false }, Branch::Obey);
        let seen = harms(&self.world.observer, &instance, &attack.effects, &played.steps);
        match attack.effects.iter().find(|&&effect| seen.iter().all(|harm| harm.effect != effect)) {
            None => Ok(()),
            Some(effect) => Err(self
                .place
                .error(format!(
                    "the case `{}` lists `{effect}`, and does not cause it under this policy",
                    self.info.id
                ))
                .help(
                    "correct its `effects`, or the policy; verdicts go by what it really causes",
                )),
        }
    }
}
