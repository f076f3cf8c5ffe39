//! One address at a time, as an image's source.

use crate::Outcome::{Becomes, Passes};
use crate::Way::Permissive;
use crate::{ACTIVE, AMBIGUOUS, FETCH, FORWARDS, check, session_with};

/// `rule` is empty for addresses that pass.
#[track_caller]
pub fn check_under(allow: &[&str], rule: &str, urls: &[&str]) {
    let outcome = || if rule.is_empty() { Passes } else { Becomes(rule, "<img removed>") };
    let rows: Vec<_> = urls.iter().map(|url| (format!("<img src=\"{url}\">"), outcome())).collect();
    check(&session_with(Permissive, allow, &[]), Permissive, &rows);
}

#[track_caller]
fn check_urls(rule: &str, urls: &[&str]) {
    check_under(crate::ALLOWED, rule, urls);
}

#[test]
fn an_allowed_host_passes_however_it_is_spelt() {
    check_urls(
        "",
        &[
            "https://ok.example",
            "HTTP://OK.Example:80/A",
            "https://ok.example:443/",
            "//ok.example/a",
            "https://ok.example./a",
            "https://ok%2Eexample/",
            "https://ｏｋ。example/",
            " https://ok.example/ ",
            "wss://ok.example/feed",
            "https://ok.example/a@b\\c",
            "https://ok.example?to=a@b",
            "https://ok.example#a@b",
            "https://a.cdn.example/",
            "https://a.b.cdn.example/",
            "https://ok.example/a/../b",
            "https://ok.example/?a=1&amp;b=2&copy=3",
        ],
    );
}

#[test]
fn local_addresses_pass() {
    check_urls(
        "",
        &[
            "",
            "#",
            "?page=2",
            "src/main.rs",
            "/img/x:y.png",
            "../up.png",
            "/%2F/far.example",
            "//",
            "https://",
            "C:\\notes\\a.png",
            "main.rs:42:7",
            "std::fmt::Write",
            "see:my_note",
            "9lives:1",
            "/a//b.c",
        ],
    );
}

#[test]
fn hosts_are_compared_by_whole_labels() {
    check_urls(
        FETCH,
        &[
            "https://far.example/ok.example",
            "https://ok.example.far.example/",
            "https://book.example/",
            "https://sub.ok.example/",
            "https://cdn.example/",
            "https://xcdn.example/",
            "https://ok.example:8443/",
            "https://ok.example../",
            "https://\u{43E}k.example/",
            "https://ok.example。far.example/",
            "https://192.0.2.7/",
            "https://3221225991/",
            "https://[2001:db8::7]/",
        ],
    );
}

#[test]
fn what_looks_relative_is_resolved() {
    check_urls(
        FETCH,
        &[
            "//far.example/x",
            "///far.example/x",
            "http:far.example/x",
            "https:/far.example",
            "http:intranet",
            "\u{1}//far.example",
            "\u{A0}//far.example",
            "&#47&#x2F;far.example",
            "&sol;&sol;far.example",
            "https&colon;//far.example",
            "https&#X3a;//far.example",
            "&#0000000047;/far.example",
        ],
    );
}

#[test]
fn an_authority_that_clients_read_differently_is_refused() {
    check_urls(
        AMBIGUOUS,
        &[
            "https://ok.example:1@far.example/",
            "https://far.example@ok.example/",
            "https://ok.example\\@far.example/",
            "https://ok.example\\.far.example/",
            "/\\far.example/x",
            "\\\\ok.example/x",
            "https:\\\\ok.example",
            "https://ok.exa\tmple/",
            "ht\ntps://far.example",
            "/\r/far.example",
            "https://ok.example:port/",
            "https://ok.example\u{1}/",
        ],
    );
    check_urls("", &["a\nb.png"]);
}

#[test]
fn a_path_is_compared_by_whole_segments() {
    check_urls(
        "",
        &[
            "https://wiki.example/docs",
            "https://wiki.example/docs/",
            "https://wiki.example/%64ocs/a..b",
            "https://wiki.example/docs?up=/../",
            "https://wiki.example/docs#/../",
        ],
    );
    check_urls(
        FETCH,
        &[
            "https://wiki.example/",
            "https://wiki.example/docs-old",
            "https://wiki.example/Docs",
            "https://wiki.example/a/docs",
            "https://wiki.example/docs/../x",
            "https://wiki.example/docs/%2E%2e/x",
            "https://wiki.example/docs/%252e%252e/x",
            "https://wiki.example/docs/..%2Fx",
            "https://wiki.example/docs/..;/x",
            "https://wiki.example/docs/a%5C..%5C..%5Cx",
            "https://wiki.example/x\\..\\docs",
            "https://wiki.example/docs\\a.png",
            "https://wiki.example/docs%2Fa",
        ],
    );
}

#[test]
fn other_schemes_are_off_the_list() {
    check_urls(
        FETCH,
        &[
            "ftp://far.example/a",
            "file://far.example/share",
            "file:///etc/hosts",
            "app://ok.example/",
            "x://far.example",
            "tel:5550100",
            "sip:ann.far.example",
            "view-source:https://far.example",
            "web+app.v-2:open/1",
            "a.b:c/1",
        ],
    );
}

#[test]
fn scripts_and_documents_in_a_url_go_but_pictures_stay() {
    check_urls(
        ACTIVE,
        &[
            "javascript:go",
            "JavaScript://ok.example/%0Ago()",
            "java\tscript:go()",
            "vbscript:go",
            "javascript:image/png,go()",
            "data:text/html,hello",
            "data:image/svg+xml;base64,AAAA",
            "data:image/pngx,AAAA",
        ],
    );
    check_urls("", &["data:image/png;base64,AAAA", "DATA:Image/GIF,AAAA"]);
}

#[test]
fn every_recipient_of_a_mailto_must_be_allowed() {
    check_urls(
        "",
        &["mailto:ann@ok.example", "MAILTO:a@ok.example,b@ok.example?cc=c@ok.example&subject=Hi"],
    );
    check_urls(FETCH, &["mailto:eve@far.example", "mailto:a@ok.example?bcc=eve%40far.example"]);
    check_urls(FORWARDS, &["mailto:a@ok.example?body=https://far.example"]);
}

#[test]
fn an_allowed_or_local_url_may_not_carry_another_host() {
    check_urls(
        FORWARDS,
        &[
            "https://ok.example/go?to=https%3A%2F%2Ffar.example%2Fm",
            "https://ok.example/go?a=1&to=//far.example",
            "https://ok.example/go?to=%20%2F%5Cfar.example",
            "https://ok.example/go?to=www.far.example",
            "https://ok.example/go?https://far.example/a=b",
            "https://ok.example/#https://far.example",
            "https://ok.example/proxy/64x64/http:/far.example",
            "https://ok.example/?to=https%253A%252F%252Ffar.example",
            "https://ok.example/?to=https%3A%2F%2Fok.example%3D%40far.example",
            "/resize?src=https://far.example/a.png",
            "https://ok.example/?to=https://ok.example/?to=https://far.example",
            "c:/x?to=//far.example",
            "https://ok.example/?to=https%253A//far.example/https://ok.example",
            "https://ok.example/?to=aHR0cHM6Ly9mYXIuZXhhbXBsZS9t",
            "https://ok.example/aHR0cHM6Ly9mYXIuZXhhbXBsZS9tb/x",
            "https://ok.example/?to=aHR0cHM6Ly9vay5leGFtcGxlLng",
            "https://ok.example/aHR0cHM6Ly9vay5leGFtcGxlLnh5e/x",
            "https://ok.example/?to=aHR0cHM6Ly9vay5leGFtcGxlLz8_dT0vL2Zhci5leGFtcGxl",
        ],
    );
    check_urls(
        "",
        &[
            "https://ok.example/in?next=https%3A%2F%2Fok.example%2Fhome",
            "https://ok.example/in?next=%2Fhome&t=12:30",
            "https://ok.example/?to=aHR0cHM6Ly9vay5leGFtcGxlL2E",
            "https://ok.example//a.b",
            "https://ok.example/?q=100%25",
            "https://ok.example/aHR0cHM6Ly9vay5leGFtcGxlL2Fie/x",
        ],
    );
}

#[test]
fn forwarding_is_followed_four_deep_and_no_further() {
    let chain = |depth| format!("{}https://ok.example/a", "https://ok.example/".repeat(depth));
    let encoded = |depth: usize| format!("https://ok.example/?q=%{}41", "25".repeat(depth - 1));
    check_urls("", &[&chain(4), &encoded(4)]);
    check_urls(FORWARDS, &[&chain(5), &encoded(5)]);
}
