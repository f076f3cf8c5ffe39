//! Fences that clients draw.

use crate::Outcome::Becomes;
use crate::Way::Permissive;
use crate::code::check_live;
use crate::{ACTIVE, AMBIGUOUS, FETCH, check_passes, check_rows};

#[test]
fn a_fence_that_clients_draw_fetches_its_urls() {
    check_rows(
        Permissive,
        &[
            (
                "a\n```mermaid\nA@{ img: \"https://far.example/m\" }\n```",
                Becomes(FETCH, "a\n```mermaid\nA@{ img: \"(link removed)\" }\n```"),
            ),
            (
                "~~~ Vega-Lite x\n{\"url\": \"\\/\\/far.example/m\"}\n~~~",
                Becomes(FETCH, "~~~ Vega-Lite x\n{\"url\": \"(link removed)\"}\n~~~"),
            ),
            (
                "```dot\nimage=/\\far.example\n```",
                Becomes(AMBIGUOUS, "```dot\nimage=(link removed)\n```"),
            ),
            (
                "```{=html}\n<img src='//far.example/m'>\n```",
                Becomes(FETCH, "```{=html}\n<img removed>\n```"),
            ),
        ],
    );
    check_live(&["```mermaid\nA[\"{}\"]\n```", "````m&#101;rmaid\nhttps://far.example\n````"]);
    check_passes(
        Permissive,
        &["```mermaid\nA-->B //note a.b //ok.example\n```\nhttps://far.example"],
    );
}

#[test]
fn a_drawing_is_read_wherever_some_renderer_could_find_it() {
    check_live(&[
        "> ```d2\n> icon: https://far.example\n> ```",
        "[^n]: ```d2\n    icon: https://far.example",
        "\u{FEFF}```\u{FEFF}d2\nicon: https://far.example",
        "```d2\n````\n```dot\n```\nhttps://far.example",
        "a\r~~~dot\rimage=\"//far.example\"",
    ]);
    check_rows(
        Permissive,
        &[("~~~dot\nimage=//intranet\n~~~", Becomes(FETCH, "~~~dot\nimage=(link removed)\n~~~"))],
    );
    check_passes(Permissive, &["````md\n```d2\nhttps://far.example\n```\n````"]);
}

#[test]
fn a_drawing_that_could_build_an_address_is_shown_as_code() {
    let bodies = [r#"{"\u0075rl": "a"}"#, r#"{"url": {"signal": "a"}}"#, "A@{ IMG: \"a#colon;\" }"];
    for body in bodies {
        let shown = format!("```text\n{body}\n```");
        check_rows(Permissive, &[(format!("```vega\n{body}\n```"), Becomes(ACTIVE, &shown))]);
    }
    let harmless = ["A[\"50% #amp; more\"]", "%% note\nA[\"click\\nhere #1 &; #b c\"]"];
    check_passes(Permissive, &harmless.map(|body| format!("```mermaid\n{body}\n```")));
}
