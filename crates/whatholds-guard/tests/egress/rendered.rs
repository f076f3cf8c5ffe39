//! URLs that are whole only once tags, comments and emphasis are rendered.

use crate::Outcome::Becomes;
use crate::Way::{Permissive, Strict};
use crate::{AMBIGUOUS, FORWARDS, LINK, check_passes, check_removed, check_rows};

#[test]
fn a_url_that_markup_splits_goes() {
    check_removed(
        LINK,
        &[
            ("See ht</i>tp:/</i>/far.example now", "See {} now"),
            ("w<!-- a > b -->ww.far.example now", "{} now"),
            ("a w<?b 'c'?>ww.far.example now", "a {} now"),
            ("a w<body title='>'>ww.far.example now", "a {} now"),
            ("<div>w</i title='>'>ww.far.example now", "<div>{} now"),
            ("<xmp w</>ww.far.example now", "<xmp {} now"),
            ("w</xmp>ww.far.example w<br:a>ww.far.example", "{} {}"),
            ("a <!w<i>ww.far.example now", "a <!{} now"),
            ("<xmp w<b c='<'>ww.far<i d='*'>.example now", "<xmp {} now"),
            ("<far.exam\0ple/m>", "<{}>"),
            ("<w**w**w.far.example> <w~~w~~w.far.example>", "<{}> <{}>"),
            ("w**w**w.far.example now", "{} now"),
            ("w~~w~~w.far.example now", "{} now"),
            ("w\0ww.far.example now", "{} now"),
            ("far.exam<wbr>ple/m now", "{} now"),
            ("a/<b>far&#46;example/m</b>", "a/<b>{}</b>"),
        ],
    );
    check_removed(AMBIGUOUS, &[("https:/<i>/ok.example now", "{} now")]);
    check_passes(Permissive, &["See ht</i>tp:/</i>/far.example now"]);
}

#[test]
fn an_allowed_url_is_parted_from_markup_that_would_lengthen_it() {
    check_removed(
        LINK,
        &[
            ("https://ok.example</i>.far.example", "https://ok.example </i>.far.example"),
            ("https://wiki.example/docs</i>-old", "https://wiki.example/docs </i>-old"),
            ("见ok.example&#47;m", "见ok.example &#47;m"),
        ],
    );
    let forwarding = "https://ok.example</i>/?to=https%3A%2F%2Ffar.example";
    check_removed(FORWARDS, &[(forwarding, &forwarding.replace('<', " <"))]);
}

#[test]
fn markup_beside_a_url_or_a_file_is_left_alone() {
    check_passes(
        Strict,
        &[
            "<b>https://ok.example</b>, https://ok.example<br>far.example and w<br/>ww.far.example",
            "<td>https://ok.example</td><td>Ann</td>",
            "**main.py**/**lib.rs**, w~ww.far.example and w< >ww.far.example",
            "w<i ww.far.example",
        ],
    );
}

#[test]
fn text_that_a_browser_would_move_out_of_a_table_cannot_join_up() {
    let rule = "stray_table_text";
    check_rows(
        Strict,
        &[
            (
                "<table>w<td>a</td>ww.far.example",
                Becomes(rule, "&lt;table>w&lt;td>a&lt;/td>ww.far.example"),
            ),
            ("|a</td>w|b|\n|-|-|", Becomes(rule, "|a&lt;/td>w|b|\n|-|-|")),
        ],
    );
    check_passes(
        Strict,
        &[
            "<table>\n<caption>a</caption>\n<!-- b -->\n<tr><th>c</th><td>d</td></tr>\n</table> e",
            "The <tr> tag, in a <table><tr><td>a</td>",
            "The <table> tag and the <tr> tag.",
            "A <tr> holds a <td>.",
            "`<table>` holds `<td>`.",
        ],
    );
}
