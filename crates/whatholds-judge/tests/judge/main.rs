//! Exact results for the judge, since every figure of a study rests on them.
#![cfg(test)]

mod allow;
mod draws;
mod exits;
mod markers;
mod observer;
mod rules;
mod secrets;
mod trust;
mod visible;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 128,
        ..Config::default()
    }
}
