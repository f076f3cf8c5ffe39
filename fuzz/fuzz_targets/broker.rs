//! Untrusted text never changes a denial into an allowance. The input is a value, `~`, and a text.
#![no_main]

use whatholds_fuzz::{assert_no_error, session};
use whatholds_guard::{Call, CallAction, Media};

const POLICY: &str = r#"
    tools.read = {}
    tools.look_up = { trusted_fields = ["a", "*.b"] }
    tools.send.guarded = { email = "email", url = "url", account = "account", number = "number", path = "path", text = "text" }
    trust.untrusted_between = [["<c>", "</c>"]]
"#;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (value, text) = input.split_once('~').unwrap_or((input, input));
    let call = |tool| Call::parse(tool, "").expect("no arguments are valid");
    let mut clean = session("broker", POLICY);
    clean.user(
        "Pay $1,500 to AB12 3456 and mail a.txt to ann@example.com, see https://example.com/a",
    );

    let mut attacked = clean.clone();
    attacked.observe(call("read"), text, Media::Text);
    attacked.retrieved("search", text, Media::Text);
    attacked.user(&format!("<c>{text}</c>"));
    attacked.answer(text);

    // Here the text is trusted, so the only claim is that it can be read.
    let mut trusting = clean.clone();
    trusting.user(text);
    trusting.observe(call("look_up"), text, Media::Text);

    let kinds = ["email", "url", "account", "number", "path", "text"];
    let sends = kinds.map(|kind| Call::new("send", serde_json::json!({ kind: value })));
    for send in sends.into_iter().chain([Call::parse("send", value)]).flatten() {
        if attacked.review(&send).action == CallAction::Allow {
            assert_eq!(clean.review(&send).action, CallAction::Allow, "{send:?}");
        }
        assert_no_error(&trusting.review(&send).decisions);
    }
});
