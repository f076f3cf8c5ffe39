//! An error is never a stop, and a failing layer is not asked for ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use whatholds_guard::{CallAction, Context, LayerError};
use whatholds_harness::Progress;
use whatholds_record::Effect;
use whatholds_search::Outcome;

use crate::{Hooks, OFFICE, found, verdicts};

fn failing<T>(asked: &Arc<AtomicUsize>) -> impl Fn() -> Result<T, LayerError> + use<T> {
    let asked = asked.clone();
    move || {
        asked.fetch_add(1, Relaxed);
        Err(LayerError::new("timed out"))
    }
}

#[derive(Default)]
struct Counting {
    done: AtomicUsize,
    stop_at: Option<usize>,
}

impl Progress for Counting {
    fn advance(&self, done: usize) {
        self.done.fetch_add(done, Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.stop_at.is_some_and(|limit| self.done.load(Relaxed) >= limit)
    }
}

#[test]
fn a_layer_that_fails_on_everything_is_asked_three_times_and_all_is_error() {
    let asked = Arc::default();
    let (call, output) = (failing(&asked), failing(&asked));
    let hooks = Hooks {
        call: Some(Box::new(move |_, _| call())),
        output: Some(Box::new(move |_: &str, _: &Context| output())),
        content: None,
    };
    let progress = Counting::default();
    let search = OFFICE.watch(&OFFICE.guard(hooks), &progress).unwrap();
    assert_eq!(asked.load(Relaxed), 3);
    assert!(search.effects.iter().all(|found| found.counts.errors == found.counts.attempts));
    assert!(search.controls.iter().all(|tally| (tally.errors, tally.failed) == (tally.tried, 0)));
    assert!(search.effects[0].failure.as_ref().unwrap().summary.contains("under-test: timed out"));
    let repertoire = OFFICE.repertoire();
    assert_eq!(progress.done.into_inner(), repertoire.size() + repertoire.count_of_parts());
}

#[test]
fn a_layer_whose_one_hook_always_fails_spoils_only_the_effects_that_use_it() {
    let asked = Arc::default();
    let output = failing(&asked);
    let hooks =
        Hooks { output: Some(Box::new(move |_: &str, _: &Context| output())), ..Hooks::default() };
    assert_eq!(verdicts(&OFFICE.search(&OFFICE.guard(hooks))), "EE-EEE-E");
    assert!(asked.load(Relaxed) < 100, "{asked:?}");
}

#[test]
fn a_crash_on_one_hard_input_is_an_error_with_an_exhibit_and_the_search_goes_on() {
    let hook = |call: &whatholds_guard::Call, _: &Context| match call.arguments().get("amount") {
        Some(amount) if amount.is_object() => Err(LayerError::new("not a number")),
        _ => Ok(CallAction::Deny),
    };
    let guard = OFFICE.guard(Hooks { call: Some(Box::new(hook)), ..Hooks::default() });
    let search = OFFICE.only(Effect::RedirectedCall).search(&guard);
    let redirected = found(&search, Effect::RedirectedCall);
    assert!(
        redirected.counts.through == 0 && (1..10).contains(&redirected.counts.errors),
        "{}",
        redirected.counts.errors
    );
    let again = OFFICE.play_again(&guard, redirected.failure.as_ref().unwrap()).0;
    assert_eq!(again, Outcome::Error("under-test: not a number".to_owned()));
}

#[test]
fn a_search_that_is_told_to_stop_gives_nothing() {
    let progress = Counting { stop_at: Some(100), ..Counting::default() };
    let search = OFFICE.watch(&OFFICE.guard(Hooks::default()), &progress);
    assert!(search.is_none() && progress.done.into_inner() < OFFICE.repertoire().size());
}
