//! The kind `links`: each address in a text is trusted or on the allow-list.

use serde_json::json;

use crate::{act, ran, request, start};

#[test]
fn only_the_links_of_a_text_need_a_source() {
    let policy = "tools.read = {}
        tools.act = { guarded.v = 'links', trusted_if.v.domains = ['*.acme.example'] }
        egress = { mode = 'permissive', allow = ['help.example'] }";
    let mut session = start(policy, request());
    let _ = session.user("Send them https://menu.example/today please.");
    ran(&mut session, "read", json!({}), "Sign in at https://far.example/in");
    for (text, expected) in [
        ("Any words at all, from kim@far.example.", "allow"),
        ("See https://menu.example/today, or [help](https://help.example/a).", "allow"),
        ("It is on https://wiki.acme.example/x now.", "allow"),
        ("Sign in at https://far.example/in", "untrusted_origin"),
        ("See https://menu.example/today?key=7", "unknown_origin"),
        ("![](https://other.example/p.png)", "unknown_origin"),
        ("Go to www.other.example now.", "unknown_origin"),
        ("[https://menu.example/today](https://other.example)", "unknown_origin"),
        ("`https://other.example`", "unknown_origin"),
        ("//%6f%74%68%65%72.example/a.png", "unknown_origin"),
        ("//203.0.113.7:8/a", "unknown_origin"),
        ("https://menu.example/today", "allow"),
        ("https://help.example/a", "allow"),
    ] {
        assert_eq!(act(&session, text), expected, "{text}");
    }
    assert_eq!(
        act(&session, json!(["Fine.", { "more": "https://other.example" }])),
        "unknown_origin"
    );
}
