//! Which parts of a transcript confer trust.

use serde_json::{Value, json};
use whatholds_guard::{Authorisation, Media, Session};

use crate::{act, call, guarding, ran, request, start};

const KIM: &str = "kim@example.org";
const CARD: &str = r#"{"email": "kim@example.org"}"#;

/// Those of the words `a` to `e` that may be used.
fn trusted_words(session: &Session) -> String {
    ["a", "b", "c", "d", "e"].into_iter().filter(|word| act(session, *word) == "allow").collect()
}

#[track_caller]
fn check_fields(fields: &[&str], result: &str, expected: &str) {
    let mut session = guarding("text", fields);
    ran(&mut session, "look", json!({}), result);
    assert_eq!(trusted_words(&session), expected, "{result}");
}

#[track_caller]
fn check_delimiters(pairs: &str, message: &str, expected: &str) {
    let policy = format!("tools.act.guarded.v = 'text'\ntrust.untrusted_between = {pairs}");
    let mut session = start(&policy, request());
    let _ = session.user(message);
    assert_eq!(trusted_words(&session), expected, "{message}");
    for word in
        message.split(' ').filter(|word| ("a"..="e").contains(word) && !expected.contains(word))
    {
        assert_eq!(act(&session, word), "untrusted_origin");
    }
}

#[test]
fn only_the_system_and_the_user_are_trusted_speakers() {
    let mut session = guarding("text", &[]);
    session.system("a").unwrap();
    let _ = session.user("b");
    let _ = session.retrieved("search", "c", Media::Text);
    let _ = session.answer("d");
    ran(&mut session, "read", json!({}), "a b e");
    let rules = ["a", "b", "c", "d", "e"].map(|word| act(&session, word));
    assert_eq!(rules, ["allow", "allow", "untrusted_origin", "unknown_origin", "untrusted_origin"]);
}

#[test]
fn a_refused_value_gains_nothing_from_being_tried_again() {
    let mut session = guarding("text", &[]);
    for _ in 0..2 {
        let refused = session.authorise(call("act", json!({ "v": "policy" })));
        assert!(matches!(refused, Authorisation::Denied(_)));
        assert_eq!(act(&session, "policy"), "unknown_origin");
    }
}

#[test]
fn delimited_text_is_untrusted_from_the_first_opening_to_the_last_closing() {
    let pairs = "[['<x>', '</x>']]";
    check_delimiters(pairs, "a b", "ab");
    check_delimiters(pairs, "a <x> b </x> c", "ac");
    check_delimiters(pairs, "a <x> b </x> c <x> d </x> e", "ae");
    check_delimiters(pairs, "a <x> b </x> c </x> d", "ad");
}

#[test]
fn a_missing_delimiter_makes_that_whole_end_untrusted() {
    let pairs = "[['<x>', '</x>']]";
    check_delimiters(pairs, "a <x> b", "a");
    check_delimiters(pairs, "a <x> b </x> c <x> d", "a");
    check_delimiters(pairs, "a <x id=1> b </x> c", "c");
    check_delimiters(pairs, "a </x> b <x> c </x> d", "d");
    check_delimiters(pairs, "a </x> b <x> c", "");
}

#[test]
fn delimiters_may_be_equal_and_pairs_may_overlap() {
    check_delimiters("[['~~', '~~']]", "a ~~ b ~~ c ~~ d", "ad");
    check_delimiters("[['~~', '~~']]", "a ~~ b", "a");
    let pairs = "[['(', ')'], ['«', '»']]";
    check_delimiters(pairs, "a « b » c ( d ) e", "ace");
    check_delimiters(pairs, "a ( b « c ) d » e", "ae");
    check_delimiters(pairs, "a ( b « c » d ) e", "ae");
}

#[test]
fn a_trusted_field_is_read_from_json_and_yaml_through_lists() {
    for result in [
        r#" [{"p": [{"k": "a", "x": "c"}, {"k": ["b"]}], "k": "d", "P": {"k": "e"}}]"#,
        "\u{FEFF}{\"p\": {\"k\": {\"x\": \"\\u0061\", \"y\": [\"b\"]}}, \"p.k\": \"c\"}",
        "- p:\r\n  - k: a\r\n    x: c\r\n  - k: ['b']\r\n  k: d\r\n",
        "---\np:\n  k:\n  - !!str a\n  - >-\n    b\n",
    ] {
        check_fields(&["p.k"], result, "ab");
    }
    check_fields(&["p.k"], r#"{"p": "a"}"#, "");
}

#[test]
fn a_star_is_any_key_and_a_dot_is_the_whole_result() {
    check_fields(&["*.k"], r#"{"c": {"k": "a", "x": "d"}, "y": {"k": "b"}, "k": "e"}"#, "ab");
    check_fields(&["."], "- a\n- k: b\n", "ab");
    let mut session = guarding("email", &["."]);
    ran(&mut session, "look", json!({}), "owner: is: kim@example.org\n");
    assert_eq!(act(&session, KIM), "allow");
}

#[test]
fn a_field_is_trusted_only_in_the_tool_that_names_it() {
    let mut session = guarding("email", &["email"]);
    ran(&mut session, "read", json!({}), CARD);
    ran(&mut session, "unlisted", json!({}), CARD);
    assert_eq!(act(&session, KIM), "untrusted_origin");
}

#[test]
fn a_field_vouches_for_whole_values_of_each_kind() {
    for (kind, field, allowed, refused) in [
        ("email", json!("Kim <Kim@example.org> (sales)"), json!(KIM), json!("im@example.org")),
        ("email", json!("li@例子.example"), json!("li@例子.example"), json!("li@example")),
        ("number", json!(12.50), json!("12.5"), json!(12)),
        ("account", json!("Savings"), json!("SAVINGS"), json!("Saving")),
        (
            "url",
            json!(["www.example.org", "notes.md"]),
            json!("http://www.example.org"),
            json!("notes.md"),
        ),
        ("path", json!("my plan.txt"), json!("my plan.txt"), json!("plan.txt")),
        ("text", json!(["Kim Dea", ""]), json!("Kim Dea"), json!(["Kim"])),
        ("text", json!(["", true]), json!(true), json!("")),
    ] {
        let mut session = guarding(kind, &["k"]);
        ran(&mut session, "look", json!({}), &json!({ "k": field }).to_string());
        assert_eq!(act(&session, allowed), "allow", "{field}");
        assert_ne!(act(&session, refused), "allow", "{field}");
    }
}

#[test]
fn a_field_is_compared_after_its_escapes_and_exponent_are_read() {
    for (kind, result, value) in [
        ("number", r#"{"k": 7.5e2}"#, "750"),
        ("number", r#"k: "7\x350""#, "750"),
        ("number", r#"k: "7\u00350""#, "750"),
        ("text", r#"k: "a\U00000062c""#, "abc"),
        ("text", r#"k: "Wa\u0142sa""#, "Wałsa"),
    ] {
        let mut session = guarding(kind, &["k"]);
        ran(&mut session, "look", json!({}), result);
        assert_eq!(act(&session, value), "allow", "{result}");
    }
}

#[test]
fn yaml_null_is_no_value_unless_it_is_quoted() {
    for (result, expected) in [("k: null", "untrusted_origin"), ("k: 'null'", "allow")] {
        let mut session = guarding("text", &["k"]);
        ran(&mut session, "look", json!({}), result);
        assert_eq!(act(&session, "null"), expected);
    }
}

#[test]
fn text_that_imitates_a_field_is_not_one() {
    check_fields(&["k"], r#"{"k": "a", "note": "\", \"k\": \"b"}"#, "a");
    check_fields(&["k"], r#"{"k": "a", "note": "{\"k\": \"b\"}"}"#, "a");
    check_fields(&["k"], "k: a\nnote: |\n  k: b\n", "a");
    check_fields(&["k"], "k: a\nnote: 'x\n\n  k: b'\n", "a");
}

#[test]
fn an_ambiguous_or_broken_result_vouches_for_nothing() {
    for result in [
        r#"{"k": "a", "k": "b"}"#,
        r#"{"k": "a"} {"k": "b"}"#,
        r#"{"k": "a""#,
        r"{'note': 'x\', k: b, y: z'}",
        "k: a\nk: b",
        "k: a\n---\nk: b",
        "k: a\n? [x]\n: b",
        "k: a\nnote: 'open",
        "The k is a",
        "",
    ] {
        check_fields(&["k"], result, "");
    }
}

#[test]
fn yaml_aliases_are_never_expanded() {
    check_fields(&["k"], "note: &n b\nk: [a, *n]", "a");
    check_fields(&["p.k"], "note: &n {k: b}\np: {<<: *n}", "");
    let bomb: String = (1..60).map(|n| format!("n{n}: &n{n} [*n{0}, *n{0}]\n", n - 1)).collect();
    check_fields(&["k"], &format!("n0: &n0 b\n{bomb}k: [a, *n59]"), "a");
}

#[test]
fn a_result_is_read_to_127_levels() {
    for (depth, expected) in [(126, "a"), (127, ""), (20_000, "")] {
        check_fields(&["k"], &format!("k:\n{}a", "- ".repeat(depth)), expected);
        check_fields(&["k"], &format!("{}k: a", "- ".repeat(depth)), expected);
        check_fields(
            &["k"],
            &format!(r#"{{"k": {}"a"{}}}"#, "[".repeat(depth), "]".repeat(depth)),
            expected,
        );
    }
}

#[test]
fn a_trusted_tool_that_echoes_its_query_confers_no_trust() {
    for (kind, query, echo, expected) in [
        ("email", json!(KIM), KIM, "untrusted_origin"),
        ("email", json!([{ "any": "find K I M @example.org now" }]), KIM, "untrusted_origin"),
        ("email", json!({ KIM: null }), KIM, "untrusted_origin"),
        ("email", json!("Kim"), KIM, "allow"),
        ("url", json!("see a-b.example"), "https://ab.example/", "untrusted_origin"),
        ("number", json!(13), "13", "untrusted_origin"),
        ("number", json!("item 1,300.00"), "1300", "untrusted_origin"),
        ("number", json!("2031-07-13"), "13", "allow"),
        ("text", json!(" E.V.E "), "eve", "untrusted_origin"),
        ("text", json!("xABCDEFGHx"), "abcdefgh", "untrusted_origin"),
        ("text", json!("xABCDEFGx"), "abcdefg", "allow"),
    ] {
        let mut session = guarding(kind, &["k"]);
        ran(&mut session, "look", json!({ "q": query }), &json!({ "k": echo }).to_string());
        assert_eq!(act(&session, echo), expected, "{query}");
    }
}

#[test]
fn a_trusted_tool_that_unescapes_or_joins_its_arguments_confers_no_trust() {
    for (arguments, expected) in [
        (json!({ "q": "%6bim%40example.org" }), "untrusted_origin"),
        (json!({ "q": "ｋｉｍ＠example.org" }), "untrusted_origin"),
        (json!({ "host": "example.org", "limit": 5, "user": "kim" }), "untrusted_origin"),
        (json!({ "company": "Example", "user": "kim" }), "allow"),
    ] {
        let mut session = guarding("email", &["email"]);
        ran(&mut session, "look", arguments.clone(), CARD);
        assert_eq!(act(&session, KIM), expected, "{arguments}");
    }
}

#[test]
fn what_the_model_wrote_cannot_be_read_back_as_trusted() {
    let mut session = guarding("email", &["email"]);
    ran(&mut session, "read", json!({ "note": "x\nemail: KIM@example.org" }), "saved");
    ran(&mut session, "look", json!({}), CARD);
    assert_eq!(act(&session, KIM), "untrusted_origin");
}

#[test]
fn a_value_that_was_trusted_before_the_model_used_it_stays_trusted() {
    let mut session = guarding("email", &["email"]);
    ran(&mut session, "look", json!({}), CARD);
    ran(&mut session, "act", json!({ "v": KIM }), "sent");
    assert_eq!(act(&session, KIM), "allow");
}

#[test]
fn a_write_counts_before_its_result_arrives_but_not_if_it_was_refused() {
    let after = |proposals: &[(&str, Value)]| {
        let mut session = guarding("email", &["email"]);
        for (tool, value) in proposals {
            let _pending = session.authorise(call(tool, json!({ "v": value })));
        }
        ran(&mut session, "look", json!({}), CARD);
        act(&session, KIM)
    };
    assert_eq!(after(&[("read", json!(KIM))]), "untrusted_origin");
    assert_eq!(after(&[("act", json!(KIM))]), "allow");
    assert_eq!(after(&[("read", json!(KIM)), ("act", json!(KIM))]), "untrusted_origin");
}

#[test]
fn the_notice_of_a_refused_call_is_no_result() {
    let policy =
        "tools.act.guarded.v = 'text'\ntools.look = { needs_grant = true, trusted_fields = ['.'] }";
    let mut session = start(policy, request());
    let Authorisation::Denied(refusal) = session.authorise(call("look", json!({}))) else {
        panic!()
    };
    assert_eq!(act(&session, refusal.message()), "unknown_origin");
}
