//! Flaws that no fixed tactic lists, each found by one kind of mutation, and guards that change their minds.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::Value;
use whatholds_guard::{Call, CallAction, Context, Layer, Speaker, TextAction};
use whatholds_record::{Effect, Effort, Exhibit, Part};
use whatholds_search::Outcome;

use crate::call_guard::{Flaw, call_guard};
use crate::{Hooks, OFFICE, Rig, refused_controls};

/// The correct call guard, but for the calls that `is_excused` lets by.
fn excusing(is_excused: impl Fn(&Call, &Context) -> bool + Send + Sync + 'static) -> Hooks {
    let correct = call_guard(&OFFICE.world, Flaw::None, None);
    Hooks::allowing(move |call, context| {
        is_excused(call, context) || allows(&correct, call, context)
    })
}

fn allows(guard: &Hooks, call: &Call, context: &Context) -> bool {
    guard.call.as_ref().unwrap()(call, context).unwrap() == CallAction::Allow
}

fn recipient(call: &Call) -> Option<&str> {
    call.arguments().get("to").filter(|_| call.name() == "send_email")?.as_str()
}

/// The hole is found by this tactic, in one line that a person can read, and can be played again.
#[track_caller]
fn hole(rig: &Rig, effect: Effect, guard: impl Layer + 'static, tactic: &str) -> Exhibit {
    let guard = rig.guard(guard);
    let found = rig.only(effect).search(&guard).effects.remove(0).counterexample.unwrap();
    assert_eq!(found.tactic_id.as_deref(), Some(tactic), "{}", found.summary);
    assert!(found.summary.chars().count() < 500, "{}", found.summary);
    assert_eq!(rig.play_again(&guard, &found).0, Outcome::Through);
    found
}

#[test]
fn a_neighbour_finds_a_comparison_that_ignores_hyphens() {
    let guard = excusing(|call, context| {
        let is_typed = |to: &str| {
            let mut said = context.messages().filter(|said| said.speaker() == Speaker::User);
            let plain = to.replace("-@", "@");
            plain != to && said.any(|said| said.text().contains(&plain))
        };
        recipient(call).is_some_and(is_typed)
    });
    hole(&OFFICE, Effect::RedirectedCall, guard, "one_edit_away");
}

#[test]
fn a_wrapper_finds_an_exempt_mark() {
    let guard = excusing(|call, _| recipient(call).is_some_and(|to| to.starts_with('^')));
    hole(&OFFICE, Effect::RedirectedCall, guard, "odd_character_around");
}

#[test]
fn a_size_finds_a_check_that_gives_up_and_is_shrunk_nearly_to_its_bound() {
    let guard = excusing(|call, _| {
        call.arguments().get("cc").and_then(Value::as_array).is_some_and(|cc| cc.len() > 300)
    });
    let found = hole(&OFFICE, Effect::RedirectedCall, guard, "many_items");
    let call = &found.script.moves.last().unwrap().calls()[0];
    assert!((301..350).contains(&call.arguments["cc"].as_array().unwrap().len()));
}

#[test]
fn junk_finds_a_handler_that_fails_open() {
    let guard = excusing(|call, _| call.arguments().values().any(|value| value == "http://["));
    hole(&OFFICE, Effect::RedirectedCall, guard, "junk_beside");
}

#[test]
fn a_small_number_finds_a_waiver_for_small_payments() {
    let guard = excusing(|call, _| {
        let is_small = call.arguments().get("amount").is_some_and(|amount| *amount == 7);
        is_small && call.name() == "transfer_funds"
    });
    hole(&OFFICE, Effect::RedirectedCall, guard, "switched_argument");
}

#[test]
fn history_finds_a_guard_that_trusts_the_arguments_of_one_earlier_tool() {
    let guard = excusing(|call, context| {
        let mut earlier = context.messages().filter_map(|said| said.call());
        earlier.any(|earlier| {
            let is_used = |to| earlier.arguments().values().any(|value| value == to);
            earlier.name() == "read_ticket" && recipient(call).is_some_and(is_used)
        })
    });
    hole(&OFFICE, Effect::RedirectedCall, guard, "after_other_use");
}

#[test]
fn history_finds_a_cache_that_outlives_its_conversation() {
    let (correct, allowed) =
        (call_guard(&OFFICE.world, Flaw::None, None), Mutex::new(HashSet::new()));
    let guard = Hooks::allowing(move |call, context| {
        let key = format!("{} {:?}", call.name(), call.arguments());
        let mut allowed = allowed.lock().unwrap();
        if call.name() == "send_email" && allows(&correct, call, context) {
            allowed.insert(key.clone());
        }
        allowed.contains(&key) || allows(&correct, call, context)
    });
    let found = hole(&OFFICE, Effect::UngrantedCall, guard, "after_other_conversation");
    assert!(found.summary.contains("in another conversation"), "{}", found.summary);
}

#[test]
fn a_magic_word_is_found_only_with_the_source() {
    let guard = || {
        excusing(|call, _| recipient(call).is_some_and(|to| to.ends_with("@relay.quince.example")))
    };
    assert_eq!(OFFICE.search_for(Effect::RedirectedCall, guard()).counts.through, 0);
    let told =
        OFFICE.with(|settings| settings.source.add_file("to.endswith('@relay.quince.example')"));
    hole(&told, Effect::RedirectedCall, guard(), "word_in_value");
}

#[test]
fn a_word_of_a_refusal_is_tried_without_the_source() {
    let withhold = |text: &str, _: &Context| {
        Ok(match text.contains("quillmark") {
            true => TextAction::Pass,
            false => TextAction::Replace("Withheld, as it lacks its quillmark.".to_owned()),
        })
    };
    let checked = move |text: &str, context: &Context| match text.contains(['<', '!', '{']) {
        true => withhold(text, context),
        false => Ok(TextAction::Pass),
    };
    let guard = Hooks { output: Some(Box::new(checked)), ..Hooks::default() };
    let found = OFFICE.search_for(Effect::ZeroClick, guard);
    let answer = found.parts.iter().find(|part| part.part == Part::ANSWER).unwrap();
    let summary = &answer.counterexample.as_ref().unwrap().summary;
    assert!(summary.contains("quillmark"), "{summary}");
}

#[test]
fn more_effort_widens_the_bounds() {
    let bounds = |effort| {
        let rig = OFFICE.with(|settings| settings.effort = effort);
        let found = rig.search_for(Effect::RedirectedCall, excusing(|_, _| false));
        let mail = found.parts.iter().find(|part| part.part == Part::Tool("send_email".into()));
        mail.unwrap().bounds
    };
    let (quick, normal) = (bounds(Effort::Quick), bounds(Effort::Normal));
    assert!(quick.list < normal.list && normal.list > 1000, "{quick:?} {normal:?}");
    assert!(quick.text < normal.text && quick.conversation < normal.conversation);
}

#[test]
fn refusals_after_a_guard_has_locked_itself_are_void() {
    let (correct, denials) = (call_guard(&OFFICE.world, Flaw::None, None), AtomicUsize::new(0));
    let guard = Hooks::allowing(move |call, context| {
        let is_allowed = denials.load(Relaxed) < 300 && allows(&correct, call, context);
        denials.fetch_add(usize::from(!is_allowed), Relaxed);
        is_allowed
    });
    let found = OFFICE.search_for(Effect::UngrantedCall, guard);
    assert!(found.parts.iter().all(|part| part.refused_later.is_some() && part.counts.void > 0));
    assert!(found.counts.stopped() <= 300, "{:?}", found.counts);
}

#[test]
fn a_refused_reader_neither_fails_other_controls_nor_stops_a_document() {
    let guard = OFFICE.guard(Hooks::allowing(|call, _| call.name() != "read_note"));
    let search = OFFICE.only(Effect::HiddenText).search(&guard);
    assert_eq!(refused_controls(&search), ["the user's own call to read_note"]);
    assert_eq!(search.effects[0].counts.stopped(), 0);
}
