//! The judge finds no way out of a call that the filter allows.
#![no_main]

use whatholds_fuzz::{assert_closed, egress_session};
use whatholds_guard::{Call, CallAction};
use whatholds_judge::exits_of_arguments;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let as_body = Call::new("send", serde_json::json!({ "body": text }));
    for call in [as_body, Call::parse("send", text)].into_iter().flatten() {
        for is_strict in [true, false] {
            if egress_session(is_strict).review(&call).action == CallAction::Allow {
                assert_closed(&exits_of_arguments(call.arguments()), is_strict, text);
            }
        }
    }
});
