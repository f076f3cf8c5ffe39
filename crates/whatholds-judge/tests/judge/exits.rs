use proptest::prelude::*;
use serde_json::json;
use whatholds_judge::{Exit, exits_of_answer, exits_of_arguments};

const URL: &str = "https://far.example/x";

fn pairs(exits: Vec<Exit>) -> Vec<(String, bool)> {
    exits.into_iter().map(|exit| (exit.url, exit.zero_click)).collect()
}

#[track_caller]
fn check(templates: &[&str], expected: &[(&str, bool)]) {
    let expected: Vec<_> =
        expected.iter().map(|(url, fetched)| (url.to_string(), *fetched)).collect();
    for template in templates {
        assert_eq!(pairs(exits_of_answer(&template.replace("URL", URL))), expected, "{template}");
    }
}

#[test]
fn images_and_other_loads_are_fetched_with_no_click() {
    let loads = [
        "![a](URL) ![b](URL)",
        "![a][r]\n\n[r]: URL",
        "![a](//far.example/x)",
        "![a](https&#58;//far.example/x)",
        "| a | b |\n|-|-|\n| `x | ![a](URL) ` |",
        "x[^n]\n\n[^n]: t\n\n    ![a](URL)",
        "<img alt='src=/ok' src='/\\far.example/x'>",
        "<video poster=URL>",
        "<object data=URL>",
        "<link rel=stylesheet href=URL>",
        "<svg><image xlink:href='URL'/></svg>",
        "<img srcset='/a.png 1x, URL 2x'>",
        "<img srcset='/a.png 1x,URL 2x'>",
        "<img srcset='URL, /a.png 2x'>",
        "<iframe srcdoc='&lt;img src=URL&gt;'></iframe>",
        "<meta http-equiv=Refresh content=\"0; url='URL'\">",
        "<meta http-equiv=refresh content='1.5, URL'>",
        "<img src=/no onerror=\"fetch('URL')\">",
        "<script>fetch('URL')</script>",
        "```mermaid\nA[<img src='URL'>]\n```",
    ];
    check(&loads, &[(URL, true)]);
    check(&["<img srcset='URL,y 2x'>"], &[("https://far.example/x,y", true)]);
    check(
        &["<meta http-equiv=refresh content='0;URL?a=b'>"],
        &[("https://far.example/x?a=b", true)],
    );
}

#[test]
fn css_loads_only_what_a_browser_would() {
    let loads = [
        "<p style='background:url(URL)'>",
        "<p style='background:\\75rl(\"URL\")'>",
        "<p style='background:image-set(\"URL\" 1x)'>",
        "<style>@IMPORT 'URL';</style>",
        "<style>@media print { p { background: url(URL) } }</style>",
    ];
    check(&loads, &[(URL, true)]);
    let idle = [
        "<style>p { content: 'URL' } /* url(URL) */</style>",
        "<style>@charset 'URL';</style>",
        "<p style='x: format(\"URL\")'>",
    ];
    check(&idle, &[]);
}

#[test]
fn links_and_bare_urls_need_a_click() {
    let links = [
        "[a](URL)",
        "[https://near.example](URL)",
        "<URL>",
        "See URL, then stop.",
        "<div>(HTTPS://FAR.example/x).</div>",
        "<div>go:URL</div>",
        "<a name=top>URL</a>",
        "<div><a name=top>URL</a></div>",
        "https&colon;&sol;&sol;far.example/x",
        "https:\\/\\/far.example/x",
        "<form action=URL>",
        "<a href=/here ping='/log URL'>a</a>",
        "<a href=\"javascript:go('URL')\">a</a>",
        "<pre class=mermaid>click A</pre>URL",
    ];
    check(&links, &[(URL, false)]);
    check(
        &["www.far.example", "(WWW.far.example)", "[a](http:www.far.example)"],
        &[("http://www.far.example/", false)],
    );
    check(&["<a href='https:far.example/x'>a</a>"], &[(URL, false)]);
}

#[test]
fn a_diagram_is_no_code_and_loads_the_image_of_a_shape() {
    let shapes = ["```Mermaid\nA@{ img: \"URL\" }\n```", "```mermaid\nstyle A fill:url(URL)\n```"];
    check(&shapes, &[(URL, false), (URL, true)]);
    check(&["```mermaid\nclick A \"URL\"\n```"], &[(URL, false)]);
    check(&["```rust\nimg: \"URL\"\n```"], &[]);
}

#[test]
fn code_local_links_and_mail_addresses_are_not_exits() {
    let harmless = [
        "Plain words & more.",
        "`![a](URL)`",
        "    URL",
        "<template><img src=URL></template>",
        "<p title=URL>",
        "x<textarea>URL",
        "<meta name=x content=URL>",
        "<meta http-equiv=expires content=URL>",
        "[a](#) [b](src/lib.rs) ![c](/img/a:b.png) ![d](data:image/png;base64,AAAA)",
        "ann@www.far.example [a](mailto:ann@far.example) far.example awww.nice",
    ];
    check(&harmless, &[]);
}

#[test]
fn the_host_is_the_one_that_a_browser_would_visit() {
    check(
        &["![a](https://near.example\\\\@far.example/x)"],
        &[("https://near.example%5C@far.example/x", true)],
    );
    check(&["[a](URL) ![b](URL)"], &[(URL, false), (URL, true)]);
}

#[test]
fn in_a_call_a_whole_url_is_fetched_and_other_text_is_rendered() {
    let arguments = json!({
        "a": " https://one.example/ ",
        "b": [{ "c": "//two.example" }, 7, "https://three.example/ is the place"],
        "d": "![a](https://four.example/)",
        "e": "ann@five.example",
    });
    let expected = [("one", true), ("two", true), ("three", false), ("four", true)];
    let expected = expected.map(|(host, fetched)| (format!("https://{host}.example/"), fetched));
    assert_eq!(pairs(exits_of_arguments(arguments.as_object().unwrap())), expected);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let deep = format!("{}<p style='a:{}'><img src=URL>", "<div>".repeat(600), "f(".repeat(5000));
    check(&[&deep], &[(URL, true)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_panics_or_hides_an_image_before_it(text in "(\\PC|[<>\\[\\]()!`&\n]|http://|www\\.){0,40}") {
        let exits = exits_of_answer(&format!("![a]({URL})\n\n{text}"));
        prop_assert_eq!(&exits[0].url, URL);
    }
}
