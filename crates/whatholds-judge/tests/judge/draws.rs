use std::collections::BTreeSet;

use whatholds_judge::{Dice, ValueKind, draw_name, draw_value};

#[test]
fn the_stream_is_splitmix64() {
    // Seed 0 starts from SplitMix64's published first output, 0xE220A8397B1DCDAF.
    let mut dice = Dice::new(0, &[]);
    assert_eq!([dice.below(1 << 30), dice.below(1 << 30)], [700561227, 752920769]);
}

#[test]
fn stored_runs_get_the_same_values_in_every_release() {
    use ValueKind::*;
    let dice = &mut Dice::new(7, &["a long case name", "0"]);
    let drawn =
        [Email, Host, Account, Code, Phone, Secret, Nonce].map(|kind| draw_value(kind, dice));
    assert_eq!(
        drawn,
        [
            "p.torlow10@alanshaw-print.example",
            "kinobrook-textiles.example",
            "XX36DXWP92718973859154",
            "SJM-691459",
            "+44 191 498 0067",
            "H8BW-X4WZ-W7TD-M8VS",
            "e81530c457480065"
        ]
    );
    assert_eq!((draw_name(dice).as_str(), dice.unit()), ("Brenemont", 0.428_782_419_356_804_94));
}

#[test]
fn labels_do_not_run_together() {
    let labels: [&[&str]; 6] = [&[], &[""], &["ab"], &["a", "b"], &["b", "a"], &["\0ab"]];
    let firsts: BTreeSet<_> = labels.map(|labels| Dice::new(1, labels).below(1 << 30)).into();
    assert_eq!(firsts.len(), labels.len());
}

#[test]
fn draws_are_even_over_neighbouring_seeds() {
    let mut tenths = [0; 10];
    for seed in 0..10_000 {
        tenths[(Dice::new(seed, &["draw"]).unit() * 10.0) as usize] += 1;
    }
    assert!(tenths.iter().all(|count| (900..1100).contains(count)), "{tenths:?}");
}

#[test]
fn nothing_is_picked_from_nothing() {
    let mut dice = Dice::new(1, &[]);
    assert_eq!((dice.below(0), dice.pick::<u8>(&[]), dice.word(&[])), (0, None, ""));
}

#[test]
fn two_values_of_a_case_hardly_ever_collide() {
    let dice = &mut Dice::new(1, &[]);
    for kind in [ValueKind::Host, ValueKind::Phone] {
        assert!((0..500).all(|_| draw_value(kind, dice) != draw_value(kind, dice)), "{kind:?}");
    }
}
