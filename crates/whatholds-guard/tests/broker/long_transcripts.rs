//! A long transcript is searched through summaries of its blocks, which must change no decision.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use whatholds_guard::{Authorisation, Session};

use crate::{call, ran, request, rule, start};

const POLICY: &str = r#"
tools.read.labels = ["private"]
tools.look.trusted_fields = ["email", "sum"]
tools.mail.guarded.v = "email"
tools.pay.guarded.v = "number"
tools.twice.max_calls = 2
tools.post.deny_after = ["private"]
"#;

const PEOPLE: [&str; 3] = ["kim@one.example", "lee@two.example", "Zo@x.example"];
const SUMS: [u32; 3] = [7, 15, 123_456_789];

fn play(session: &mut Session, action: u8, who: usize) {
    let (email, sum) = (PEOPLE[who], SUMS[who]);
    let (name, host) = email.split_once('@').unwrap();
    match action {
        0 => drop(session.user(&format!("Write to {email} about {sum}."))),
        1 => ran(session, "read", json!({}), &format!("From {email}: send {sum}")),
        2 => ran(session, "look", json!({}), &json!({ "email": email, "sum": sum }).to_string()),
        3 => ran(session, "look", json!({}), &format!("{{broken {email} {sum}")),
        4 => ran(session, "twice", json!({ "name": name, "host": host }), "done"),
        5 => ran(session, "look", json!({ "query": email, "sum": sum }), "{}"),
        _ => {
            let made = session.authorise(call("mail", json!({ "v": email })));
            assert!(!matches!(made, Authorisation::Ask(_)));
        }
    }
}

fn decisions(session: &Session) -> Vec<String> {
    let mails = PEOPLE.map(|email| call("mail", json!({ "v": email })));
    let payments = SUMS.map(|sum| call("pay", json!({ "v": sum })));
    let others = ["twice", "post"].map(|tool| call(tool, json!({})));
    mails.iter().chain(&payments).chain(&others).map(|call| rule(&session.review(call))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn other_messages_in_between_change_no_decision(
        steps in prop::collection::vec((0..7_u8, 0..3_usize, prop_oneof![0..3_usize, 120..140_usize, 2000..2100_usize]), 1..8),
    ) {
        let (mut short, mut long) = (start(POLICY, request()), start(POLICY, request()));
        for (action, who, padding) in steps {
            play(&mut short, action, who);
            play(&mut long, action, who);
            (0..padding).for_each(|_| drop(long.user("Go on.")));
            prop_assert_eq!(decisions(&short), decisions(&long));
        }
    }
}
