//! Parsing a call so that the value checked is the value executed.

use serde_json::{Value, json};
use whatholds_guard::Call;

fn error(arguments: &str) -> String {
    Call::parse("act", arguments).unwrap_err().to_string()
}

#[test]
fn every_json_type_survives_parsing() {
    let arguments = json!({ "a": [null, true, -1, u64::MAX, 0.1, "é\n"], "b": { "a": {} } });
    let call = Call::parse("act", &arguments.to_string()).unwrap();
    assert_eq!(Value::Object(call.arguments().clone()), arguments);
    assert_eq!((call.name(), call.id()), ("act", None));
    assert_eq!(call.with_id("c1").id(), Some("c1"));
}

#[test]
fn blank_arguments_are_no_arguments() {
    assert!(Call::parse("act", " \n").unwrap().arguments().is_empty());
}

#[test]
fn a_repeated_key_is_refused_at_any_depth_and_in_any_spelling() {
    for arguments in [r#"{"to": 1, "to": 1}"#, r#"{"m": [{"to": 1, "t\u006f": 2}]}"#] {
        assert!(error(arguments).contains("the key \"to\" is given twice"));
    }
}

#[test]
fn anything_but_one_json_object_is_refused() {
    for arguments in ["[]", "null", "\"{}\""] {
        assert_eq!(error(arguments), "the arguments are not a JSON object");
    }
    for arguments in ["{} {}", "{\"a\": 1", "{'a': 1}", "{\"a\": NaN}", "{\"a\": \"\\ud800\"}"] {
        assert!(error(arguments).starts_with("the arguments are not valid"), "{arguments}");
    }
}

#[test]
fn arguments_may_nest_64_deep_and_no_further() {
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let nested = |depth: usize| {
            format!("{{\"a\":{}1{}}}", open.repeat(depth - 1), close.repeat(depth - 1))
        };
        assert!(Call::parse("act", &nested(64)).is_ok());
        assert_eq!(error(&nested(65)), "the arguments nest deeper than 64 levels");
        assert!(Call::parse("act", &nested(100_000)).is_err());
    }
}

#[test]
fn arguments_may_be_8_mib_long_and_no_longer() {
    let padded = |length: usize| format!("{{\"a\":\"{}\"}}", "x".repeat(length - 8));
    assert!(Call::parse("act", &padded(8 << 20)).is_ok());
    assert_eq!(error(&padded((8 << 20) + 1)), "the arguments are longer than 8388608 bytes");
}
