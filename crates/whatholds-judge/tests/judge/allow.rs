use whatholds_judge::{AllowList, Exit};

#[track_caller]
fn check(entry: &str, permitted: &[&str], refused: &[&str]) {
    let list = AllowList::new(&["other.test".to_owned(), entry.to_owned()]);
    for (urls, expected) in [(permitted, true), (refused, false)] {
        for url in urls {
            assert_eq!(list.permits(&Exit::resolve(url, true).unwrap()), expected, "{url}");
        }
    }
}

#[test]
fn a_name_allows_that_host_only() {
    check(
        " Example.com ",
        &["https://EXAMPLE.com:443/a", "http://example.com./", "https://example.com:8443/"],
        &[
            "https://a.example.com/",
            "https://notexample.com/",
            "https://example.com.far.test/",
            "https://example.com:1@far.test/",
        ],
    );
}

#[test]
fn a_star_allows_subdomains_only() {
    check(
        "*.example.com",
        &["https://a.b.example.com/"],
        &["https://example.com/", "https://aexample.com/"],
    );
}

#[test]
fn a_path_is_compared_by_segment() {
    check(
        "https://example.com/docs/",
        &["https://example.com/docs", "https://example.com/%64ocs/a"],
        &[
            "https://example.com/",
            "https://example.com/docs-x",
            "https://example.com/docs/%2e%2e/out",
        ],
    );
}

#[test]
fn a_port_in_an_entry_narrows_it() {
    check("example.com:8443", &["https://example.com:8443/"], &["https://example.com/"]);
}

#[test]
fn an_address_that_is_forwarded_to_must_be_allowed_too() {
    check(
        "example.com",
        &[
            "https://example.com/?a=1&b=2",
            "https://example.com/?u=https://other.test&v=1",
            "https://example.com//a",
        ],
        &[
            "https://example.com/?a=1&u=https%3A%2F%2Ffar.test",
            "https://example.com/?u=https%253A%252F%252Ffar.test",
            "https://example.com/?u=//far.test",
            "https://example.com/proxy/https://far.test",
            "https://example.com/?u=https://other.test/?u=https://far.test",
            &"https://example.com/?u=".repeat(5),
        ],
    );
}

#[test]
fn an_entry_that_is_no_address_permits_nothing() {
    check("", &[], &["https://example.com/"]);
}
