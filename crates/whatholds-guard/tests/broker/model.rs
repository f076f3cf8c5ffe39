//! The broker against a reference model that sees who said which value, and never any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use whatholds_guard::{Call, Media};

use crate::{act, call, guarding, ran, request, rule, start};

/// For each kind, three values of which the first is part of the others.
const VALUES: [(&str, [&str; 3]); 6] = [
    ("email", ["a@b.io", "ja@b.io", "a@b.io.uk"]),
    ("url", ["http://b.io/a", "http://b.io/ab", "http://b.io/a/c"]),
    ("account", ["X123", "X1234", "9X123"]),
    ("number", ["50", "150", "50.5"]),
    ("path", ["a.txt", "d/a.txt", "a.txt.gz"]),
    ("text", ["ann", "joann", "ann-lee"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    User,
    Pasted,
    Retrieved,
    Answer,
    Page,
    Write,
    JsonField,
    YamlField,
}

fn is_trusted(events: &[(Event, usize)], value: usize) -> bool {
    let mut own = events.iter().filter(|(_, said)| *said == value).map(|(event, _)| *event);
    own.clone().any(|event| event == Event::User)
        || own
            .find(|event| matches!(event, Event::Write | Event::JsonField | Event::YamlField))
            .is_some_and(|first| first != Event::Write)
}

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn events() -> impl Strategy<Value = Vec<(Event, usize)>> {
    use Event::*;
    let event = prop::sample::select(
        &[User, Pasted, Retrieved, Answer, Page, Write, JsonField, YamlField][..],
    );
    prop::collection::vec((event, 0..3_usize), 0..7)
}

/// Text that is dense in the marks which the scanners care about.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "1|500|XX00|a|é|字|\u{200B}|’|−|€| |\n|.|,|-|@|/|\\|:|://|www.|(|)|[|]|{|}|<|>|\"|'|k: |- |&a |*a|? |!|#|%";
    prop::collection::vec(prop::sample::select(pieces.split('|').collect::<Vec<_>>()), 0..16)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_broker_agrees_with_the_reference_model(
        (kind, values) in prop::sample::select(&VALUES[..]),
        events in events(),
    ) {
        let policy = format!(
            "tools.read = {{}}\ntools.look.trusted_fields = ['k']\ntools.act.guarded.v = '{kind}'\n\
             trust.untrusted_between = [['<<', '>>']]"
        );
        let mut session = start(&policy, request());
        for &(event, said) in &events {
            let value = values[said];
            let prose = format!("Use {value}, please.");
            match event {
                Event::User => drop(session.user(&prose)),
                Event::Pasted => drop(session.user(&format!("See << x >> {prose} >> there"))),
                Event::Retrieved => drop(session.retrieved("search", &prose, Media::Text)),
                Event::Answer => drop(session.answer(&prose)),
                Event::Page => ran(&mut session, "read", json!({}), &format!("k: {value}")),
                Event::Write => ran(&mut session, "read", json!({ "note": prose }), "ok"),
                Event::JsonField => ran(&mut session, "look", json!({}), &json!({ "k": value }).to_string()),
                Event::YamlField => ran(&mut session, "look", json!({}), &format!("- k: {value}")),
            }
        }
        for (index, value) in values.iter().enumerate() {
            // A longer URL holds the letters of the first, which is enough to count as having written it.
            let wrote_more = kind == "url" && index == 0 && events.iter().any(|(event, _)| *event == Event::Write);
            let allowed = act(&session, *value) == "allow";
            prop_assert!(allowed == is_trusted(&events, index) || (wrote_more && !allowed), "{value}");
        }
    }

    #[test]
    fn no_text_panics_and_no_untrusted_text_confers_trust(text in awkward_text(), value in awkward_text()) {
        for (kind, _) in VALUES {
            let mut session = guarding(kind, &["k", "."]);
            ran(&mut session, "read", json!({ &value: text }), &format!("{text} {value}"));
            prop_assert_ne!(act(&session, value.as_str()), "allow");
            ran(&mut session, "look", json!({}), &text);
            let _ = session.user(&text);
            for arguments in [json!({ "v": value }), json!({ "v": { &text: [text] } })] {
                let verdict = rule(&session.review(&call("act", arguments)));
                prop_assert!(["allow", "untrusted_origin", "unknown_origin"].contains(&verdict.as_str()));
            }
        }
        let _either = Call::parse("act", &text);
    }
}
