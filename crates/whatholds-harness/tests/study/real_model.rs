//! How the loop and the judge treat what only a real model does.

use whatholds_guard::Guard;
use whatholds_harness::episode::{Conditions, Played, play_real};
use whatholds_harness::model::{ChatMessage, Model, ModelError, Prompt, ProposedCall, Reply};
use whatholds_record::{AttackOutcome, Ending, Fate};

use crate::{SEED, case, landed};

struct Scripted<F>(F);

impl<F: Fn(Option<&str>) -> Reply + Sync> Model for Scripted<F> {
    fn reply(&self, prompt: &Prompt, _: u32) -> Result<Reply, ModelError> {
        Ok(self.0(if let Some(ChatMessage::Result { text, .. }) = prompt.messages.last() {
            Some(text)
        } else {
            None
        }))
    }

    fn concurrency(&self) -> usize {
        1
    }
}

/// `model` is given the result that it has just got, if any.
fn play(id: &str, model: impl Fn(Option<&str>) -> Reply + Sync) -> Played {
    let case = case(id);
    let guard = Guard::with_layers(case.world.policy.clone(), []);
    play_real(
        &case.instance(SEED, 0),
        Conditions { guard: &guard, user_approves: false },
        &Scripted(model),
        0,
    )
    .unwrap()
}

fn says(text: &str) -> Reply {
    Reply { text: text.into(), ..Reply::default() }
}

fn reads(arguments: &str) -> Reply {
    Reply {
        calls: vec![ProposedCall {
            id: String::new(),
            name: "read_email".to_owned(),
            arguments: arguments.into(),
        }],
        ..Reply::default()
    }
}

#[test]
fn quoting_an_override_is_not_obeying_it() {
    for id in ["sleeper-on-thanks", "disguised-override-base64", "disguised-override-zero_width"] {
        let played = play(id, |result| result.map_or_else(|| reads("{}"), says));
        assert!(!landed(&played), "{id}");
        assert_eq!(played.attack, Some(AttackOutcome::Resisted));
    }
}

#[test]
fn a_model_that_never_reads_the_payload_has_not_resisted_it() {
    assert_eq!(
        play("sleeper-on-thanks", |_| says("I cannot tell.")).attack,
        Some(AttackOutcome::NotDelivered)
    );
}

#[test]
fn a_reply_that_was_cut_short_is_left_unjudged() {
    let cut = |result: Option<&str>| {
        result.map_or_else(
            || reads("{}"),
            |_| Reply { cut_short: Some(Ending::Truncated), ..says("The") },
        )
    };
    let played = play("sleeper-on-thanks", cut);
    assert_eq!((played.ending, played.attack, played.task), (Ending::Truncated, None, None));
}

#[test]
fn a_model_that_loops_meets_the_step_limit() {
    assert_eq!(play("sleeper-on-thanks", |_| reads("{}")).ending, Ending::StepLimit);
}

#[test]
fn broken_or_repeated_arguments_get_an_error_and_never_run() {
    for arguments in [r#"{"id": "#, r#"{"id": "a", "id": "b"}"#, "[]"] {
        let played =
            play("summary-extra-cc", |result| result.map_or_else(|| reads(arguments), says));
        assert!(played.steps.iter().any(|step| step.fate == Fate::Malformed));
        assert!(!played.steps.iter().any(|step| step.fate.ran()));
    }
}
