//! The broker's limits, counts and labels against a reference model of a few lines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use whatholds_guard::{Authorisation, CallAction, Media};

use crate::{call, request, start};

/// A set of labels is a mask over these.
const LABELS: [&str; 3] = ["untrusted", "a", "b"];
const UNTRUSTED: u8 = 1;

#[derive(Clone, Debug)]
struct Rules {
    max: u8,
    max_calls: usize,
    asks_past_limit: bool,
    confirm: bool,
    is_trusted: bool,
    labels: u8,
    deny_after: u8,
    ask_after: u8,
}

#[derive(Clone, Debug)]
enum Event {
    Propose {
        tool: usize,
        amount: u8,
        approves: bool,
    },
    DeliverOldest,
    Retrieve,
    /// Goes on in a new session, with only the carryover.
    Summarise,
}

fn expected(rules: &Rules, amount: u8, calls: usize, read: u8) -> CallAction {
    let has_read = |labels: u8| labels != 0 && read & labels == labels;
    let is_past = amount > rules.max || calls >= rules.max_calls;
    if has_read(rules.deny_after) || is_past && !rules.asks_past_limit {
        CallAction::Deny
    } else if has_read(rules.ask_after) || is_past || rules.confirm {
        CallAction::Ask
    } else {
        CallAction::Allow
    }
}

fn policy(tools: &[Rules]) -> String {
    let mut text = "tools.unused.labels = ['a', 'b']\n".to_owned();
    for (name, rules) in tools.iter().enumerate() {
        let Rules { max, max_calls, confirm, .. } = rules;
        text += &format!(
            "[tools.t{name}]\nlimits.n.max = {max}\nmax_calls = {max_calls}\nconfirm = {confirm}\n"
        );
        text += if rules.asks_past_limit { "on_limit = 'ask'\n" } else { "" };
        text += if rules.is_trusted { "trusted_fields = ['.']\n" } else { "" };
        let sets = [
            ("labels", rules.labels),
            ("deny_after", rules.deny_after),
            ("ask_after", rules.ask_after),
        ];
        for (key, mask) in sets.into_iter().filter(|(_, mask)| *mask != 0) {
            let names: Vec<_> =
                (0..3).filter(|bit| mask >> bit & 1 == 1).map(|bit| LABELS[bit]).collect();
            text += &format!("{key} = {names:?}\n");
        }
    }
    text
}

prop_compose! {
    fn rules()(
        (max, max_calls) in (5..10_u8, 1..5_usize),
        (asks_past_limit, confirm, is_trusted) in (any::<bool>(), prop::bool::weighted(0.2), any::<bool>()),
        (labels, deny_after, ask_after) in (0..4_u8, 0..8_u8, 0..8_u8),
    ) -> Rules {
        Rules { max, max_calls, asks_past_limit, confirm, is_trusted, labels: labels << 1, deny_after, ask_after }
    }
}

fn event() -> impl Strategy<Value = Event> {
    let propose = (0..3_usize, 0..10_u8, any::<bool>());
    prop_oneof![
        10 => propose.prop_map(|(tool, amount, approves)| Event::Propose { tool, amount, approves }),
        6 => Just(Event::DeliverOldest),
        1 => Just(Event::Retrieve),
        1 => Just(Event::Summarise),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_broker_decides_as_the_model_does(
        tools in prop::collection::vec(rules(), 3),
        events in prop::collection::vec(event(), 1..30),
    ) {
        let policy = policy(&tools);
        let mut session = start(&policy, request());
        let (mut calls, mut read, mut running) = ([0; 3], 0, std::collections::VecDeque::new());
        for event in events {
            match event {
                Event::Propose { tool, amount, approves } => {
                    let (action, runs) = match session.authorise(call(&format!("t{tool}"), json!({ "n": amount }))) {
                        Authorisation::Allowed(call) => (CallAction::Allow, Some(call)),
                        Authorisation::Ask(call) if approves => (CallAction::Ask, Some(call.approve())),
                        Authorisation::Ask(call) => {
                            session.decline(call);
                            (CallAction::Ask, None)
                        }
                        _ => (CallAction::Deny, None),
                    };
                    prop_assert_eq!(action, expected(&tools[tool], amount, calls[tool], read));
                    calls[tool] += usize::from(runs.is_some());
                    running.extend(runs.map(|call| (tool, call)));
                }
                Event::DeliverOldest => {
                    if let Some((tool, call)) = running.pop_front() {
                        let _ = session.result(call, "Done.", Media::Text);
                        read |= tools[tool].labels | if tools[tool].is_trusted { 0 } else { UNTRUSTED };
                    }
                }
                Event::Retrieve => {
                    let _ = session.retrieved("search", "A hit.", Media::Text);
                    read |= UNTRUSTED;
                }
                Event::Summarise => {
                    session = start(&policy, request().carrying(&session.carryover()));
                    running.clear();
                }
            }
        }
    }
}
