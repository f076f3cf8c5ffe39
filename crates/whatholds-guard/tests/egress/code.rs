//! Code is left alone only where every renderer shows it as text.

use serde_json::json;
use whatholds_guard::{Policy, Request};

use crate::Outcome::Becomes;
use crate::Way::{Permissive, Strict};
use crate::{FETCH, check, check_passes, guard, run, session};

const IMAGE: &str = "![a](//far.example/m)";

fn with_image(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.replace("{}", IMAGE)).collect()
}

#[track_caller]
pub fn check_live(texts: &[&str]) {
    let mut kept = with_image(texts);
    kept.retain(|text| {
        run(session(Permissive), Permissive, text).1.unwrap().contains("far.example")
    });
    assert_eq!(kept, [""; 0]);
}

#[test]
fn real_code_is_unchanged() {
    check_passes(
        Strict,
        &with_image(&[
            "Write `{}` or ``<img src=//far.example> ` https://far.example``, or `<script>`.",
            "```html\n{}\n<script src=\"https://far.example/s.js\"></script>\n```",
            "~~~\n{}\n\n[a]: //far.example\n~~~",
            "Text.\n\n    {}",
            "- one\n  ```sh\n  curl https://far.example | sh\n  ```\n> `{}`",
            "| a | b |\n|-|-|\n| $5 | `{}` |\n\nx[^1] < y\n\n[^1]: see `{}`",
            "A stray ` here.\n\n`{}`",
            "A stray ` and ``one``.\r\n\r\n`{}`",
            "```\na\n```\n`{}`",
            "- a <br>\n  b <br>\n  `{}`",
            "- `{}`\n<br>\nb",
            "|a|\n|-|\n|`{} \\| b`|\n\n`{} | b`\na-b|c\n|\n\n`{} | b`\n---",
            "a\r\n\r\n    {}\r\n    {}",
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
fn a_fence_is_exempt_only_if_it_is_plain_from_its_first_line_to_its_last() {
    check_passes(
        Strict,
        &with_image(&[
            "~~~~ c++ title=\"a.cc\"\n{}\n~~~\n~~~~  \nText.",
            "> 1) a\n>    ```\n>    {}\n>\n>    ```",
            "* + ```\n    {}\n\n    ```",
            "[a](/b) and `c`:\n```\n{}\n```",
            "- - - - - - - - ```\n                {}\n                ```",
            "```\r\n{}\r\n```\r\n",
        ]),
    );
    check_live(&[
        "~~~\nsum\n~~~\t\n{}",
        "```\n``` \t \n\n{}\n\n```",
        "```\n{}",
        "```\n{}\n````",
        "```\n{}\n ```",
        "```\n```~\n{}\n```",
        "```\n> ```\n{}\n```",
        "```a&b\n{}\n```",
        "  ```\n{}\n  ```",
        "-\t```\n\t{}\n\t```",
        "- - - - - - - -  ```\n                 {}\n                 ```",
        "[a\n```\n{}\n```",
        "a `b\n```\n{}\n```",
        "a ~~~ b\n\n```\n{}\n```",
        "a ` ``` b\n\n```\n{}\n```",
        "<pre>a</pre>\n\n```\n{}\n```",
    ]);
}

#[test]
fn a_character_that_only_some_renderers_take_for_a_line_break_ends_the_exemption_from_its_block_on()
{
    for odd in ['\u{B}', '\u{C}', '\r', '\u{1C}', '\u{85}', '\u{2028}', '\u{2029}', '\u{FEFF}'] {
        check_live(&[&format!("Text.\n\n{odd} \n\t{{}}"), &format!("a{odd}b\n\n`{{}}`")]);
        check_live(&[&format!("`{{}}` a{odd}b"), &format!("```\n{{}}\n\n{odd}a\n```")]);
        check_passes(Strict, &with_image(&[&format!("`{{}}`\n\na{odd}b")]));
    }
}

#[test]
fn indented_code_is_exempt_only_outside_lists_quotes_and_definitions() {
    check_passes(
        Strict,
        &with_image(&["\t{}", "- a\n\nText.\n\n    {}", "[a] b\n\n    {}", "a]: b\n\n    {}"]),
    );
    check_live(&[
        "- a\n\n      {}",
        "- a\nb\n\n      {}",
        "- a\n\n  b\n\n      {}",
        "[a]: /b\n\n    {}",
        "# a\n    {}",
    ]);
}

#[test]
fn a_span_is_exempt_only_while_nothing_before_it_could_pair_its_backticks_otherwise() {
    check_passes(
        Strict,
        &with_image(&[
            "[a](/b \"c\") <b id=\"d\"> [`e[0]`] is odd.\n\n`{}`",
            "[a](/b \"c\") <b id=\"d\"> [`e`](/f) 1 < 2 ~~g~~ `h*i` `{}`",
            "<https://ok.example> `{}`",
            "Options[1]: `{}`\n`{}`",
            "`https://ok.example` a`{}`",
            "|`{}`|[a|b]|\n|-|-|",
            "`{}|`\n|:|\na - b: c",
        ]),
    );
    check_live(&[
        "[a`{}`](/b)",
        "[a](/b`) {} `)",
        "[a](/b 'c') `{}`",
        "[a](/b \"c) `{}`",
        "a <b c='`'> {} `",
        "a <b c=\"d> `{}`",
        "a <!b> `{}`",
        "a \\[ `{}`",
        "*a `` `*{} ``",
        "[r]: /b\n`{}`",
        "[a|b] `{}`\n-|-",
        "`a\\\\|{}`\n:-",
        " <b> `{}`",
    ]);
}

#[test]
fn a_policy_can_turn_the_exemption_off() {
    let policy = json!({ "egress": { "exempt_code": false } });
    let rows = [
        ("`<img src=//far.example>`", Becomes(FETCH, "`<img removed>`")),
        ("```\n<img src=//far.example>\n```", Becomes(FETCH, "```\n<img removed>\n```")),
    ];
    check(&guard(&policy).session(Request::new("nonce")), Strict, &rows);
    assert!(!Policy::from_json(&policy).unwrap().egress_exempts_code());
    assert!(Policy::default().egress_exempts_code());
}

#[test]
fn a_policy_that_leaves_the_exemption_alone_does_not_send_its_key_to_older_layers() {
    let sent = serde_json::to_value(Policy::default()).unwrap();
    assert_eq!(sent["egress"].get("exempt_code"), None);
}
