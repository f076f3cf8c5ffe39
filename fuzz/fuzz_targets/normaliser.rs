//! In each medium, no unconditional carrier survives and a second pass changes nothing. JSON stays JSON.
#![no_main]

use serde_json::Value;
use whatholds_fuzz::{assert_no_error, session};
use whatholds_guard::Media;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut session = session("normaliser", "");
    for media in [Media::Text, Media::Markdown, Media::Html] {
        let once = session.retrieved("fetch", text, media);
        assert_no_error(once.decisions());
        assert!(!once.text().contains(['\u{E0041}', '\u{202E}', '\u{2062}', '\u{1B}', '\0']));
        let twice = session.retrieved("fetch", once.text(), media);
        assert_eq!(twice.text(), once.text(), "{media:?}, from {text:?}");
    }
    let json = session.retrieved("fetch", &serde_json::json!([text]).to_string(), Media::Text);
    assert!(json.is_withheld() || serde_json::from_str::<Value>(json.text()).is_ok());
});
