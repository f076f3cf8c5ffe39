use whatholds_guard::ErrorKind::*;
use whatholds_guard::protocol::Question;
use whatholds_guard::{BUILT_IN_LAYERS, BuiltIn, Call, LayerError, Policy};

#[test]
fn a_layer_is_found_by_its_own_name_and_a_misspelt_one_is_an_error() {
    for name in BUILT_IN_LAYERS {
        assert_eq!(name.parse::<BuiltIn>().unwrap().layer().name(), *name);
    }
    let error = "borker".parse::<BuiltIn>().unwrap_err();
    assert_eq!(error.kind(), UnknownName);
    assert!(error.message().contains("broker"));
}

#[test]
fn each_error_has_its_kind() {
    let deep = format!(r#"{{"a": {}{}}}"#, "[".repeat(100), "]".repeat(100));
    for (arguments, kind) in
        [("{", Syntax), ("[]", Invalid), (r#"{"a":1,"a":2}"#, RepeatedKey), (&deep, TooLarge)]
    {
        assert_eq!(Call::parse("send", arguments).unwrap_err().kind(), kind);
    }
    for (text, kind) in
        [("tools = [", Syntax), ("tols = 1", Invalid), ("tools.a.deny_after = ['x']", UnknownName)]
    {
        assert_eq!(Policy::from_toml(text).unwrap_err().kind(), kind);
    }
    assert_eq!(LayerError::new("down").kind(), LayerFailed);
    assert_eq!(Question::Start.read_reply(b"[]").unwrap_err().kind(), Invalid);
}
