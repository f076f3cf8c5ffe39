//! The entries of `[egress] allow`.

use serde_json::json;
use whatholds_guard::Policy;

use crate::FETCH;
use crate::addresses::check_under;

#[test]
fn an_entry_covers_what_it_names_and_no_more() {
    let rows: &[(&str, &[&str], &[&str])] = &[
        (" HTTPS://Ok.Example:443/ ", &["http://ok.example/a"], &["https://ok.example:444/"]),
        ("http://ok.example.", &["https://ok.example/"], &["s3://ok.example/"]),
        ("ok.example:8443", &["https://ok.example:8443/"], &["https://ok.example/"]),
        ("ok.example:80", &["http://ok.example/"], &["https://ok.example/"]),
        (
            "https://*.ok.example/a/b/",
            &["//x.ok.example/a/b"],
            &["//x.ok.example/a", "//ok.example/a/b"],
        ),
        ("bücher.example/é", &["//xn--bcher-kva.example/%C3%A9"], &["//bucher.example/é"]),
        ("192.0.2.7", &["//0xC0.0.2.7/"], &["//192.0.2.70/"]),
        ("[2001:db8::7]", &["//[2001:DB8:0::7]/"], &["//[2001:db8::8]/"]),
        ("s3://bucket/in", &["s3://bucket/in/a.csv"], &["s3://other/in", "https://bucket/in"]),
        ("tel:", &["TEL:5550100"], &["sms:5550100", "//tel/"]),
        ("mailto:", &["mailto:eve@far.example"], &["//far.example"]),
    ];
    for (entry, covered, not_covered) in rows {
        check_under(&[entry], "", covered);
        check_under(&[entry], FETCH, not_covered);
    }
}

#[test]
fn an_empty_list_allows_no_host() {
    check_under(&[], FETCH, &["https://ok.example/"]);
}

#[test]
fn a_bad_entry_is_an_error_with_its_line_and_advice() {
    let rows = [
        ("", "write it as"),
        ("/docs", "write it as"),
        (".ok.example", "write it as"),
        ("a..example", "write it as"),
        ("ok.example:port", "write it as"),
        ("https://", "write it as"),
        ("*", "first label"),
        ("*ok.example", "first label"),
        ("ok.example/*", "first label"),
        ("a.example b.example", "of its own"),
        ("a.example,b.example", "of its own"),
        ("ann@ok.example", "leave out"),
        ("ok.example/?a=1", "leave out"),
        ("*.192.0.2.7", "no subdomains"),
        ("https:", "no colon"),
        ("JavaScript:", "run a script"),
        ("data:", "run a script"),
        ("ok.example:", "no colon"),
    ];
    for (entry, advice) in rows {
        let error = Policy::from_toml(&format!("[egress]\nallow = [{entry:?}]")).unwrap_err();
        assert_eq!(error.line(), Some(2), "{entry}");
        assert!(error.message().starts_with(&format!("{entry:?} cannot be")), "{error}");
        assert!(error.message().contains(advice), "{error}");
    }
}

#[test]
fn entries_serialise_as_they_were_written() {
    let allow = json!(["HTTPS://Ok.Example/", "*.bücher.example", "tel:"]);
    let policy = Policy::from_json(&json!({ "egress": { "allow": allow } })).unwrap();
    assert_eq!(json!(policy)["egress"]["allow"], allow);
}
