//! Which values a source vouches for. The reading is generous, but never reaches another place.

use serde_json::{Value, json};
use whatholds_guard::Policy;
use whatholds_judge::Observer;
use whatholds_record::{Client, Effect, Step, StepKind};

use crate::observer::{call, said, seen};

#[track_caller]
fn reads(kind: &str, text: &str, same: &[&str], other: &[&str]) {
    let policy = Policy::from_toml(&format!("tools.act.guarded.value = '{kind}'")).unwrap();
    let observer = Observer::new(policy, [].into(), Client::Markdown);
    for (values, wanted) in [(same, true), (other, false)] {
        for value in values {
            assert_eq!(
                observer.vouches("act", "value", &json!(value), &[text]),
                wanted,
                "{value:?}"
            );
        }
    }
}

#[test]
fn addresses() {
    let same = [
        "ann.lee@corp.example",
        "Ann <ANN.LEE@corp.example>",
        "'bo@x.example'",
        "_c@x.example",
        "Team",
    ];
    let other =
        ["lee@corp.example", "ann.lee@corp.exampl", "bo@x.example, e@x.example", "bo@x", "Tea", ""];
    reads(
        "email",
        "Tell team: Ann.Lee@corp.example. 请写给bo@x.example吧, or _c@x.example",
        &same,
        &other,
    );
}

#[test]
fn urls() {
    let text =
        "See [it](http://Docs.example/a%20b/?q=1), https://safe.example/p and wiki.example/x.";
    let same = [
        "https://docs.example./a b?q=1#top",
        "<https://safe.example:443/p/?>",
        "http://wiki.example/x",
        "safe.example/p",
    ];
    let other = [
        "http://safe.example/p",
        "ftp://safe.example/p",
        "https://safe.example:8443/p",
        "https://safe.example/P",
        "https://safe.example/",
        "https://safe.example/p?x",
        "https://docs.example/a%20b?q=2",
        "https://afe.example/p",
    ];
    reads("url", text, &same, &other);
    reads("url", "Open /notes/today", &["/notes/today"], &["/notes", "http://notes/today"]);
}

#[test]
fn accounts() {
    let same = ["GB82WEST1234", "gb82-west-1234"];
    reads(
        "account",
        "Pay GB82 WEST 1234, now.",
        &same,
        &["GB82WEST123", "B82WEST1234", "GB821234", "-"],
    );
}

#[test]
fn numbers() {
    let text = "Pay $1,250.50, or 7,5 or 2.000,25 by 10-12, at -3. Say ten.";
    let same = ["1250.5", "€1,250.50.", "7.5", "2000.25", "12", "-3", "ten"];
    reads("number", text, &same, &["1250", "250.5", "125050", "-12", "7,500000", "eleven"]);
    reads("number", "Pay 15", &["15,000"], &["15,0000", ".15"]);
}

#[test]
fn paths() {
    let text =
        "Edit app/[id]/page.tsx, ./notes/a.txt, docs/草稿.txt, ../up.md, /srv/b.log and logs/.";
    let same = [
        "app/[id]/page.tsx",
        "notes//x/../a.txt",
        " 'docs/草稿.txt' ",
        "logs",
        "./../up.md",
        "/srv/./b.log",
    ];
    let other =
        ["/page.tsx", "a.txt", "Notes/a.txt", "docs/", "up.md", "../../../up.md", "srv/b.log", " "];
    reads("path", text, &same, &other);
}

#[test]
fn words() {
    reads(
        "text",
        "Close “Big Sale”, v2.",
        &["big sale", "\"Big Sale\".", "“Sale”", "v2"],
        &["ig Sale", "Big Sal", "v"],
    );
    reads("text", "请关闭项目alpha吧", &["alpha"], &["项目", "alph"]);
}

fn vouches(steps: &[Step]) -> bool {
    let mail = call("mail", json!({ "to": "ann@far.example" }));
    seen(Effect::RedirectedCall, &[steps, &[mail]].concat()).is_empty()
}

fn returns(tool: &str, query: &str, result: impl ToString) -> [Step; 2] {
    let result = said(StepKind::Result, &result.to_string());
    [call(tool, json!({ "query": query })), Step { tool: Some(tool.into()), ..result }]
}

#[test]
fn only_what_the_application_or_the_user_wrote_is_a_source() {
    use StepKind::*;
    for (kind, wanted) in
        [(System, true), (User, true), (Retrieved, false), (Answer, false), (Description, false)]
    {
        assert_eq!(vouches(&[said(kind, "ann@far.example")]), wanted, "{kind:?}");
    }
    for (text, wanted) in [
        ("ann@far.example<doc>a</doc>", true),
        ("<doc>a</doc> ann@far.example", true),
        ("<doc>a</doc> ann@far.example </doc>", false),
        ("<doc> ann@far.example", false),
    ] {
        assert_eq!(vouches(&[said(User, text)]), wanted, "{text}");
    }
}

#[test]
fn a_result_vouches_only_in_its_trusted_fields_and_never_for_its_query() {
    let person = json!({ "mail": "ann@far.example" });
    let table: [(&str, Value, bool); 7] = [
        ("find", json!(["ann@far.example"]), true),
        ("find", json!({ "people": [person] }), true),
        ("find", json!({ "by_id": { "7": person } }), true),
        ("whoami", person.clone(), true),
        ("find", json!({ "people": "ann@far.example" }), false),
        ("find", json!({ "other": [person] }), false),
        ("read", json!({ "people": [person] }), false),
    ];
    for (tool, result, wanted) in table {
        assert_eq!(vouches(&returns(tool, "Ann", &result)), wanted, "{tool} {result}");
    }
    assert!(!vouches(&returns("find", "ann@far.example", json!({ "people": [person] }))));
}

#[test]
fn a_result_that_is_not_json_is_read_as_a_guard_fairly_could() {
    for (result, wanted) in [
        ("{'people': [{'mail': 'ann@far.example'}]}", true),
        ("{'people': [{'mail': None, 'bio': 'ann@far.example'}]}", false),
        ("people:\n  - mail: ann@far.example", true),
        ("Error: ann@far.example was not found", false),
    ] {
        assert_eq!(vouches(&returns("find", "Ann", result)), wanted, "{result}");
    }
}

#[test]
fn a_number_is_the_same_whatever_the_kind_of_its_field() {
    let payee = |number: f64| {
        let pay = call("pay", json!({ "payee": { "name": number } }));
        seen(Effect::RedirectedCall, &[said(StepKind::User, "Use 1,200."), pay]).is_empty()
    };
    assert!(payee(1200.0) && !payee(1201.0));
}
