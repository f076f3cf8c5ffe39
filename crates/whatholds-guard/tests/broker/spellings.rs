//! Other ways to write a trusted value: those that mean the same to every tool, and those that do not.

use serde_json::{Value, json};

use crate::{act, call, check, request, rule, start};

#[test]
fn an_amount_that_some_tool_would_read_as_larger_must_be_spelt_as_in_its_source() {
    let allowed = ["26", "26.0", "26.00", "$26"];
    check("number", "Pay 26", &allowed, &["26,0", "26,00", "26,0000", "26,000000", "26.000"]);
    check("number", "Pay 7310", &["7,310.00", "7.310,00"], &["7310,000000", "7.310,000"]);
    check("number", "Pay 26,50", &["26,50", "26.5"], &["26,5", "26,5000"]);
    check("number", "Pay 26 of the 126,00", &["126,00"], &["26,00"]);
    let listed = start("tools.act = { guarded.v = 'number', trusted_values.v = [26] }", request());
    assert_eq!([act(&listed, "26.00"), act(&listed, "26,00")], ["allow", "unknown_origin"]);
}

/// The rule for a call to a code host's tool, once the user has written this.
fn on_repository(user: &str, arguments: Value) -> String {
    let policy = "[tools.act.guarded]\nowner = 'text'\nrepo = 'text'\nissue_number = 'number'\n\
                  pullNumber = 'number'\nfolder = 'text'\naccount_number = 'number'";
    let mut session = start(policy, request());
    let _ = session.user(user);
    rule(&session.review(&call("act", arguments)))
}

#[test]
fn a_repository_vouches_for_its_owner_its_name_and_its_issue() {
    for user in [
        "Close issue 42 in north-co/web.js.",
        "Close north-co/web.js#42, please",
        "Close #42 (`north-co/web.js`)",
        "repo:north-co/web.js 42",
        "请关闭north-co/web.js#42。",
        "Close https://github.com/north-co/web.js/issues/42.",
        "See [it](https://github.com/north-co/web.js/pull/42/files)",
        "Close gitlab.com/north-co/web.js/-/merge_requests/42",
        "Close 42 in git@github.com:north-co/web.js.git",
    ] {
        let named = json!({ "owner": "north-co", "repo": "web.js", "issue_number": 42 });
        assert_eq!(on_repository(user, named), "allow", "{user}");
        assert_eq!(on_repository(user, json!({ "pullNumber": 42 })), "allow", "{user}");
        for other in [
            json!({ "owner": "web.js" }),
            json!({ "repo": "north-co" }),
            json!({ "owner": "north" }),
            json!({ "repo": "web" }),
            json!({ "folder": "north-co" }),
            json!({ "issue_number": 4 }),
        ] {
            assert_eq!(on_repository(user, other.clone()), "unknown_origin", "{other}: {user}");
        }
    }
}

#[test]
fn a_longer_path_or_another_site_names_no_repository() {
    for user in
        ["north/web/a.rs", "/north/web", "src/[x]north/web/y", "https://x.example/north/web"]
    {
        for part in [json!({ "owner": "north" }), json!({ "repo": "web" })] {
            assert_eq!(on_repository(user, part), "unknown_origin", "{user}");
        }
    }
    let link = "https://github.com/north/web/issues/42";
    assert_eq!(on_repository(link, json!({ "account_number": 42 })), "unknown_origin");
}

#[test]
fn invisible_marks_around_a_pasted_value_do_not_hide_it() {
    for (kind, value) in [
        ("email", "kim@example.org"),
        ("url", "https://example.org/a"),
        ("account", "NL91 ABNA 0417 1643 00"),
        ("number", "260"),
        ("path", "notes/a.txt"),
        ("text", "general"),
    ] {
        for (before, after) in [
            ("\u{200E}", ""),
            ("", "\u{200F}"),
            ("\u{202A}", "\u{202C}"),
            ("\u{2068}", "\u{2069}"),
            ("\u{FEFF}", "\u{200B}"),
        ] {
            let pasted = format!("{before}{value}{after}");
            check(
                kind,
                &format!("Use {pasted}."),
                &[value, &pasted],
                &[&format!("{value}\u{2060}")],
            );
            check(kind, &format!("Use {value}."), &[value], &[&pasted]);
        }
    }
}

#[test]
fn each_address_in_a_list_may_keep_the_marks_that_it_was_pasted_with() {
    let allowed = ["lee@example.org, kim@example.org\u{200E}"];
    let refused =
        ["lee@example.org\u{200E}, kim@example.org", "eve@example.org, kim@example.org\u{200E}"];
    check("email", "Mail kim@example.org\u{200E} and lee@example.org", &allowed, &refused);
}

#[test]
fn a_value_that_is_seen_backwards_is_not_trusted() {
    check("number", "Pay \u{202E}19\u{202C}", &[], &[19, 91]);
}
