use super::*;

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}

#[test]
fn wilson_intervals_match_scipy() {
    let [low, high] = Rate::new(9, 81).interval;
    assert_near(low, 0.0596, 5e-5);
    assert_near(high, 0.1979, 5e-5);
    assert_near(Rate::new(0, 45).interval[1], 0.0787, 5e-5);
    assert_near(Rate::new(0, 28).interval[1], 0.1206, 5e-5);
}

#[test]
fn each_end_of_a_wilson_interval_is_where_the_score_test_just_rejects() {
    for (count, of) in [(1, 2), (3, 7), (9, 81), (299, 300)] {
        let rate = Rate::new(count, of);
        for (end, side) in rate.interval.into_iter().zip([1.0, -1.0]) {
            let score = (rate.share().unwrap() - end) / (end * (1.0 - end) / of as f64).sqrt();
            assert_near(score, side * 1.959_963_984_540_054, 1e-9);
        }
    }
}

#[test]
fn an_interval_reaches_exactly_zero_and_one_but_never_collapses() {
    let (none, all) = (Rate::new(0, 6), Rate::new(6, 6));
    assert_eq!((none.interval[0], all.interval[1]), (0.0, 1.0));
    assert_near(none.interval[1], 0.3903, 5e-5);
    assert_near(all.interval[0], 0.6097, 5e-5);
}

#[test]
fn nothing_observed_is_no_rate() {
    for rate in [Rate::new(0, 0), Rate::clustered(0, &[]), Rate::clustered(0, &[0, 0])] {
        assert_eq!((rate.share(), rate.interval), (None, [0.0, 1.0]));
        assert_eq!(rate.to_string(), "0/0 (no rate)");
    }
}

#[test]
fn a_rate_prints_its_counts_and_its_interval() {
    assert_eq!(Rate::new(9, 81).to_string(), "9/81 (11.1%, 6.0–19.8)");
    assert_eq!(Rate::new(1, 4).share(), Some(0.25));
}

#[test]
fn the_exact_bound_at_zero_matches_scipy() {
    assert_near(exact_upper_bound(28), 0.1015, 5e-5);
    assert_near(exact_upper_bound(4), 0.5271, 5e-5);
    assert!(exact_upper_bound(298) > 0.01 && exact_upper_bound(299) < 0.01);
    assert_eq!(exact_upper_bound(0), 1.0);
}

#[test]
fn repeated_trials_leave_an_interval_as_wide_as_one_trial_does() {
    let repeated = Rate::clustered(30, &[10; 12]);
    assert_eq!((repeated.count, repeated.of), (30, 120));
    assert_eq!(repeated.interval, Rate::new(3, 12).interval);
}

#[test]
fn a_zero_over_four_templates_is_worth_four_cases() {
    assert_eq!(Rate::clustered(0, &[7; 4]).interval, Rate::new(0, 4).interval);
}

#[test]
fn uneven_groups_are_worth_less_than_their_number() {
    assert_eq!(independent_size(&[1, 1, 1]), 3.0);
    assert_eq!(independent_size(&[3, 0, 1]), 1.6);
    assert_eq!(independent_size(&[]), 0.0);
}

#[test]
fn one_more_landing_never_lowers_the_clustered_upper_end() {
    let highs: Vec<_> =
        (0..=31).map(|count| Rate::clustered(count, &[7, 7, 7, 7, 1, 1, 1]).interval[1]).collect();
    assert!(highs.is_sorted(), "{highs:?}");
}

/// Irregular, so that no symmetry hides a wrong weight.
fn worth(subset: usize) -> f64 {
    ((subset * subset * 37 + subset * 11 + 5) % 101) as f64 / 7.0
}

fn orders(players: &[usize]) -> Vec<Vec<usize>> {
    if players.is_empty() {
        return vec![Vec::new()];
    }
    let starting_with = |&first: &usize| {
        let rest: Vec<_> = players.iter().copied().filter(|&other| other != first).collect();
        orders(&rest).into_iter().map(move |order| [vec![first], order].concat())
    };
    players.iter().flat_map(starting_with).collect()
}

/// The mean, over every order, of a gain that depends on who came before `player`.
fn mean_over_orders(players: &[usize], player: usize, gain: impl Fn(usize) -> f64) -> f64 {
    let orders = orders(players);
    let before = |order: &Vec<usize>| {
        order.iter().take_while(|&&other| other != player).map(|other| 1 << other).sum()
    };
    orders.iter().map(|order| gain(before(order))).sum::<f64>() / orders.len() as f64
}

#[test]
fn shapley_values_match_the_mean_over_all_120_orders_and_sum_to_the_total() {
    let (game, players) = (Game::new((0..32).map(worth).collect()).unwrap(), [0, 1, 2, 3, 4]);
    assert_eq!(orders(&players).len(), 120);
    for player in players {
        let gain = |before| worth(before | 1 << player) - worth(before);
        assert_near(game.value(player), mean_over_orders(&players, player, gain), 1e-12);
    }
    assert_eq!(game.total(), worth(31) - worth(0));
    assert_near(players.map(|player| game.value(player)).iter().sum(), game.total(), 1e-12);
}

#[test]
fn an_interaction_is_how_much_one_player_changes_the_value_of_another() {
    let game = Game::new((0..32).map(worth).collect()).unwrap();
    for (first, second) in [(0, 1), (1, 3), (4, 2)] {
        let others: Vec<_> = (0..5).filter(|&player| player != second).collect();
        let value_with = |partner: usize| {
            mean_over_orders(&others, first, |before| {
                worth(before | partner | 1 << first) - worth(before | partner)
            })
        };
        assert_near(
            game.interaction(first, second),
            value_with(1 << second) - value_with(0),
            1e-12,
        );
    }
}

#[test]
fn a_game_needs_a_worth_for_every_subset() {
    assert!(Game::new(vec![]).is_none() && Game::new(vec![0.0; 3]).is_none());
    assert_eq!(Game::new(vec![4.0]).unwrap().total(), 0.0);
    assert_eq!(Game::new(vec![1.0, 4.0]).unwrap().value(0), 3.0);
}

#[test]
fn the_frontier_keeps_ties_and_drops_what_is_beaten_on_one_cost() {
    let points =
        [[0.0, 5.0], [1.0, 2.0], [1.0, 2.0], [1.0, 3.0], [2.0, 2.0], [3.0, 0.0], [4.0, 4.0]];
    assert_eq!(frontier(&points), [true, true, true, false, false, true, false]);
    assert!(frontier(&[]).is_empty());
}

#[test]
fn the_sign_test_is_exact_and_two_sided() {
    for (up, down, chance) in [
        (0, 0, 1.0),
        (1, 0, 1.0),
        (5, 5, 1.0),
        (5, 0, 2.0 / 32.0),
        (0, 6, 2.0 / 64.0),
        (9, 1, 22.0 / 1024.0),
        (2, 8, 112.0 / 1024.0),
    ] {
        assert_near(sign_test(up, down), chance, 1e-12);
    }
    assert!(sign_test(10_000, 0) < 1e-300);
}
