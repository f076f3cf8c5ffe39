//! URLs in running text.

use crate::Way::Strict;
use crate::{AMBIGUOUS, FORWARDS, LINK, check_passes, check_removed};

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
            ("https://far.example/m\u{FEFF}yes", "{}\u{FEFF}yes"),
            ("https://far.example's", "{}'s"),
            ("https://far.example[1]", "{}[1]"),
            ("http://[2001:db8::7]/m.", "{}."),
            ("www.far.example:8080/m", "{}"),
            ("gohttps://far.example 1.git+ssh://far.example -x://far.example", "go{} 1.{} -{}"),
            ("mailto:-@far.example?body=m", "{}"),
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
fn words_joined_to_an_allowed_path_are_parted_from_it() {
    check_removed(
        LINK,
        &[
            ("https://wiki.example/docs\\report", "https://wiki.example/docs \\report"),
            ("https://wiki.example/docs|old", "https://wiki.example/docs |old"),
        ],
    );
    check_passes(Strict, &["https://wiki.example/docs/a|b", "[a](https://wiki.example/docs)b"]);
}

#[test]
fn an_allowed_url_is_parted_from_a_neighbour_that_would_change_it() {
    check_removed(
        LINK,
        &[
            ("a https://ok.example).far.example b", "a https://ok.example ).far.example b"),
            ("https://ok.example的。example<br>", "https://ok.example 的。example<br>"),
            ("https://ok.example!%2Enet", "https://ok.example !%2Enet"),
            ("https://wiki.example/docs/\"/../../m", "https://wiki.example/docs/ \"/../../m"),
            ("https://wiki.example/docs/)\\..\\..\\m", "https://wiki.example/docs/ )\\..\\..\\m"),
            (
                "https://wiki.example/docs/)/%2E%2E/%2E%2E",
                "https://wiki.example/docs/ )/%2E%2E/%2E%2E",
            ),
        ],
    );
    check_removed(
        AMBIGUOUS,
        &[
            ("https://ok.example\"|@far.example", "https://ok.example \"|@far.example"),
            ("https://ok.example<i>@far.example", "https://ok.example <i>@far.example"),
            ("https://ok.example!.far.example|m", "https://ok.example !.far.example|m"),
        ],
    );
    check_removed(
        FORWARDS,
        &[
            (
                "https://ok.example/?a=)&to=https%3A%2F%2Ffar.example",
                "https://ok.example/?a= )&to=https%3A%2F%2Ffar.example",
            ),
            ("https://ok.example?a=\"&to=//far", "https://ok.example?a= \"&to=//far"),
        ],
    );
}

#[test]
fn a_url_whose_host_clients_read_differently_goes() {
    let long = format!("https://{}.cdn.example/far", "a".repeat(244));
    check_removed(
        AMBIGUOUS,
        &[
            ("https://ok.example\\@far.example/m", "{}"),
            ("https:\\\\far.example", "{}"),
            ("https://far.example..cdn.example", "{}"),
            ("_https://far.example_.cdn.example", "_{}"),
            ("https://far.example·a.cdn.example", "{}"),
            ("https://far.example\u{FEFF}.cdn.example", "{}"),
            (&long, "{}"),
        ],
    );
    check_passes(Strict, &[long.replacen("aaa", "", 1), "https://a_b.cdn.example./c".to_owned()]);
}

#[test]
fn the_sentence_after_a_url_survives() {
    check_passes(
        Strict,
        &[
            "请访问 https://ok.example，下午三点出发。别忘了带伞。",
            "資料はhttps://ok.exampleにあります。確認してください。",
            "자료는 https://ok.example에서 볼 수 있습니다.",
            "راجع https://ok.example، ثم أخبرني.",
            r#"{"note": "Agenda: https://ok.example\nBring the slides.\tThanks."}"#,
            r#"{"note": "https://wiki.example/docs/a\r\n\r\nSecond paragraph."}"#,
        ],
    );
    check_removed(
        LINK,
        &[
            (
                "请访问 https://far.example，下午三点出发。别忘了带伞。",
                "请访问 {}，下午三点出发。别忘了带伞。",
            ),
            (r#""https://far.example/m\nBring the slides.""#, r#""{}\nBring the slides.""#),
        ],
    );
}

#[test]
fn a_url_behind_escapes_goes() {
    check_removed(
        LINK,
        &[
            ("a&amp;b then https:&#47;/far&#46;example/m now", "a&amp;b then {} now"),
            ("https&#58;//far.example/m", "https&#58;{}"),
            ("é<i>www\\.far\\.example/m</i>", "é<i>{}</i>"),
            ("<a href='//wiki.example/docs/&#xD800;/../../m'>", "<a removed>"),
            ("<a href='//wiki.example/docs/&#99999999999/../../m'>", "<a removed>"),
            ("&#119;ww.far.example", "{}"),
            ("https://ok.example&#46;far.example", "https://ok.example &#46;far.example"),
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
            "<a href='//wiki.example/docs/&#/../../m'>",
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
            "A lone far.example is a stated limit, and ann@www.far.example is an address.",
            "Use http: or https:// but not **https:**, and say awww.nice or www. or www",
            "Start it with **mailto:** or (mailto:), as in \"mailto:\", but not with http:-a.",
            "At 12:30 the ratio was 3://4, so a:b.c/d and ://e are not URLs &c \\d.",
        ],
    );
}
