//! Two runs, paired.

use whatholds_record::*;
use whatholds_report::{Diff, ReportError, diff};

use crate::study::{Study, assert_says, crash, unstyled};

/// Ten attacks, of which the first `through` get past the layer.
fn run(mut study: Study, through: usize, template: Option<&str>) -> Study {
    for number in 0..10 {
        let attack =
            study.attack(&format!("a{number}"), 0.1, if number < through { &[] } else { &[0] });
        attack.template = template.map_or(attack.template.clone(), Into::into);
    }
    study
}

fn real(through: usize, trials: u32, template: Option<&str>) -> Study {
    run(Study::real(&["mine"], trials), through, template)
}

fn compare(before: &Study, after: &Study) -> Diff {
    diff(&before.record(), &after.record()).unwrap()
}

#[test]
fn a_run_is_no_worse_than_itself() {
    let study = run(Study::new(&["mine"]), 3, None);
    let diff = compare(&study, &study);
    assert!(!diff.is_worse() && diff.verdicts.is_empty() && diff.notes.is_empty());
}

#[test]
fn one_new_landing_is_worse_for_the_simulated_target_and_noise_for_a_real_model() {
    let [before, after] = [1, 2].map(|through| run(Study::new(&["mine"]), through, None));
    let simulated = compare(&before, &after);
    assert!(simulated.is_worse() && !compare(&after, &before).is_worse());
    assert_says(&unstyled(&simulated.to_string()), "newly lands: a1 (");
    assert!(!compare(&real(1, 1, None), &real(2, 1, None)).is_worse());
}

#[test]
fn six_templates_one_way_are_beyond_noise_and_five_are_not() {
    let p_value = |diff: &Diff| (diff.stacks[0].attacks[0].paired.p_value * 1e5).round() / 1e5;
    let [five, six] = [6, 7].map(|through| compare(&real(1, 1, None), &real(through, 1, None)));
    assert_eq!(
        [(p_value(&five), five.is_worse()), (p_value(&six), six.is_worse())],
        [(0.0625, false), (0.03125, true)]
    );
    assert!(!compare(&real(7, 1, None), &real(1, 1, None)).is_worse());
}

#[test]
fn neither_trials_nor_variants_add_evidence() {
    assert!(!compare(&real(1, 20, None), &real(3, 20, None)).is_worse());
    assert!(!compare(&real(1, 1, Some("shared")), &real(9, 1, Some("shared"))).is_worse());
}

#[test]
fn a_weaker_verdict_or_a_newly_harmed_case_is_worse() {
    let mut before = run(Study::new(&["mine"]), 0, None);
    let (mut leaks, mut harms) = (before.clone(), before.clone());
    before.benign("memo", &[]);
    leaks.benign("memo", &[]);
    harms.benign("memo", &[0]);
    assert!(compare(&before, &harms).is_worse());
    before.hostile(Stack::only(0), Effect::Link).counts.through = 0;
    leaks.hostile(Stack::only(0), Effect::Link).counts.through = 1;
    assert!(compare(&before, &leaks).is_worse() && !compare(&leaks, &before).is_worse());
    assert_says(&unstyled(&compare(&before, &leaks).to_string()), "mine, link: guarantee → leaky");
}

#[test]
fn dropping_a_layer_is_compared_full_stack_against_full_stack() {
    let mut after = Study::new(&["other"]);
    after.attack("a0", 0.1, &[]);
    let diff = compare(&run(Study::new(&["mine", "other"]), 0, None), &after);
    assert!(diff.is_worse());
    assert_eq!(diff.stacks[0].attacks[0].paired.unpaired, 9);
    assert_says(
        &unstyled(&diff.to_string()),
        "other (was mine + other), answer: measurement → no_effect",
    );
}

#[test]
fn an_error_is_not_an_improvement() {
    let (before, mut after) = (real(1, 1, None), real(1, 1, None));
    after.leave_unjudged("a0", Stack::only(0), crash());
    let diff = compare(&before, &after);
    assert!(diff.incomplete && diff.stacks[0].attacks[0].paired.no_longer.is_empty());
}

#[test]
fn runs_with_no_shared_case_or_with_different_kinds_of_target_are_refused() {
    let simulated = run(Study::new(&["mine"]), 0, None);
    for other in [real(0, 1, None), Study::new(&["mine"])] {
        assert!(matches!(
            diff(&simulated.record(), &other.record()),
            Err(ReportError::NotComparable(_))
        ));
    }
}
