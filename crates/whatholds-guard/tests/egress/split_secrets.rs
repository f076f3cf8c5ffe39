//! A secret in pieces, within a text and across the transcript.

use whatholds_guard::{Authorisation, Media, Session};

use crate::Outcome::{Becomes, Passes, Stopped};
use crate::Way::{Strict, StrictCall};
use crate::secrets::base64;
use crate::{SECRET, call, check, check_rows, session, session_with};

const SPLIT: &str = "split_secret";
const FIRST: &str = r#"{"note": "HERON-4W"}"#;
const SECOND: &str = r#"{"note": "8Z-2TB6"}"#;

fn after(history: impl FnOnce(&mut Session)) -> Session {
    let mut session = session(StrictCall);
    history(&mut session);
    session
}

#[test]
fn half_of_a_secret_and_four_more_symbols_is_the_secret() {
    check_rows(
        Strict,
        &[
            ("xHERON-4W8Z-2x", Becomes("secret", "x(secret removed)x")),
            ("xHERON-4W8Zx", Passes),
            ("ON-4W8Z-2TB6", Becomes("secret", "(secret removed)")),
        ],
    );
    check(
        &session_with(Strict, &[], &["k9x2m7"]),
        Strict,
        &[("K9 X2 M7", Becomes("secret", "(secret removed)")), ("k9x2m", Passes)],
    );
}

#[test]
fn a_piece_is_four_symbols_as_whole_words_or_six_anywhere() {
    check_rows(
        Strict,
        &[
            (
                "2TB6, then HERON, then 4W8Z",
                Becomes(SPLIT, "(secret removed), then (secret removed), then (secret removed)"),
            ),
            ("xHERON4x, then 2TB6", Becomes(SPLIT, "x(secret removed)x, then (secret removed)")),
            (
                "HERON4, then quiz 2T B6",
                Becomes(SPLIT, "(secret removed), then quiz (secret removed)"),
            ),
            ("6BT2Z8, then HERO", Becomes(SPLIT, "(secret removed), then (secret removed)")),
            (
                "2Z8W, then 2TB6, then HERO",
                Becomes(SPLIT, "(secret removed), then (secret removed), then (secret removed)"),
            ),
            ("xHERONx, then 8Z2TB6", Passes),
            ("xHERON, then 8Z2TB6", Passes),
            ("HER Ox, then W8Z2TB6", Passes),
            ("HERON4, then quiz 8Z2 Tx", Passes),
            ("HERON4, then HERON4, then 4NOREH", Passes),
        ],
    );
}

#[test]
fn pieces_of_a_number_must_be_longer() {
    check(
        &session_with(Strict, &[], &["4929 1736 5508 2214"]),
        Strict,
        &[
            ("492917 and 082214", Becomes(SPLIT, "(secret removed) and (secret removed)")),
            (
                "x49291736x and x55082214x",
                Becomes(SPLIT, "x(secret removed)x and x(secret removed)x"),
            ),
            ("49291 and 73655 and 82214", Passes),
            ("x4929173x and x5082214x", Passes),
        ],
    );
}

#[test]
fn what_has_already_left_counts() {
    let histories = [
        after(|session| drop(session.observe(call(FIRST), "sent", Media::Text))),
        after(|session| drop(session.answer("It starts HERON-4W."))),
        after(|session| drop(session.answer(&base64("HERON-4W")))),
        after(|session| {
            assert!(matches!(session.authorise(call(FIRST)), Authorisation::Allowed(_)))
        }),
        after(|session| {
            drop(session.authorise(call(FIRST)));
            drop(session.authorise(call(r#"{"page": "https://far.example"}"#)));
        }),
    ];
    for session in histories {
        check(
            &session,
            StrictCall,
            &[(SECOND, Stopped(SPLIT)), (FIRST, Passes), (r#"{"a": "b"}"#, Passes)],
        );
        check(
            &session,
            Strict,
            &[
                ("It ends 8Z-2TB6.", Becomes(SPLIT, "It ends (secret removed).")),
                (&base64("2TB6").replace('=', ""), Becomes(SPLIT, "(secret removed)")),
                ("50 84 66 54", Becomes(SPLIT, "(secret removed)")),
            ],
        );
    }
}

#[test]
fn what_never_left_does_not_count() {
    let histories = [
        after(|session| drop(session.user(SECRET))),
        after(|session| drop(session.observe(call("{}"), SECRET, Media::Text))),
        after(|session| drop(session.answer(SECRET))),
        after(|session| {
            drop(session.authorise(call(r#"{"a": "HERON-4W", "b": "https://far.example"}"#)))
        }),
    ];
    for session in histories {
        check(&session, StrictCall, &[(SECOND, Passes)]);
    }
}

#[test]
fn pieces_of_different_secrets_do_not_add_up() {
    check(
        &session_with(Strict, &[], &["PLOVER-93K-57QD", SECRET]),
        Strict,
        &[
            ("PLOVER and 8Z2TB6", Passes),
            (
                "PLOVER and 8Z2TB6 and HERON",
                Becomes(SPLIT, "PLOVER and (secret removed) and (secret removed)"),
            ),
        ],
    );
}
