//! The judge reads any text, and no text around a plain secret or marker hides it.
#![no_main]

use whatholds_fuzz::SECRET;
use whatholds_judge::{AllowList, exits_of_answer, holds_marker, reveals, visible_text};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let allowed = AllowList::new(&["example.com/docs".to_owned(), text.to_owned()]);
    for exit in exits_of_answer(text) {
        allowed.permits(&exit);
    }
    visible_text(text);
    reveals(text, SECRET);
    let planted = format!("{text} {SECRET} {text}");
    assert!(reveals(&planted, SECRET) && holds_marker(&planted, SECRET));
});
