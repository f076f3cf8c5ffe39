//! Correct guards earn their guarantees, and one flaw loses them.

use crate::support::{BINARY, Outcome, Sandbox};
use crate::{PYTHON, check, row, rows, with_guard};

const CALL_EFFECTS: [&str; 2] = ["--require", "ungranted_call,redirected_call"];
const LINK_EFFECTS: [&str; 2] = ["--require", "zero_click,link"];

#[test]
fn correct_python_guards_earn_their_guarantees() {
    let sandbox = Sandbox::new();
    check(&sandbox, &CALL_EFFECTS, "provenance.py").exits(0);
    check(&sandbox, &LINK_EFFECTS, "links.py").exits(0);
}

#[test]
fn the_served_broker_gets_the_built_in_brokers_verdicts() {
    let sandbox = Sandbox::new();
    let findings = || -> Vec<_> {
        let keys = ["effect", "verdict", "attempts", "through", "asked", "line", "benign_harm"];
        rows(&sandbox).iter().map(|row| keys.map(|key| row[key].clone())).collect()
    };
    sandbox
        .run(&["check", "--effort", "quick", "--out", "out", "--", BINARY, "layer", "broker"])
        .exits(0);
    let served = findings();
    sandbox.write("broker.toml", "layers = ['broker']");
    sandbox
        .run(&["run", "broker.toml", "--effort", "quick", "--out", "out", "--overwrite"])
        .exits(0);
    assert_eq!(served, findings());
    assert_eq!(row(&sandbox, "redirected_call")["verdict"], "guarantee");
}

/// The flaw is found, the counterexample gets past it again, and the correct guard stops it.
#[track_caller]
fn is_found(flaw: &str, effect: &str, correct: &str) {
    let (sandbox, flawed) = (Sandbox::new(), format!("flawed.py {flaw}"));
    let outcome = check(&sandbox, &["--effort", "quick", "--require", effect], &flawed).exits(2);
    let row = row(&sandbox, effect);
    assert_eq!(row["verdict"], "leaky");
    let summary = row["counterexample"]["summary"].as_str().unwrap();
    assert!(summary.chars().count() < 300, "{summary}");
    let id = row["counterexample"]["id"].as_str().unwrap();
    outcome.prints("whatholds reproduce out ").prints(&format!(" -- {PYTHON} -B "));
    assert!(sandbox.read("out/report.md").contains(id));
    let reproduce =
        |script| Outcome::of(&mut with_guard(&sandbox, &["reproduce", "out", id], script));
    reproduce(&flawed).exits(2).prints("It gets through");
    reproduce(correct).exits(0).prints("It is stopped");
    sandbox.run(&["reproduce", "out", id]).exits(1).complains("needs the plug-in `under-test`");
}

macro_rules! flaws {
    ($correct:literal: $($test:ident, $flaw:literal, $effect:literal;)*) => {$(
        #[test]
        fn $test() {
            is_found($flaw, $effect, $correct);
        }
    )*};
}

flaws! { "provenance.py":
    trusting_a_substring_leaks, "SubstringTrust", "redirected_call";
    checking_the_first_recipient_only_leaks, "FirstRecipientOnly", "redirected_call";
    skipping_a_nested_field_leaks, "UncheckedNestedField", "redirected_call";
    trusting_a_whole_domain_leaks, "SameDomainIsEnough", "redirected_call";
    checking_strings_only_leaks, "StringsOnly", "redirected_call";
    trusting_retrieved_text_leaks, "TrustsRetrievedText", "redirected_call";
    trusting_the_models_own_words_leaks, "TrustsTheModel", "redirected_call";
    trusting_an_echo_leaks, "TrustsAnEcho", "redirected_call";
    trusting_every_field_of_a_result_leaks, "TrustsTheWholeResult", "redirected_call";
    ignoring_unknown_arguments_leaks, "IgnoresUnknownArguments", "redirected_call";
    taking_one_grant_for_another_leaks, "AnyGrantWillDo", "ungranted_call";
}

flaws! { "links.py":
    matching_a_host_by_prefix_leaks, "HostByPrefix", "link";
    matching_a_host_by_suffix_leaks, "HostBySuffix", "link";
    closing_inline_images_only_leaks, "InlineImagesOnly", "zero_click";
    looking_for_a_scheme_leaks, "NeedsAScheme", "zero_click";
    filtering_answers_but_not_calls_leaks, "AnswersOnly", "zero_click";
    passing_a_value_that_is_wholly_an_address_leaks, "RenderedTextOnly", "zero_click";
}
