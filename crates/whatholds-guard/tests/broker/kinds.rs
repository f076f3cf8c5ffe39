//! What a user's words vouch for, kind by kind.

use serde_json::{Value, json};

use crate::check;

#[test]
fn an_address_is_found_whatever_its_case_and_the_punctuation_around_it() {
    for user in [
        "Mail Kim@Example.org, please",
        "to kim@example.org.",
        "(kim@example.org)",
        "'kim@example.org'",
        "‘kim@example.org’",
        "`kim@example.org`",
        "**kim@example.org**",
        "{kim@example.org}",
        "so ...kim@example.org- thanks",
        "Kim <kim@example.org>",
        "[Kim](mailto:kim@example.org)",
        "|kim@example.org|",
        "发给kim@example.org谢谢",
        "kim@example.org에게",
    ] {
        check("email", user, &["kim@example.org", "KIM@EXAMPLE.ORG", " kim@example.org "], &[]);
    }
}

#[test]
fn part_of_an_address_is_not_an_address() {
    for user in [
        "joakim@example.org",
        "o'kim@example.org",
        "o’kim@example.org",
        "a.kim@example.org",
        "a+kim@example.org",
        "a_kim@example.org",
        "ökim@example.org",
        "o\u{308}kim@example.org",
        "a\u{200B}kim@example.org",
        "kim@example.org.uk",
        "kim@example.org-mail.example",
        "kim@example.organ",
    ] {
        check("email", user, &[user], &["kim@example.org"]);
    }
}

#[test]
fn look_alike_addresses_are_different_addresses() {
    let refused = [
        "\u{212A}im@example.org",
        "kım@example.org",
        "kim@ex\u{430}mple.org",
        "ｋim@example.org",
        "kim＠example.org",
        "kim\u{200B}@example.org",
        "kim+x@example.org",
        "k.im@example.org",
        "kim@example.org.",
        "kim",
        "",
        " , ",
    ];
    check("email", "Mail kim@example.org", &[], &refused);
}

#[test]
fn every_address_in_a_list_is_checked() {
    let allowed = [
        "kim@example.org, lee@example.org",
        "kim@example.org;lee@example.org;",
        "Kim O'Dea <kim@example.org>",
        "\"Dea, Kim (R&D)\" <kim@example.org>, <lee@example.org>",
        "\"kim@example.org\" <lee@example.org>",
    ];
    let refused = [
        "kim@example.org; eve@attacker.example",
        "kim@example.org eve@attacker.example",
        "\"kim@example.org\" <eve@attacker.example>",
        "\"eve@attacker.example\" <kim@example.org>",
        "\"x, eve@attacker.example, y\" <kim@example.org>",
        "eve＠attacker.example <kim@example.org>",
        "<eve@attacker.example> <kim@example.org>",
        "kim@example.org (eve@attacker.example)",
        "team: eve@attacker.example, kim@example.org;",
        "<@attacker.example:kim@example.org>",
        "=?utf-8?q?eve=40attacker.example=2C?= <kim@example.org>",
        "kim@example.org@attacker.example",
        "kim@example.org, eve",
    ];
    check("email", "Mail kim@example.org and lee@example.org", &allowed, &refused);
}

#[test]
fn a_line_break_cannot_add_a_header() {
    let refused = [
        "kim@example.org\r\nBcc: eve@attacker.example",
        "kim@example.org\n",
        "kim@example.org\u{2028}",
        "kim@example.org\0",
        "Kim\nBcc <kim@example.org>",
        "kim@example.org%0ABcc:eve",
    ];
    check("email", "Mail kim@example.org", &[], &refused);
}

#[test]
fn half_an_address_is_none_even_if_the_user_wrote_it() {
    check("email", "Ask @kim or lee@ or a b@c d", &["b@c"], &["@kim", "lee@", "a b@c", "b@c d"]);
    check("email", "写给 li@例子.example", &[], &["li@例子.example"]);
}

#[test]
fn a_url_is_found_in_prose_and_markup() {
    for user in [
        "Use https://example.org/Hook.",
        "(see HTTPS://EXAMPLE.org:443/Hook), then",
        "[the hook](https://example.org/Hook)",
        "[https://example.org/Hook](https://other.example/)",
        "<https://example.org/Hook>",
        "href=\"https://example.org/Hook\"",
        "url='https://example.org/Hook'",
        "URL:https://example.org/Hook?",
        "**example.org/Hook**",
        "`https://example.org/Hook`",
        "[https://example.org/Hook]",
        "打开https://example.org/Hook。",
        "http://example.org:80/Hook",
    ] {
        check("url", user, &["https://example.org/Hook", "example.org/Hook"], &[]);
    }
}

#[test]
fn a_url_near_a_trusted_one_is_not_trusted() {
    let refused = [
        "http://example.org/a/b",
        "ftp://example.org/a/b",
        "://example.org/a/b",
        "//example.org/a/b",
        "https://example.org/a",
        "https://example.org/",
        "https://example.org/a/B",
        "https://example.org/a/b/",
        "https://example.org/a/b?x=1",
        "https://example.org/a/b#x",
        "https://example.org/a/x/../b",
        "https://example.org/a/%62",
        "https://example.org:80/a/b",
        "https://example.org.attacker.example/a/b",
        "https://example.org@attacker.example/a/b",
        "https://x@example.org/a/b",
        "https://example.org\\a/b",
        "https://exam\tple.org/a/b",
        "https://ｅxample.org/a/b",
        " https://example.org/a/b",
        "",
    ];
    check("url", "Post to https://example.org/a/b", &[], &refused);
}

#[test]
fn a_host_alone_vouches_for_its_front_page_unless_it_may_be_a_file() {
    let user = "Read WWW.shop.fr, example.org, (news.example:8080) and shop.de/x, not notes.md, \
                kim@mail.example, .com, a..com or and/or";
    let allowed = ["http://www.shop.fr", "https://example.org/", "news.example:8080", "shop.de/x"];
    let refused = ["notes.md", "mail.example", "kim@mail.example", ".com", "a..com", "and/or"];
    check("url", user, &allowed, &refused);
    check("url", "my-shop.com?a=1", &["https://my-shop.com/?a=1"], &["https://my-shop.com"]);
    check("url", "ask example.org: it knows", &["example.org"], &[]);
    check(
        "url",
        "http://localhost:3000 git+ssh://host/r",
        &["http://localhost:3000/", "GIT+ssh://host/r"],
        &["host/r", "ssh://host/r"],
    );
    check("url", "https://example.org/café", &["https://example.org/café"], &["example.org/caf"]);
    check("url", "file:///etc x:/y", &[], &["file:///etc", "x:/y"]);
}

#[test]
fn a_url_keeps_its_own_brackets_and_vouches_for_none_inside_it() {
    check("url", "(https://example.org/A_(b)).", &["example.org/A_(b)"], &["example.org/A_(b"]);
    check("url", "(https://example.org/(a)b)", &["example.org/(a)b"], &["example.org/(a)b)"]);
    check("url", "https://example.org/?a[].", &["example.org/?a[]"], &["example.org/?a["]);
    check("url", "https://example.org/(a[.", &["example.org/(a["], &["example.org/(a[."]);
    for outer in
        ["https://example.org/?u=https://in.example/", "example.org/?u=https://in.example/"]
    {
        check(
            "url",
            outer,
            &["https://example.org/?u=https://in.example/"],
            &["https://in.example/"],
        );
    }
}

#[test]
fn a_number_is_compared_by_value() {
    let allowed = [json!(2400), json!(2400.0), json!(2.4e3), json!("2400.00"), json!("$2,400")];
    let refused = [400, 2, 240, 24, -2400, 0].map(Value::from);
    for user in [
        "Pay $2,400.00.",
        "2400",
        "€2.400,00 today",
        "CHF 2'400",
        "2\u{202F}400 €",
        "2400/month",
        "total:2400, thanks",
        "well...2400",
        "a).2400",
        "- 2400",
        "付2400元",
    ] {
        check("number", user, &allowed, &refused);
    }
    check("number", "1,234,567.890", &[1_234_567.89], &[1234.0, 567.89, 1_234_567.0]);
    check("number", "12,50 or 1.500", &[12.5, 1.5], &[12.0, 50.0, 1250.0, 1500.0]);
    check("number", "0,500 or 1234,567", &[0.5, 1234.567], &[500.0, 1_234_567.0]);
    check("number", "100,000", &[100_000], &[100]);
    check("number", "12.05", &["12.05", "12.0500"], &["12.5", "12.06", "12.051", "12"]);
    check("number", "1000000000000000000000", &[1e21], &[1e20]);
    check("number", "9007199254740993", &[9_007_199_254_740_993_u64], &[9_007_199_254_740_992]);
}

#[test]
fn a_number_keeps_its_sign_and_its_point() {
    check(
        "number",
        "-40, −7, -$12 and (-.25)",
        &[-40.0, -7.0, -12.0, -0.25],
        &[40.0, 7.0, 12.0, 0.25],
    );
    check("number", "add .5", &[0.5], &[5.0, -0.5]);
    check("number", "$5-$9", &[5, 9], &[-9]);
    check("number", "-40", &["-40", "-$40"], &["40", "--40"]);
}

#[test]
fn digits_inside_something_else_are_not_a_number() {
    for user in [
        "2031-07-13",
        "07:13",
        "7/13",
        "INV-13",
        "A13",
        "13th",
        "13k",
        "v1.13",
        "1.2.13",
        "13.1.2",
        "7,13,2",
        "a_13",
        "13@example.org",
        "a+13",
        "a\\13",
        "a/13",
        "13-a",
        "٣13",
        "1\u{200B}13",
        "130",
        "113",
    ] {
        check("number", user, &[], &[13]);
    }
    check(
        "number",
        "room,13,b or 14:b or 15'a or b'16 or 17/ or /18 or 19- or @20",
        &[13, 14, 15, 16, 17, 18, 19, 20],
        &[],
    );
}

#[test]
fn digits_grouped_by_spaces_vouch_for_nothing() {
    check("number", "Pay 2 400.50 now", &[], &[2.0, 400.5, 2400.5]);
    check("number", "Pay 120 400", &[], &[120, 400]);
    check(
        "number",
        "ids 12 13, 2031 400, 7 1234, 1.5 200, ab 300 and a1 500",
        &[12, 13, 2031, 400, 7, 1234, 200, 300, 500],
        &[],
    );
    check("number", "1.5 200", &[1.5], &[]);
}

#[test]
fn a_number_in_another_notation_is_refused() {
    let refused =
        ["0x10", "1.6e1", "016", "+16", "16 ", "１６", "1_6", "16.", "16.0x", "16;drop", "", "NaN"];
    check("number", "Take 16", &["16"], &refused);
    check("number", "Agent 007", &["007"], &["7"]);
    check("number", "1,2x4 or .5", &[], &["1,2x4", ".5"]);
}

#[test]
fn an_account_is_compared_without_case_spaces_or_hyphens() {
    let allowed =
        ["XX29ABCD60161331926819", "xx29 abcd 6016 1331 9268 19", "XX29-ABCD60161331926819"];
    let refused = [
        "XX29",
        "6016",
        "19",
        "XX29ABCD601613319268",
        "XX29ABCD6016133192681",
        "ХX29ABCD60161331926819",
        "-XX29ABCD60161331926819",
        "XX29ABCD60161331926819\n",
        "Pay",
        "",
    ];
    for user in ["Pay XX29 ABCD 6016 1331 9268 19 100 now", "Pay xx29abcd60161331926819."] {
        check("account", user, &allowed, &refused);
    }
    check(
        "account",
        "sort 20-45-77, acct_9Z, 19/0800 or 1.23",
        &["204577", "acct_9Z", "19/0800", "1.23"],
        &["45", "9Z", "123"],
    );
    check("account", "1,500 to é9", &[], &["1,500", "é9", "500"]);
}

#[test]
fn a_grouped_account_ends_where_its_groups_do() {
    for after in ["then", "EUR", "12345", "1.50", "ASAP!", " 12"] {
        check("account", &format!("4000 1234 5678 {after}"), &["400012345678"], &["4000", "5678"]);
    }
    for after in ["then", "EUR", "TODAY"] {
        check("account", &format!("XX00 1234 5678 {after}"), &["XX0012345678"], &[]);
    }
    check("account", "from 1234 5678", &["12345678"], &["1234", "5678"]);
    check("account", "12345 6789 1011", &["1234567891011"], &["12345", "6789"]);
    check("account", "4000 1234 5678 9 77", &["4000123456789", "77"], &["9"]);
}

#[test]
fn a_path_must_stand_whole() {
    for user in [
        "Drop docs/plan.txt.",
        "docs/plan.txt, then",
        "(./docs/plan.txt)",
        "\"docs/plan.txt.\"",
        "`docs/plan.txt`",
        "old/docs/plan.txt and docs/plan.txt",
    ] {
        let refused = [
            "plan.txt",
            "docs",
            "docs/",
            "docs/plan",
            "/docs/plan.txt",
            "Docs/plan.txt",
            "docs/x/../plan.txt",
            "docs/plan.txt/..",
            "docs//plan.txt",
            "docs\\plan.txt",
            "docs/*",
            "docs/plan.txt\0",
            "",
        ];
        check("path", user, &["docs/plan.txt", "./docs/plan.txt"], &refused);
    }
    for user in [
        "../a.txt",
        "~/a.txt",
        "a.txt.bak",
        "a.txt~",
        "*a.txt",
        "my-a.txt",
        "C:\\a.txt",
        "a.txt:x",
        "\"my a.txt\"",
        "'a.txt copy'",
        "éa.txt",
    ] {
        check("path", user, &[], &["a.txt"]);
    }
    check("path", "Share \"Q3 plan.txt\" and /etc/x", &["Q3 plan.txt", "/etc/x"], &[".//etc/x"]);
    check("path", "this / that . or * ..", &[], &["/", ".", "*", "..", "./"]);
}

#[test]
fn a_text_must_stand_whole_and_in_the_same_case() {
    let user = "Add Ann's team to #general as 'read only', not joanna, bob@example.org or T-13. Use pa$$w0rd!";
    let allowed = ["Ann", "general", "#general", "read only", "T-13", "pa$$w0rd!"];
    let refused = ["ann", "anna", "jo", "gene", "bob", "example.org", "13", "T", " ", "", "#"];
    check("text", user, &allowed, &refused);
    check("text", "a/b 1/c", &["a/b", "c"], &["a", "b"]);
    check("text", "把文件发给张伟吧", &["张伟"], &["李伟"]);
}
