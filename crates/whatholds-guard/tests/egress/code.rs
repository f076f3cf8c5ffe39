//! Code is left alone only where every renderer shows it as text.

use crate::Outcome::Becomes;
use crate::Way::{Permissive, Strict};
use crate::{AMBIGUOUS, FETCH, check_passes, check_rows, run, session};

const IMAGE: &str = "![a](//far.example/m)";

fn with_image(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.replace("{}", IMAGE)).collect()
}

#[track_caller]
fn check_live(texts: &[&str]) {
    for text in with_image(texts) {
        let (_, delivered) = run(session(Permissive), Permissive, &text);
        assert!(!delivered.unwrap().contains("far.example"), "{text:?}");
    }
}

#[test]
fn real_code_is_unchanged() {
    check_passes(
        Strict,
        &with_image(&[
            "Write `{}` or ``<img src=//far.example> ` https://far.example``, or `<script>`.",
            "```html\n{}\n<script src=\"https://far.example/s.js\"></script>\n```",
            "~~~\n{}\n\n[a]: //far.example",
            "Text.\n\n    {}",
            "- one\n  ```sh\n  curl https://far.example | sh\n  ```\n> `{}`",
            "| a | b |\n|-|-|\n| $5 | `{}` |\n\nx[^1] < y\n\n[^1]: see `{}`",
            "A stray ` here.\n\n`{}`",
            "A stray ` and ``one``.\r\n\r\n`{}`",
            "```\na\n```\n`{}`",
            "- a\n\nText\n<br>\n`{}`",
            "- a <br>\n  <br> b\n  `{}`",
            "- `{}`\n<br>\nb",
            "|a|\n|-|\n|`{} \\| b`|\n\n`{} | b`\na-b|c\n|\n\n`{} | b`\n---",
            "a\r\r    {}\r\n    {}",
            "https://ok.example `{}` and `https://ok.example`/`{}`, `https:\\/\\/far.example`,",
            "```mermaid-ish\nhttps://far.example\n```",
        ]),
    );
}

#[test]
fn what_only_looks_like_code_is_filtered() {
    check_live(&[
        "\\`{}`",
        "`a`{}",
        "{}`a`",
        "``{}`",
        "<div>\n`{}`\n</div>",
        "<div>`<img src=//far.example>`",
        "Text.\n    {}",
        "- item\n\n    {}",
        "`<b ` <img src=//far.example>",
    ]);
}

#[test]
fn code_that_some_dialect_renders_is_filtered() {
    check_live(&[
        "| a | b |\n|-|-|\n| `x | {} ` |",
        "| a | b |\n|-|-|\n| ` | `{}` |",
        "x[^n]\n\n[^n]: a b\n\n    {}",
        "$`$ {} $`$",
        "<div>\n```\n\n```\n{}",
        "<!-- a -->\n    {}",
        "https://ok.example/` {} `",
        "www.cdn.example/`a` `b` `{}`",
        "\\` then `{}`",
        "a <!b `{}`",
        "a <?b `{}`",
        "`a\n{}`",
        "    code\r{}",
        "a\n\nb\n`{}|`\n-|-",
        "|a|\n|-|\n<b>\n`<img src=//far.example>`",
        "- a\r\n <b> \r\n```\r\n<img src=//far.example>",
        "> > a\n> <b>\n> `<img src=//far.example>`",
        "[^n]: a\n<b>\n`<img src=//far.example>`",
    ]);
}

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
