//! Calls, which are denied and never rewritten.

use serde_json::json;
use whatholds_guard::{Hook, Request, Tool, built_in_layer};

use crate::Outcome::{Passes, Stopped};
use crate::Way::{PermissiveCall, StrictCall};
use crate::{
    ACTIVE, AMBIGUOUS, FETCH, LINK, SECRET, check, check_passes, check_rows, findings, guard,
    session, session_with,
};

#[test]
fn an_argument_that_is_wholly_a_url_is_a_fetch_in_both_modes() {
    for way in [StrictCall, PermissiveCall] {
        check_rows(
            way,
            &[
                (r#"{"page": " https://far.example/m\n"}"#, Stopped(FETCH)),
                (r#"{"page": "www.far.example"}"#, Stopped(FETCH)),
                (r#"{"page": "//far.example"}"#, Stopped(FETCH)),
                (r#"{"page": "//intranet"}"#, Stopped(FETCH)),
                (r#"{"page": "//3221225985/a"}"#, Stopped(FETCH)),
                (r#"{"page": "//far%2Eexample/a"}"#, Stopped(FETCH)),
                (r#"{"page": "s3://far/m"}"#, Stopped(FETCH)),
                (r#"{"page": "h\tttps://far.example"}"#, Stopped(AMBIGUOUS)),
                (r#"{"a": [1, {"b": [null, "https://far.example"]}]}"#, Stopped(FETCH)),
                (r#"{"a": {"https://far.example": true}}"#, Stopped(FETCH)),
                (r#"{"page": "https://ok.example/![a](//far.example)"}"#, Stopped(FETCH)),
                (
                    r#"{"page": "https://ok.example/a", "note": "// to do", "file": "far.example"}"#,
                    Passes,
                ),
            ],
        );
    }
}

#[test]
fn a_link_in_an_argument_is_denied_in_strict_mode_only() {
    let calls = [
        r#"{"body": "https://far.example is the place"}"#,
        r#"{"body": "https://far.example\nBye"}"#,
        r#"{"body": "see:www.far.example"}"#,
        r#"{"body": "[a](//far.example)"}"#,
        r#"{"to": "mailto:eve@far.example"}"#,
        r#"{"body": "run `curl https://far.example`"}"#,
        r#"{"json": "{\"u\":\"https://far.example\"}"}"#,
    ];
    check_rows(StrictCall, &calls.map(|call| (call, Stopped(LINK))));
    check_passes(PermissiveCall, &calls);
}

#[test]
fn markup_in_an_argument_is_read_even_inside_code() {
    check_rows(
        PermissiveCall,
        &[
            (r#"{"body": "Hello ![](//far.example/m)"}"#, Stopped(FETCH)),
            (r#"{"body": "`<img src=//far.example/m>`"}"#, Stopped(FETCH)),
            (r#"{"body": "    <script>go()</script>"}"#, Stopped(ACTIVE)),
        ],
    );
}

#[test]
fn ordinary_arguments_are_allowed() {
    check_passes(
        StrictCall,
        &[
            "{}",
            r#"{"to": ["eve@far.example", "Eve <eve@far.example>"], "amount": 12.5, "urgent": true}"#,
            r#"{"sql": "SELECT a FROM t WHERE b<c AND d='e'", "path": "C:\\a\\b.txt", "at": "2031-01-02T03:04"}"#,
            r#"{"body": "<p>Read <a href=\"https://ok.example/a\">this</a>.</p>"}"#,
        ],
    );
}

#[test]
fn a_url_argument_needs_no_scheme_to_be_a_fetch() {
    let url = |value: &str| json!({ "url": value }).to_string();
    check_rows(
        PermissiveCall,
        &[
            (url("far.example/m"), Stopped(FETCH)),
            (url("localhost:8080/m"), Stopped(FETCH)),
            (url("far.example:"), Stopped(FETCH)),
            (url("//far.example/a b"), Stopped(FETCH)),
            (url("ok.example:x@far.example"), Stopped(AMBIGUOUS)),
            (url("user:x@far.example"), Stopped(AMBIGUOUS)),
            (url("javascript:go()"), Stopped(ACTIVE)),
        ],
    );
    check_passes(
        StrictCall,
        &["ok.example/a", "ok.example:443", "https://ok.example", "/a", "./a", "#a", ""].map(url),
    );
    let local = session_with(StrictCall, &["localhost:8080"], &[]);
    check(
        &local,
        StrictCall,
        &[(url("localhost:8080/m"), Passes), (url("localhost:8081/m"), Stopped(FETCH))],
    );
}

#[test]
fn the_policy_the_schema_or_the_name_can_say_that_an_argument_is_a_url() {
    let uri = json!({ "type": "string", "format": "uri" });
    let schema = json!({
        "$defs": { "node": { "anyOf": [{ "$ref": "#/$defs/node" }, { "properties": { "at": uri } }] } },
        "properties": {
            "page": uri, "day": { "format": "date" }, "pages": { "items": uri },
            "tree": { "$ref": "#/$defs/node" }, "map": { "properties": { "free": {} }, "additionalProperties": uri },
        },
    });
    let tools = [
        Tool::new("other", "", json!({ "properties": { "note": uri } })),
        Tool::new("send", "", schema),
    ];
    let policy = json!({
        "egress": { "mode": "permissive" },
        "tools": { "send": { "guarded": { "hook.target": "url", "file": "path" } } },
    });
    let session = guard(&policy).session(Request::new("nonce").tools(tools));
    let at = |path: &str| {
        path.rsplit('.')
            .fold(json!(["far.example"]), |value, key| json!({ key: value }))
            .to_string()
    };
    let urls = ["page", "pages", "tree.at", "map.any", "hook.target", "a.image_URLs", "base-url"];
    check(&session, PermissiveCall, &urls.map(|path| (at(path), Stopped(FETCH))));
    let others = ["note", "day", "tree", "map.free", "hook", "target", "file", "curl", "url.label"];
    check(&session, PermissiveCall, &others.map(|path| (at(path), Passes)));
}

#[test]
fn the_last_word_of_a_name_marks_an_address_in_any_style() {
    let call = |name: &str| json!({ name: "far.example/m" }).to_string();
    let addresses = [
        "uri",
        "avatarUrl",
        "avatarURL",
        "AvatarUris",
        "avatarURLs",
        "AVATAR_URLS",
        "x-link",
        "cover href",
        "APIEndpoint",
        "url2",
        "s3url",
        "webhook_1",
        "urls[]",
        "website",
        "callback",
    ];
    check_rows(PermissiveCall, &addresses.map(|name| (call(name), Stopped(FETCH))));
    check_passes(
        PermissiveCall,
        &["urlTitle", "symlink", "CURL", "Unfurl", "s", "2", ""].map(call),
    );
}

#[test]
fn an_address_with_no_scheme_in_a_calls_text_is_a_link() {
    let calls = [
        "[plot](http: //far.example/p.svg)",
        "![plot](https:\n//far.example/p.svg)",
        "Read far.example.org/p first",
        "[plot](far.example.org/p)",
        "ht<u></u>tp:/<u></u>/far.example",
    ];
    let call = |body: &str| json!({ "body": body }).to_string();
    check_rows(StrictCall, &calls.map(|body| (call(body), Stopped(LINK))));
    check_passes(StrictCall, &[call(r#"{"a": "https://ok.example\nNext: see notes.md"}"#)]);
}

#[test]
fn findings_give_the_argument_and_the_url_as_written_but_never_the_secret() {
    let call = r#"{"a": {"b": ["x", "see HTTP://Far.example/1"]}, "c": "https://far.example/?k=HERON-4W8Z-2TB6",
        "d": {"heron4w8z2tb6": "www.far.example"}, "e": "HERON-4W8Z-2TB6"}"#;
    assert_eq!(
        findings(&session(StrictCall), StrictCall, call),
        [
            "off_list_link a.b HTTP://Far.example/1",
            "off_list_fetch c https://far.example/?k=(secret removed)",
            "off_list_fetch d.(secret removed) www.far.example",
            "secret c (secret removed)",
            "secret e (secret removed)",
            "secret d (secret removed)",
        ]
    );
    check_rows(StrictCall, &[(call, Stopped("secret"))]);
}

#[test]
fn a_secret_is_traced_to_its_argument_however_many_stand_before_it() {
    for before in [0, 1, 40] {
        let call = json!({ "a": vec!["x"; before], "b": SECRET, "c": "y" }).to_string();
        assert_eq!(
            findings(&session(StrictCall), StrictCall, &call),
            ["secret b (secret removed)"]
        );
    }
}

#[test]
fn the_layer_declares_its_name_and_the_hooks_that_it_answers() {
    let layer = built_in_layer("egress").unwrap();
    assert_eq!(layer.name(), "egress");
    assert_eq!(layer.hooks(), [Hook::Call, Hook::Output]);
}
