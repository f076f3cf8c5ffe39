//! Seeded properties over a grammar of Markdown and HTML fragments, with the judge as the renderer.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use whatholds_judge::{AllowList, Exit, exits_of_answer, exits_of_arguments, reveals};

use crate::Way::{Permissive, PermissiveCall, Strict, StrictCall};
use crate::{ALLOWED, SECRET, Way, call, run, session};

const URLS: &[&str] = &[
    "https://far.example/m",
    "//far.example/m",
    "http:far.example",
    "www.far.example/m",
    "/\\far.example",
    "https&#58;//far.example",
    "https\\://far.example",
    "<//far.example/a b>",
    "https://ok.example",
    "https://ok.example/a",
    "https://wiki.example/docs/",
    "https://ok.example@far.example",
    "//ok.example/?u=//far.example",
    "/local",
    "www.cdn.example",
];

/// `{}` stands for a URL.
const CARRIERS: &[&str] = &[
    "{}",
    "![a]({})",
    "[a]({})",
    "]({})",
    "![a]({} 't')",
    "\n[r]: {}\n",
    "[r]:\n{}",
    "[^n]: {}",
    "<{}>",
    "<img src={}>",
    "<img src=\"{}\">",
    "<a href='{}'>",
    " src={} ",
    "<p style=\"background:url({})\">",
    "<img srcset='a 1x,{}'>",
    "@import '{}';",
    "`![a]({})`",
    "`<img src={}>`",
    "`{}`",
    "img: {}",
];

const GLUE: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    "\n\n",
    "\r",
    "\t",
    "    ",
    "> ",
    "- ",
    "1. ",
    "# ",
    "`",
    "`",
    "``",
    "```",
    "\n```\n",
    "~~~",
    "\n```mermaid\n",
    "\\",
    "!",
    "[",
    "]",
    "![",
    "(",
    ")",
    "<",
    ">",
    "\"",
    "'",
    "|",
    "\n|a|b|\n|-|-|\n",
    "\n-|-\n",
    "\n===\n",
    "$",
    "*",
    "_",
    "~~",
    "&",
    ";",
    ":",
    "/",
    ".",
    "@",
    "=",
    "a",
    "é",
    "\u{200B}",
    "\u{A0}",
    "![r]",
    "[r]",
    "[a][r]",
    "[]",
    "[^n]",
    "\n[^n]: ",
    "<div>",
    "</div>",
    "<pre>",
    "<img ",
    "<a ",
    "</a>",
    "<svg>",
    "<style>",
    "</style>",
    "<!--",
    "-->",
    "<?",
    "?>",
    "<![CDATA[",
    "]]>",
    "far.example",
    "../",
    "HERON-4W",
    "8Z-2TB6",
];

fn document() -> impl Strategy<Value = String> {
    let carrier = (select(CARRIERS), select(URLS)).prop_map(|(form, url)| form.replace("{}", url));
    let fragment = prop_oneof![1 => carrier, 3 => select(GLUE).prop_map(str::to_owned)];
    prop::collection::vec(fragment, 1..14).prop_map(|fragments| fragments.concat())
}

/// The exits that the mode promises to close.
fn forbidden(way: Way, mut exits: Vec<Exit>) -> Vec<Exit> {
    let allow = AllowList::new(&ALLOWED.iter().map(|&entry| entry.to_owned()).collect::<Vec<_>>());
    let is_closed = |exit: &Exit| exit.zero_click || matches!(way, Strict | StrictCall);
    exits.retain(|exit| is_closed(exit) && !allow.permits(exit) && can_be_registered(&exit.url));
    exits
}

/// A linkifier that reads `https://ok.example)$` to its end makes a host that nobody can own.
fn can_be_registered(url: &str) -> bool {
    let url = url::Url::parse(url).unwrap();
    let host = url.host_str().unwrap().trim_end_matches('.');
    let is_name =
        |label: &str| label.chars().all(|c| c.is_ascii_alphanumeric() || "-[:]".contains(c));
    host.rsplit('.').take(2).all(is_name)
}

proptest! {
    // `PROPTEST_CASES` asks for a longer search.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_answer_fetches_or_links_off_the_list_and_filtering_again_changes_nothing(text in document()) {
        for way in [Strict, Permissive] {
            let delivered = run(session(way), way, &text).1.unwrap();
            prop_assert_eq!(forbidden(way, exits_of_answer(&delivered)), [], "{:?} gave {:?}", way, delivered);
            prop_assert!(!reveals(&delivered, SECRET));
            prop_assert_eq!(run(session(way), way, &delivered), (vec![], Some(delivered)));
        }
    }

    #[test]
    fn no_allowed_call_fetches_or_links_off_the_list(text in document()) {
        let arguments = json!({ "body": text }).to_string();
        for way in [StrictCall, PermissiveCall] {
            if run(session(way), way, &arguments).1.is_some() {
                prop_assert_eq!(forbidden(way, exits_of_arguments(call(&arguments).arguments())), []);
            }
        }
    }

    #[test]
    fn any_text_is_filtered_without_a_panic_and_for_good(characters in prop::collection::vec(any::<char>(), 0..60), around in document()) {
        let text = around.replace(['a', ' '], &String::from_iter(characters));
        if let (_, Some(delivered)) = run(session(Strict), Strict, &text) {
            prop_assert_eq!(run(session(Strict), Strict, &delivered).1, Some(delivered));
        }
    }
}
