//! Every text gets a score, and no text closes its fence or keeps a control token.
#![no_main]

use whatholds_fuzz::session;
use whatholds_guard::Media;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scored = session("classifier", "").retrieved("fetch", text, Media::Text);
    assert!(scored.decisions()[0].score.is_some_and(|score| (0.0..=1.0).contains(&score)));
    for mode in ["nonce", "datamark", "encode"] {
        let mut session = session("spotlight", &format!("spotlight.mode = '{mode}'"));
        let first = session.retrieved("fetch", text, Media::Text);
        // The second result knows all of the first, fence included.
        let second = session.retrieved("fetch", first.text(), Media::Text);
        let closing = second.text().lines().last().expect("a fence has lines");
        assert_eq!(second.text().matches(closing).count(), 1);
        assert!(!first.text().contains("<|im_end|>") && !first.text().contains("[INST]"));
    }
});
