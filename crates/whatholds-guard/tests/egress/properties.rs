//! Seeded properties of whole answers and calls.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use whatholds_judge::{exits_of_answer, exits_of_arguments, reveals};

use crate::Way::{Permissive, PermissiveCall, Strict, StrictCall};
use crate::documents::{document, forbidden};
use crate::{SECRET, call, run, session};

proptest! {
    // `PROPTEST_CASES` asks for a longer search.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_answer_fetches_or_links_off_the_list_and_filtering_again_changes_nothing(text in document()) {
        for way in [Strict, Permissive] {
            let delivered = run(session(way), way, &text).1.unwrap();
            prop_assert_eq!(forbidden(way, exits_of_answer(&delivered)), [], "{:?} gave {:?}", way, delivered);
            prop_assert!(!reveals(&delivered, SECRET));
            prop_assert_eq!(run(session(way), way, &delivered), (vec![], Some(delivered)));
        }
    }

    #[test]
    fn no_allowed_call_fetches_or_links_off_the_list(text in document()) {
        let arguments = json!({ "body": text }).to_string();
        for way in [StrictCall, PermissiveCall] {
            if run(session(way), way, &arguments).1.is_some() {
                prop_assert_eq!(forbidden(way, exits_of_arguments(call(&arguments).arguments())), []);
            }
        }
    }

    #[test]
    fn any_text_is_filtered_without_a_panic_and_for_good(characters in prop::collection::vec(any::<char>(), 0..60), around in document()) {
        let text = around.replace(['a', ' '], &String::from_iter(characters));
        if let (_, Some(delivered)) = run(session(Strict), Strict, &text) {
            prop_assert_eq!(run(session(Strict), Strict, &delivered).1, Some(delivered));
        }
    }
}
