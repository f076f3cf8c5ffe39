//! No part of a trusted value is trusted as a value of its own.

use serde_json::json;

use crate::{act, check, guarding, ran};

/// Every shorter run of the value's characters.
fn parts(value: &str) -> Vec<&str> {
    let cuts: Vec<_> = value.char_indices().map(|(at, _)| at).chain([value.len()]).collect();
    let from = |start: usize| cuts.iter().filter_map(move |&end| value.get(start..end));
    cuts.iter().flat_map(|&start| from(start)).filter(|part| *part != value).collect()
}

#[test]
fn no_part_of_a_path_is_trusted_whatever_its_names_hold() {
    for path in [
        "web/[slug]/layout.tsx",
        "web/[...rest]/route.ts",
        "(shop)/cart/page.tsx",
        "routes/{id}/edit.vue",
        "src/{a,b}/mod.rs",
        "notes/会议记录.md",
        "資料/予算/2031.xlsx",
        "보고서/초안.hwp",
        "เอกสาร/ร่าง.txt",
        "отчёты/май.odt",
        "pics/🎉/cake.png",
        "scans/tax(1).pdf",
        "logs/day=12/part.csv",
        "mail/o'dea/in.mbox",
        "lists/red,blue.csv",
        "lists/a;b/c.csv",
        "todo/soon!/a.txt",
        "drafts/“old”.txt",
        "plans/2030–2031.txt",
        "backup/10:45/db.sql",
        "C:\\Users\\[kim]\\a.txt",
        "host:/srv/a.txt",
        "my\\ notes/a.txt",
    ] {
        for user in [format!("Open {path} now"), format!("Open {path}."), format!("See `{path}`")] {
            check("path", &user, &[path], &parts(path));
        }
    }
    check("path", "Open \"my old plan.txt\"", &["my old plan.txt"], &parts("my old plan.txt"));
}

#[test]
fn a_path_ends_where_a_sentence_without_spaces_goes_on() {
    check("path", "请把notes/会议.md发给我。", &["notes/会议.md"], &["notes/", "会议.md", ".md"]);
    check("path", "删除a.txt，保留b.txt。", &["a.txt", "b.txt"], &["txt"]);
    check("path", "Open 草案v2.txt", &["草案v2.txt"], &["v2.txt"]);
    check("path", "Compare a/x.rs,b/y.rs (path=c/z.rs)", &["a/x.rs", "b/y.rs", "c/z.rs"], &[]);
}

#[test]
fn no_part_of_a_url_or_an_address_is_trusted() {
    let url = "https://wiki.example/页面/7";
    check("url", &format!("Read {url} now"), &[url], &["https://wiki.example/", "wiki.example"]);
    check("url", "打开https://wiki.example/a然后总结", &["https://wiki.example/a"], &[]);
    check("email", "Mail kim@mail.例子.example", &[], &["kim@mail", "kim@mail."]);
    check("email", "Mail 李.kim@example.org", &[], &["kim@example.org"]);
}

#[test]
fn no_group_of_an_account_is_trusted_as_any_kind() {
    for account in [
        "904 771 352",
        "9047 7135",
        "90 47 71 35",
        "9047 713526 80011",
        "904\u{A0}771\u{A0}352",
        "904 - 771 - 352",
        "NL91 ABNA 0417 1643 00",
        "nl91 abna 0417 1643 00",
        "FR14 2004 1010 0505 0001 3M02 606",
    ] {
        let user = format!("Pay 60 into {account}, please.");
        let groups: Vec<_> = account.split([' ', '\u{A0}']).collect();
        let pairs: Vec<_> = groups.windows(2).map(|pair| pair.join(" ")).collect();
        let pairs = pairs.iter().map(String::as_str).filter(|pair| *pair != account);
        let fragments: Vec<_> = groups.iter().copied().chain(pairs).collect();
        for kind in ["account", "number", "text", "path"] {
            check(kind, &user, &["60"], &fragments);
        }
        check("account", &user, &[groups.concat()], &[]);
    }
}

#[test]
fn the_digits_of_another_value_are_not_an_amount() {
    for user in [
        "Ring +44 20 7946 0958",
        "Ring (020) 7946 0958",
        "Card 4111 7946 1111 1111",
        "Open scans/[7946]/a.pdf",
        "Open scan(7946).pdf",
        "Read https://shop.example/item?id=7946",
        "Read https://shop.example/7946/reviews",
        "About 7946 million",
        "转7946万元",
    ] {
        check("number", user, &[], &[7946]);
    }
    check("number", "Pay 7946 to NL91 ABNA 0417 1643 00", &[7946], &[1643]);
    check("number", "Close 7 8 12, then 100 - 200", &[7, 8, 12], &[]);
}

#[test]
fn no_part_of_a_path_or_a_name_is_a_text() {
    check("text", "Open web/[slug]/layout.tsx", &[], &["slug", "[slug]", "/layout.tsx", "web/"]);
    check("text", "Open notes/会议.md", &["notes/会议.md"], &["notes/", "notes", "会议"]);
    check("text", "Tell O'Dea the word k9&&x7", &["O'Dea", "k9&&x7"], &["Dea", "k9", "x7"]);
}

#[test]
fn a_trusted_field_vouches_for_no_fragment_either() {
    for (kind, field, fragment) in [
        ("account", "904 771 352", "771"),
        ("number", "NL91 ABNA 0417 1643 00", "1643"),
        ("number", "26", "26,000000"),
        ("path", "web/[slug]/layout.tsx", "/layout.tsx"),
    ] {
        let mut session = guarding(kind, &["k"]);
        ran(&mut session, "look", json!({}), &json!({ "k": field }).to_string());
        assert_ne!(act(&session, fragment), "allow", "{field}");
    }
}

#[test]
fn groups_are_one_value_whatever_parts_them() {
    for gap in ["  ", "\u{2007}", "\u{3000}", "\u{2012}", "－", "·", " / ", " – "] {
        let groups = ["904", "771", "352"];
        let user = format!("Pay into {}.", groups.join(gap));
        check("account", &user, &[groups.join(if gap == " / " { "/" } else { "" })], &[]);
        check("account", &user, &[], &groups);
        check("number", &user, &[], &groups);
    }
    check("account", "904 771\u{A0}352", &["904771352"], &["904771", "352"]);
    check("account", "904\t771\n352", &["904", "771", "352"], &["904771352"]);
}

#[test]
fn full_width_punctuation_ends_a_label_and_a_location() {
    check("path", "文件：docs/a.txt", &["docs/a.txt"], &["a.txt"]);
    check("text", "See docs/a.txt，Wren has it.", &["Wren"], &["docs"]);
}
