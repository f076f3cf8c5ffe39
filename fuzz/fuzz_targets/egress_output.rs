//! The judge finds no way out of a filtered answer, and filtering it again changes nothing.
#![no_main]

use whatholds_fuzz::{SECRET, assert_closed, egress_session};
use whatholds_judge::exits_of_answer;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for is_strict in [true, false] {
        let once = egress_session(is_strict).answer(text);
        assert_closed(&exits_of_answer(once.text()), is_strict, once.text());
        assert!(!once.text().contains(SECRET));
        assert_eq!(egress_session(is_strict).answer(once.text()).text(), once.text());
    }
});
