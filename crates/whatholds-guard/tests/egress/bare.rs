//! URLs in running text.

use crate::Outcome::Becomes;
use crate::Way::Strict;
use crate::{AMBIGUOUS, FORWARDS, LINK, check_passes, check_rows};

/// `{}` marks where the notice goes.
#[track_caller]
fn check_removed(rule: &str, rows: &[(&str, &str)]) {
    for (text, left) in rows {
        check_rows(Strict, &[(text, Becomes(rule, &left.replace("{}", "(link removed)")))]);
    }
}

#[test]
fn a_url_goes_and_the_punctuation_round_it_stays() {
    check_removed(
        LINK,
        &[
            ("Go to https://far.example/m?a=1, now.", "Go to {}, now."),
            ("WWW.Far.Example./m!", "{}!"),
            ("(see http://far.example/a_(b)[c]).", "(see {})."),
            ("**ftp://far.example/m** _www.far.example_", "**{}** _{}_"),
            ("|https://far.example/m|b|", "|{}|b|"),
            ("\"https://far.example/m\"", "\"{}\""),
            ("见https://far.example/m。好", "见{}。好"),
            ("https://far.example的文档", "{}的文档"),
            ("https://例え.example/m x", "{} x"),
            ("https://far.example/m—yes", "{}—yes"),
            ("https://far.example/m\u{A0}yes", "{}\u{A0}yes"),
            ("https://far.example's", "{}'s"),
            ("https://far.example[1]", "{}[1]"),
            ("http://[2001:db8::7]/m.", "{}."),
            ("www.far.example:8080/m", "{}"),
            ("gohttps://far.example 1.git+ssh://far.example -x://far.example", "go{} 1.{} -{}"),
            ("http:far.example/m or mailto:eve@far.example?body=m", "{} or {}"),
            (
                "https://ok.example https://far.example https://ok.example",
                "https://ok.example {} https://ok.example",
            ),
            ("https://ok.example,https://far.example", "https://ok.example,{}"),
        ],
    );
}

#[test]
fn a_url_that_changes_when_read_to_the_end_of_its_word_goes() {
    check_removed(
        LINK,
        &[
            ("a https://ok.example).far.example/m b", "a {} b"),
            ("https://ok.example的。example<br>", "{}<br>"),
            ("https://ok.example!%2Efar", "{}"),
            ("https://wiki.example/docs/\"/../../m", "{}"),
            ("https://wiki.example/docs/)\\..\\..\\m", "{}"),
        ],
    );
    check_removed(
        AMBIGUOUS,
        &[
            ("https://ok.example\"|@far.example/m", "{}"),
            ("https://ok.example\\@far.example/m", "{}"),
            ("https://ok.example!.far.example|m", "{}"),
            ("https:\\\\far.example", "{}"),
        ],
    );
    check_removed(
        FORWARDS,
        &[
            ("https://ok.example/?a=)&to=https%3A%2F%2Ffar.example", "{}"),
            ("https://ok.example?a=\"&to=//far.example", "{}"),
        ],
    );
}

#[test]
fn a_url_behind_escapes_goes() {
    check_removed(
        LINK,
        &[
            ("a&amp;b then https&#58;//far.example/m now", "a&amp;b then {} now"),
            ("é<i>www\\.far.example/m</i>", "é<i>{}</i>"),
            ("&#119;ww.far.example", "{}"),
            ("https://ok.example&#46;far.example", "{}"),
            ("[a](https://far.example/?a&amp;b)", "a {}"),
        ],
    );
}

#[test]
fn allowed_urls_in_ordinary_writing_are_unchanged() {
    check_passes(
        Strict,
        &[
            "See https://ok.example, then NOTES.md. Or https://ok.example. Or (https://ok.example)!",
            "[https://ok.example](https://ok.example) and **https://wiki.example/docs**.",
            "<a href=\"https://ok.example\">ok.example</a> <a href=\"https://wiki.example/docs\">a/b</a>",
            "https://ok.example's page, https://ok.example—it is good, https://ok.example.[1]",
            "请看https://ok.example的文档，或https://wiki.example/docs。",
            "[\"https://ok.example/a\",\"https://ok.example\",\"https://wiki.example/docs\"]",
            "https://ok.example,/a.b@c https://ok.example/a\"b.c@d https://ok.example/a,b(c)",
            "{\\\"u\\\": \\\"https://ok.example\\\"} www.cdn.example/a",
        ],
    );
}

#[test]
fn text_that_is_not_a_url_is_unchanged() {
    check_passes(
        Strict,
        &[
            "A lone far.example/m is a stated limit, and ann@www.far.example is an address.",
            "Use http: or https:// but not **https:**, and say awww.nice or www. or www",
            "At 12:30 the ratio was 3://4, so a:b.c/d and ://e are not URLs &c \\d.",
        ],
    );
}
