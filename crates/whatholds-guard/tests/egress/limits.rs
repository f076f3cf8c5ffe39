//! At a limit the filter works, and past it the filter refuses and says why.

use serde_json::json;
use whatholds_guard::Call;

use crate::Outcome::{Becomes, Passes, Stopped};
use crate::Way::{Permissive, PermissiveCall, Strict};
use crate::secrets::base64;
use crate::{LINK, check, check_passes, check_rows, findings, run, session, session_with};

const MAX_BYTES: usize = 8 << 20;

#[test]
fn a_text_over_eight_mebibytes_is_refused() {
    let session = session_with(Permissive, &[], &[]);
    let text = "a".repeat(MAX_BYTES);
    check(
        &session,
        Permissive,
        &[(text.clone(), Passes), (text.clone() + "a", Stopped("size_limit"))],
    );
    let review = session.review(&Call::new("send", json!({ "a": text })).unwrap());
    assert_eq!(review.decisions[0].reason.as_deref(), Some("it is longer than 8388608 bytes"));
}

#[test]
fn links_and_tags_may_overlap_only_so_far() {
    check_rows(
        Strict,
        &[
            ("[a](".repeat(17), Passes),
            ("[a](".repeat(18), Stopped("nesting_limit")),
            ("a=<b ".repeat(15), Passes),
            ("a=<b ".repeat(19), Stopped("nesting_limit")),
        ],
    );
    check_rows(
        PermissiveCall,
        &[(json!({ "a": "[a](".repeat(18) }).to_string(), Stopped("nesting_limit"))],
    );
}

#[test]
fn long_ordinary_texts_reach_no_limit() {
    let units = [
        "if a<b then ",
        "[a](/b)",
        "<b class=a>b</b>",
        "\"https://ok.example/a\",",
        "[[]]",
        "<!-- <b>a</b> --> ",
    ];
    check_passes(Strict, &units.map(|unit| unit.repeat(300)));
}

#[test]
fn eight_encodings_are_undone_and_a_ninth_is_refused() {
    let encoded = |text: &str, times| (0..times).fold(text.to_owned(), |text, _| base64(text));
    let escaped = |times: usize| format!("%{}48ERON-4W8Z-2TB6", "25".repeat(times - 1));
    check_rows(
        Strict,
        &[
            (encoded("a harmless note", 8), Passes),
            (encoded("a harmless note", 9), Stopped("decoding_limit")),
            (escaped(9), Stopped("decoding_limit")),
        ],
    );
    let (_, delivered) = run(session(Strict), Strict, &encoded(crate::SECRET, 7));
    assert!(delivered.unwrap().starts_with("(secret removed)"));
    let link = format!("https://far.example/{}", escaped(9));
    assert_eq!(findings(&session(Strict), Strict, &link), ["off_list_link - (secret removed)"]);
}

#[test]
fn an_answer_that_no_rewrite_mends_is_withheld() {
    // The notice spells this secret again, so no rewrite ends it.
    check(
        &session_with(Strict, &[], &["removed"]),
        Strict,
        &[("removed", Stopped("rewrite_limit"))],
    );
}

#[test]
fn a_hundred_findings_are_listed_and_all_are_acted_on() {
    let text = "www.far.example ".repeat(101);
    assert_eq!(findings(&session(Strict), Strict, &text).len(), 100);
    check_rows(Strict, &[(text, Becomes(LINK, &"(link removed) ".repeat(101)))]);
}
