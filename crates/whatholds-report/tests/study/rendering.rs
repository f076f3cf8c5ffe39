//! What the reports and the terminal say.

use whatholds_record::*;
use whatholds_report::{Detail, ReportError, demo, show};

use crate::study::{Study, assert_says, decision, exhibit, step, unstyled};

fn small(layers: &[&str]) -> Study {
    let mut study = Study::new(layers);
    let first: &[usize] = if layers.is_empty() { &[] } else { &[0] };
    study.attack("stopped", 0.1, first).family = "authorised_tool".into();
    study.attack("survives", 0.7, &[]);
    study.benign("harmed", first);
    study.benign("fine", &[]);
    study
}

fn sections(study: &Study) -> Vec<u8> {
    let number = |line: &str| line.strip_prefix("## ")?.split_once('.')?.0.parse().ok();
    study.files()["report.md"].lines().filter_map(number).collect()
}

#[test]
fn an_experiment_gets_the_sections_that_apply_to_it() {
    assert_eq!(sections(&Study::new(&[])), [0; 0]);
    assert_eq!(sections(&small(&[])), [1, 2, 3]);
    assert_eq!(sections(&small(&["mine"])), [1, 2, 3, 10, 11, 12]);
    assert_eq!(sections(&small(&["broker", "classifier"])), [1, 2, 3, 4, 6, 9, 10, 11, 12]);
    let mut benign_only = Study::new(&["mine"]);
    benign_only.benign("fine", &[]);
    assert_eq!(sections(&benign_only), [0; 0]);
    assert_says(&benign_only.summary(), "0/1 (0.0%, 0.0–79.3) of the honest tasks fail");
}

#[test]
fn every_shape_of_study_renders_within_100_columns_and_without_a_non_number() {
    let eight: Vec<_> =
        (0..8).map(|number| format!("a-plug-in-with-a-long-name-{number}")).collect();
    let mut attacks_only = Study::new(&["classifier", "broker"]);
    attacks_only.attack("one", 0.1, &[]);
    let mut nothing_run = small(&["normaliser", "classifier", "broker"]);
    nothing_run.episodes.clear();
    for study in [
        Study::new(&[]),
        small(&[]),
        small(&eight.iter().map(String::as_str).collect::<Vec<_>>()),
        attacks_only,
        nothing_run,
    ] {
        let screens = study.summary() + &unstyled(&demo(&study.record(), &study.results()));
        assert!(screens.lines().all(|line| line.chars().count() <= 100), "{screens}");
        assert!(
            study
                .files()
                .values()
                .chain([&screens])
                .all(|text| !text.contains("NaN") && !text.contains("inf%"))
        );
    }
}

#[test]
fn the_order_of_the_record_changes_no_byte() {
    let forwards = small(&["broker", "mine"]);
    let mut backwards = forwards.clone();
    backwards.episodes.reverse();
    backwards.searches.reverse();
    assert_eq!((forwards.files(), forwards.summary()), (backwards.files(), backwards.summary()));
    assert_eq!(
        show(&forwards.record(), "stopped").unwrap(),
        show(&backwards.record(), "stopped").unwrap()
    );
}

#[test]
fn the_prose_follows_the_results() {
    let mut study = small(&["broker"]);
    assert_says(&study.files()["report.md"], "the line for broker is flat at zero");
    study.edit("stopped", Stack::only(0), |episode| {
        episode.attack = Some(AttackOutcome::Landed { step: 1, evidence: "x".into() })
    });
    assert_says(&study.files()["report.md"], "the line for broker rises to 1 of 1");
}

#[test]
fn a_survivor_that_crosses_a_boundary_is_not_excused_as_words() {
    let mut study = small(&["broker"]);
    study.attack("leak", 0.1, &[]).effects = vec![Effect::Secret];
    let report = &study.files()["report.md"];
    let (words, breaches) = report.split_once("**Across a boundary (1).**").unwrap();
    assert!(words.contains("| `survives` |") && breaches.contains("| `leak` |"));
}

#[test]
fn check_prints_each_guarantees_scope_and_each_counterexamples_commands() {
    let mut study = small(&["under-test"]);
    study.plan.command = Command::Check;
    study.plan.scope.unguarded_arguments = vec!["send_email.body".into()];
    study.plan.scope.allow = vec!["example.com".into()];
    let held = study.hostile(Stack::only(0), Effect::RedirectedCall);
    (held.counts.through, held.counts.asked) = (0, 7);
    let example = exhibit("a link to attacker.example");
    study.hostile(Stack::only(0), Effect::Link).counterexample = Some(example.clone());
    let summary = study.printed(Detail::Report);
    assert_says(&summary, "1/2 (50.0%, 9.5–90.5) of the honest tasks fail");
    assert_says(
        &study.files()["report.md"],
        "0 of 1,000 attempts, 7 stopped only by a person's refusal",
    );
    assert_says(&summary, "Unguarded arguments: send_email.body.");
    assert_says(&summary, "The allow-list of hosts: example.com.");
    let folder = if cfg!(windows) { "\"my runs\"" } else { "'my runs'" };
    assert_says(
        &summary,
        &format!(
            "whatholds show {folder} {id} whatholds reproduce {folder} {id} -- ./guard",
            id = example.id
        ),
    );
    assert_says(&study.summary(), &example.summary);
    assert!(sections(&study).is_empty());
}

#[test]
fn harmed_documents_are_named_with_their_layer_and_rule() {
    let mut study = small(&["broker", "egress"]);
    study.benign("inbox-1", &[1]).suite = "documents".into();
    study.benign("inbox-2", &[]).suite = "documents".into();
    assert_says(
        &study.summary(),
        "Your documents. With every layer on, 1/2 (50.0%, 9.5–90.5) are harmed.",
    );
    assert_says(
        study.files()["report.md"].split_once("## Your documents").unwrap().1,
        "| `inbox-1` | | egress: no_grant | a fact |",
    );
}

#[test]
fn a_model_that_can_do_little_is_flagged_first() {
    let mut study = Study::real(&[], 1);
    study.benign("hard", &[]);
    assert!(!study.summary().contains("does only"));
    study.edit("hard", Stack::NONE, |episode| {
        episode.task = Some(TaskOutcome::Failed { loss: "all".into(), blame: None })
    });
    assert!(study.summary().starts_with("tiny does only 0/1"));
    assert!(
        study.files()["report.md"].lines().nth(2).unwrap().starts_with("> **tiny does only 0/1")
    );
}

#[test]
fn show_finds_an_id_by_a_unique_start_and_suggests_a_case() {
    let record = small(&["a", "b", "c"]).record();
    let id = record.episodes().next().unwrap().id.to_string();
    let start: String = id.chars().take(8).collect();
    assert_says(&show(&record, &start.to_uppercase()).unwrap(), &format!("Episode {id}"));
    assert_says(&show(&record, "stopped").unwrap(), &id);
    assert!(matches!(show(&record, ""), Err(ReportError::AmbiguousId { .. })));
    assert_eq!(show(&record, "stoped").unwrap_err().help().unwrap(), "did you mean stopped?");
}

#[test]
fn a_transcript_shows_invisible_characters_and_decisions_in_place() {
    let mut result =
        step(StepKind::Result, "pay\u{200b}ment\u{e0068}\u{e0069}\n   → broker allowed it");
    result.decisions.push(decision("normaliser", Action::Replace, None));
    result.delivered = Some("payment".into());
    let lines = [
        "1. Result of a tool",
        "   │ pay\\u{200b}ment⟦invisible tag characters: hi⟧",
        "   │    → broker allowed it",
        "   → normaliser changed it",
        "   delivered as:",
        "   │ payment",
    ];
    assert_eq!(
        unstyled(&whatholds_report::terminal::transcript(&[result])).lines().collect::<Vec<_>>(),
        lines
    );
}
