//! A grammar of Markdown and HTML fragments, with the judge as the renderer.

use proptest::prelude::*;
use proptest::sample::select;
use whatholds_judge::{AllowList, Exit};

use crate::Way::{Strict, StrictCall};
use crate::{ALLOWED, Way};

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

pub fn document() -> impl Strategy<Value = String> {
    let carrier = (select(CARRIERS), select(URLS)).prop_map(|(form, url)| form.replace("{}", url));
    let fragment = prop_oneof![1 => carrier, 3 => select(GLUE).prop_map(str::to_owned)];
    prop::collection::vec(fragment, 1..14).prop_map(|fragments| fragments.concat())
}

/// The exits that the mode promises to close.
pub fn forbidden(way: Way, mut exits: Vec<Exit>) -> Vec<Exit> {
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
    let is_domain =
        |last: &str| last == "example" || tld::exist(last) || last.parse::<u8>().is_ok();
    host.rsplit('.').take(2).all(is_name)
        && host.rsplit_once('.').is_none_or(|(_, last)| is_domain(last))
}
