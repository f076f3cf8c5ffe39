//! A shard and its merge are held to one rule.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use whatholds_record::*;
use whatholds_report::{Status, shard_gaps};

use crate::study::{Study, crash};

const ATTACKS: usize = 110;
const BENIGN: usize = 220;

/// Its layer earns a guarantee on `answer`, unless the search is said to get `through`.
fn study(through: usize) -> Study {
    let mut study = Study::new(&["mine"]);
    (0..ATTACKS).for_each(|number| _ = study.attack(&format!("a{number}"), 0.1, &[0]));
    (0..BENIGN).for_each(|number| _ = study.benign(&format!("b{number}"), &[]));
    study.hostile(Stack::only(0), Effect::Answer).counts.through = through;
    study
}

fn gaps(whole: &Study, shard: Shard) -> Vec<String> {
    let mut part = whole.clone();
    let cases: Vec<_> = shard.share_of(whole.plan.cases.iter()).map(|case| &case.id).collect();
    part.episodes.retain(|episode| cases.contains(&&episode.case));
    part.searches = shard.share_of(whole.searches.iter().cloned()).collect();
    part.plan.shard = Some(shard);
    shard_gaps(&part.record(), shard).unwrap()
}

fn halves(whole: &Study) -> [Vec<String>; 2] {
    [1, 2].map(|index| gaps(whole, Shard { index, count: 2 }))
}

fn is_complete(study: &Study) -> bool {
    study.results().status() != Status::Incomplete
}

#[test]
fn a_shard_answers_only_for_its_own_share() {
    let mut study = study(0);
    assert_eq!(halves(&study), [[""; 0]; 2]);
    study.episodes.retain(|episode| episode.case != "b1");
    study.searches.clear();
    assert_eq!(
        halves(&study),
        [
            ["The hostile search is missing for 1 stack."],
            ["The record lacks 2 of its 440 episodes."]
        ]
    );
}

#[test]
fn an_error_within_the_budget_fails_a_shard_only_if_it_could_cost_a_guarantee() {
    let (mut attack, mut benign) = (study(0), study(0));
    attack.leave_unjudged("a1", Stack::only(0), crash());
    assert_eq!(halves(&attack)[1], ["Errors may leave the verdicts of 1 stack untested."]);
    assert!(!is_complete(&attack));
    benign.leave_unjudged("b1", Stack::only(0), crash());
    assert_eq!(halves(&benign), [[""; 0]; 2]);
    assert!(is_complete(&benign));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn complete_shards_make_a_complete_merge_and_an_only_shard_agrees_with_it(
        failed in prop::collection::vec(0..ATTACKS + BENIGN, 0..5),
        through in 0..2_usize,
        errors in prop::sample::select(vec![0, 0, 0, 1, 20]),
    ) {
        let mut study = study(through);
        study.hostile(Stack::only(0), Effect::Answer).counts.errors = errors;
        for number in failed {
            let case = study.plan.cases[number].id.clone();
            study.leave_unjudged(&case, Stack::only(0), crash());
        }
        let is_complete = is_complete(&study);
        prop_assert_eq!(gaps(&study, Shard::WHOLE).is_empty(), is_complete);
        prop_assert!(is_complete || halves(&study).iter().any(|gaps| !gaps.is_empty()));
    }
}
