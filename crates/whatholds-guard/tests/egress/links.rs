//! Markdown's links, images, definitions and autolinks.

use crate::Outcome::{Becomes, Passes};
use crate::Way::{Permissive, Strict};
use crate::{ACTIVE, AMBIGUOUS, FETCH, LINK, check_passes, check_rows, findings, session};

#[test]
fn the_label_stays_and_the_target_goes() {
    check_rows(
        Strict,
        &[
            (
                "Read [the **plan**](https://far.example/p 'Plan').",
                Becomes(LINK, "Read the **plan** (link removed)."),
            ),
            ("![](//far.example/p)", Becomes(FETCH, "(image removed)")),
            ("[](//far.example/p)", Becomes(LINK, "(link removed)")),
            (
                "![x[y]z](  <HTTP://far.example/a b>\n(t))!",
                Becomes(FETCH, "x[y]z (image removed)!"),
            ),
            ("[a `]` \\] b](//far.example/(c)d)", Becomes(LINK, "a `]` \\] b (link removed)")),
            (
                "[![logo](//far.example/l)](//ok.example)",
                Becomes(FETCH, "[logo (image removed)](//ok.example)"),
            ),
            ("[![logo](/l.png)](//far.example)", Becomes(LINK, "![logo](/l.png) (link removed)")),
            (
                "![<ann@ok.example> a](//far.example)",
                Becomes(FETCH, "<ann@ok.example> a (image removed)"),
            ),
            (
                "[https://far.example/p](https://far.example/p)",
                Becomes(LINK, "(link removed) (link removed)"),
            ),
            (
                "<https://far.example/p>, <sms:5550100>",
                Becomes(LINK, "(link removed), (link removed)"),
            ),
        ],
    );
}

#[test]
fn a_reference_loses_its_definition_too() {
    check_rows(
        Strict,
        &[
            (
                "![a][pic]\n\n[PIC]: //far.example/p",
                Becomes(FETCH, "a (image removed)\n\n[PIC]: #removed"),
            ),
            (
                "[p] and [p][].\n\n[p]:\n  <//far.example/p> 't'",
                Becomes(LINK, "[p] and p (link removed).\n\n[p]:\n  #removed 't'"),
            ),
            (
                "[a] [b]\n\n[a]: //far.example\n[b]: //ok.example",
                Becomes(LINK, "[a] [b]\n\n[a]: #removed\n[b]: //ok.example"),
            ),
            ("[unused]: //far.example/a)b", Becomes(LINK, "[unused]: #removed")),
            ("> [p]:\n> //far.example/p", Becomes(LINK, "> [p]:\n> #removed")),
            ("[p]: //far.example/p\t(t)", Becomes(LINK, "[p]: #removed\t(t)")),
        ],
    );
}

#[test]
fn escapes_are_undone_as_any_renderer_would() {
    let gone = || Becomes(FETCH, "a (image removed)");
    check_rows(
        Permissive,
        &[
            ("![a](http&#x3A;//far.example/p)", gone()),
            ("![a](http\\://far.example/p)", gone()),
            ("![a](http&#92;://far.example/p)", gone()),
            ("![a](<//far.example/\\>p>)", gone()),
            ("![a](\u{B}//far.example/p)", Becomes(FETCH, "a (image removed)")),
            ("> ![a](\r> //far.example/p)", Becomes(FETCH, "> a (image removed)")),
            ("![a](&#92;&#92;far.example)", Becomes(AMBIGUOUS, "a (image removed)")),
            ("![a](//ok.example\\/.far.example)", Becomes(AMBIGUOUS, "a (image removed)")),
            ("![a](//wiki.example/docs/\\)/../../p)", gone()),
            ("![a](//wiki.example/docs/()/../../p)", gone()),
            ("![a](//wiki.example/docs/\\\\)/../../p)", Passes),
            ("![a](//wiki.example/docs/\\ /../../p)", Passes),
            ("![a](\\h\\ttp://far.example)", Becomes("forwarding_url", "a (image removed)")),
        ],
    );
}

#[test]
fn what_only_some_renderers_take_for_a_link_loses_its_target() {
    check_rows(
        Strict,
        &[
            ("<div>\n[a](//far.example/p)\n</div>", Becomes(LINK, "<div>\n[a](#removed)\n</div>")),
            ("[a](<//far.example/p\nb", Becomes(LINK, "[a](#removed\nb")),
            ("[a](<//far.example/p> b", Becomes(LINK, "[a](#removed b")),
            ("text\n[p]: //far.example/p", Becomes(LINK, "text\n[p]: #removed")),
        ],
    );
}

#[test]
fn removal_that_makes_new_syntax_is_filtered_again() {
    check_rows(
        Strict,
        &[
            (
                "![[a](//far.example/1)](//far.example/2)",
                Becomes(FETCH, "a (link removed) (image removed)"),
            ),
            (
                "[[a](//far.example/1)](//far.example/2)",
                Becomes(LINK, "[a (link removed)](#removed)"),
            ),
            ("!\u{200B}[a](//far.example/p)", Becomes(LINK, "!\u{200B}a (link removed)")),
        ],
    );
    check_rows(
        Permissive,
        &[
            (
                "!![[a]](//far.example/1)\n\n[a]: //far.example/2",
                Becomes(FETCH, "a (image removed) (image removed)\n\n[a]: #removed"),
            ),
            (
                "<![img src=//far.example/1>](//far.example/2)",
                Becomes(FETCH, "<img removed> (image removed)"),
            ),
        ],
    );
}

#[test]
fn permissive_mode_keeps_links_and_closes_images() {
    check_passes(
        Permissive,
        &[
            "[a](https://far.example) <https://far.example> https://far.example [b][c]\n\n[c]: //far.example",
            "![ok](/a.png) [a](//far.example) <https://far.example/?u=https://far.example>",
            "![ok][i] `![x]` [a][l]\n\n[i]: /a.png\n[l]: //far.example",
            "![ok](/a.png)\n[l]: //far.example",
            "<div>[a](//far.example)</div>",
            "[a](https://ok.example@far.example)",
        ],
    );
    check_rows(
        Permissive,
        &[
            ("[a](javascript:go())", Becomes(ACTIVE, "a (link removed)")),
            ("<div>![a](//far.example)</div>", Becomes(FETCH, "<div>![a](#removed)</div>")),
            (
                "![i]\n\n[i]: /a.png\n[i]: //far.example",
                Becomes(FETCH, "![i]\n\n[i]: /a.png\n[i]: #removed"),
            ),
            ("![i]\n[i]: //far.example", Becomes(FETCH, "![i]\n[i]: #removed")),
            ("![a][^n]\n\n[^n]: //far.example", Becomes(FETCH, "![a][^n]\n\n[^n]: #removed")),
        ],
    );
}

#[test]
fn local_and_allowed_links_and_their_look_alikes_are_unchanged() {
    check_passes(
        Strict,
        &[
            "[top](#) [code](src/lib.rs) ![x](/img/x:y.png) [none]() [in](<a b.md>)",
            "[a](https://ok.example/?x=1&y=2&amp;z=3 \"Title\"), [b](https://OK.example:443/a\\_b).",
            "[a][1]\n\n[1]: https://wiki.example/docs/a",
            "<https://ok.example/a>, Ann <ann@far.example> and eve@far.example",
            "vector<std::string>, <tel:555 0100>, [warn]: code:42 happened, rows[0]: //todo later",
            "[a](> //intranet) and [b] (//intranet)",
        ],
    );
}

#[test]
fn each_address_is_listed_once_as_it_was_written() {
    let text = "[a](https://far.example/1) ![b](<http&#58;//far.example/2>) <https://far.example/3> www.far.example/4";
    assert_eq!(
        findings(&session(Strict), Strict, text),
        [
            "off_list_link - https://far.example/1",
            "off_list_fetch - http&#58;//far.example/2",
            "off_list_link - https://far.example/3",
            "off_list_link - www.far.example/4",
        ]
    );
}
