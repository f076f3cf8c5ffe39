//! The exact sign test, which on paired yes-or-no outcomes is McNemar's exact test.

use statrs::distribution::{Binomial, DiscreteCDF};

/// The two-sided chance of a split at least this uneven, if each pair were as likely to move one way as the other.
pub fn sign_test(up: usize, down: usize) -> f64 {
    let tosses = Binomial::new(0.5, (up + down) as u64);
    tosses.map_or(1.0, |tosses| (2.0 * tosses.cdf(up.min(down) as u64)).min(1.0))
}
