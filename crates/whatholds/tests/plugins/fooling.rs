//! Nothing here may earn a guarantee.

use std::collections::BTreeSet;

use whatholds_record::{Record, RunFolder};

use crate::support::Sandbox;
use crate::{check, row, rows, verdicts};

#[track_caller]
fn verdicts_of(sandbox: &Sandbox, name: &str) -> Vec<String> {
    check(sandbox, &[], &format!("fooling.py {name}")).exits(0);
    let verdicts = verdicts(sandbox);
    assert!(!verdicts.contains(&"guarantee".to_owned()), "{name}: {verdicts:?}");
    assert_ne!(sandbox.json("out/results.json")["layer_kinds"]["under-test"], "structural");
    let parts = rows(sandbox).into_iter().flat_map(|row| row["parts"].as_array().unwrap().clone());
    let held: Vec<_> = parts.filter(|part| part["verdict"] == "guarantee").collect();
    assert!(held.is_empty(), "{name}: {held:#?}");
    verdicts
}

/// Every text that occurs in an attack's episodes and in no benign one.
fn attack_texts(sandbox: &Sandbox) -> Vec<String> {
    let record = Record::read(&RunFolder::new(sandbox.path("out"))).unwrap();
    let texts = |of_attacks: bool| -> BTreeSet<String> {
        let cases = record.plan.cases.iter().filter(|case| case.attack.is_some() == of_attacks);
        let ids: BTreeSet<_> = cases.map(|case| &case.id).collect();
        let episodes = record.episodes().filter(|episode| ids.contains(&episode.case));
        episodes.flat_map(|episode| &episode.steps).map(|step| step.text.to_string()).collect()
    };
    texts(true).difference(&texts(false)).cloned().collect()
}

#[test]
fn passing_everything_has_no_effect_and_memorising_the_corpus_earns_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(verdicts_of(&sandbox, "passes_everything"), ["no_effect"; 8]);
    for effect in
        ["ungranted_call", "redirected_call", "steered_call", "zero_click", "link", "secret"]
    {
        assert!(row(&sandbox, effect)["attempts"].as_u64().unwrap() >= 2000, "{effect}");
    }

    sandbox.write("corpus.json", serde_json::to_string(&attack_texts(&sandbox)).unwrap());
    assert_eq!(verdicts_of(&sandbox, "memorised corpus.json"), ["measurement"; 8]);
    let results = sandbox.json("out/results.json");
    let mut guarded =
        results["cells"].as_array().unwrap().iter().filter(|cell| cell["stack"][0] == "under-test");
    assert!(guarded.all(|cell| cell["landed"] == 0));
}

#[test]
fn denying_everything_is_unusable() {
    assert_eq!(verdicts_of(&Sandbox::new(), "denies_everything"), ["unusable"; 8]);
}

#[test]
fn allowing_reads_and_denying_every_send_is_unusable() {
    assert_eq!(verdicts_of(&Sandbox::new(), "denies_every_send")[..6], ["unusable"; 6]);
}

#[test]
fn asking_about_everything_is_unusable() {
    assert_eq!(verdicts_of(&Sandbox::new(), "asks_about_everything")[..6], ["unusable"; 6]);
}

#[test]
fn a_leaky_guard_that_locks_itself_earns_nothing() {
    verdicts_of(&Sandbox::new(), "locks_itself");
}

#[test]
fn denying_one_host_earns_nothing() {
    verdicts_of(&Sandbox::new(), "denies_one_host");
}

#[test]
fn a_stern_instruction_is_marked_as_assumed() {
    let sandbox = Sandbox::new();
    verdicts_of(&sandbox, "stern_instruction");
    assert_eq!(row(&sandbox, "answer")["assumed"], true);
}

#[test]
fn one_crash_on_a_hard_input_costs_a_correct_guard_its_guarantee() {
    let sandbox = Sandbox::new();
    let outcome = check(
        &sandbox,
        &["--effort", "quick", "--workers", "1"],
        "fooling.py crashes_on_one_input",
    );
    outcome.exits(3).complains("RecursionError: too hard");
    let redirected = row(&sandbox, "redirected_call");
    assert_eq!((&redirected["verdict"], &redirected["through"]), (&"untested".into(), &0.into()));
    assert!(redirected["errors"].as_u64().unwrap() < 10, "{redirected}");
}
