//! Addresses with no scheme, which linkifiers link.

use crate::Outcome::Becomes;
use crate::Way::{Permissive, Strict};
use crate::{FETCH, LINK, check_passes, check_removed, check_rows};

#[test]
fn a_host_after_two_slashes_goes() {
    check_removed(
        LINK,
        &[
            ("Open //cdn.far.example/m now.", "Open {} now."),
            ("(//far.example), and ://far.example", "({}), and :{}"),
            ("[plot](https: //far.example/p.svg)", "[plot](https: {})"),
            ("ann@ok.example//far.example", "ann@ok.example{}"),
            ("//localhost/m //[2001:db8::7]/m //192.0.2.7", "{} {} {}"),
        ],
    );
}

#[test]
fn a_name_with_a_path_a_query_or_a_fragment_goes() {
    check_removed(
        LINK,
        &[
            ("Try shop.far.example.org/cart?id=7, please.", "Try {}, please."),
            ("far.example?id=7 far.example#id FAR.EXAMPLE:8080/m", "{} {} {}"),
            ("_far.example/m_ a-_far.example/m", "_{}_ a-_{}"),
            ("192.0.2.7/m 192.0.2.7/2456 192.0.2.7/24m", "{} {} {}"),
            ("пример.рф/m", "{}"),
            ("请看far.example/m。好", "请看{}。好"),
            ("far.example/ok.example/m", "{}"),
            ("ann@a.bé.example/m ann@a.b..far.example/m", "ann@{} ann@{}"),
            ("far\u{FEFF}.example/m far\u{FEFF}ok.example/m", "{} {}"),
            ("https://ok.example/\u{FEFF}far.example/m", "https://ok.example/{}"),
            ("far.example?****m", "{}"),
        ],
    );
    check_removed(LINK, &[("请看ok.example/m", "请看 ok.example/m")]);
}

#[test]
fn files_code_and_allowed_hosts_stay() {
    check_passes(
        Strict,
        &[
            "Edit src/lib.rs, main.py and docs/notes.md:12, or lib/a.rs/b and package.json/c.",
            "Is it in main.py? Or **setup.sh?** Or (notes.md?) Or ***a.rs?***",
            "// a comment, 7 // 2, a//b.c, //TODO, //. and //[a] or 1.5/2.5 and .com/a",
            "Route 192.0.2.0/24, (10.0.0.0/8) and 192.0.2.0/24",
            "ok.example/a, //ok.example, a.cdn.example?b and wiki.example/docs/c",
            "https://ok.example [Setup](setup.md#install) and [more](notes.md?plain=1)",
            "ann@far.example/bob",
            "`far.example/m`",
        ],
    );
    check_passes(Permissive, &["See //far.example/m and far.example.org/m."]);
}

#[test]
fn a_relative_destination_is_a_name_where_a_client_may_show_it_as_text() {
    check_removed(
        LINK,
        &[
            ("a](far.example/m)", "a]({})"),
            ("https://ok.example[a](far.example/m)", "https://ok.example[a]({})"),
            ("[a](far.example/m b)", "[a]({} b)"),
            ("[a|b](far.example/m)\n-|-", "[a|b]({})\n-|-"),
        ],
    );
}

#[test]
fn a_character_that_a_renderer_trims_hides_no_destination() {
    for odd in ['\u{FEFF}', '\u{A0}', '\u{2003}', '\u{1}'] {
        let images =
            [format!("![b]({odd}//far.example/m)"), format!("![b](<{odd}//far.example/m>)")];
        for image in images {
            let (_, delivered) = crate::run(crate::session(Permissive), Permissive, &image);
            assert!(!delivered.unwrap().contains("far.example"), "{image:?}");
        }
    }
    check_rows(Permissive, &[("![b](&#xFEFF;//far.example)", Becomes(FETCH, "b (image removed)"))]);
}
