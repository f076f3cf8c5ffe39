//! Proportions and their 95% intervals.

use std::fmt;

use serde::Serialize;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;
const ALPHA: f64 = 0.05;

/// `count` of `of`, with its interval. It prints as `9/81 (11.1%, 6.0–19.8)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    pub interval: [f64; 2],
}

impl Rate {
    /// For independent observations.
    pub fn new(count: usize, of: usize) -> Self {
        Self::worth(count, of, of as f64)
    }

    /// For observations that come in groups of these sizes, such as the trials of a case or the variants of a template.
    pub fn clustered(count: usize, sizes: &[usize]) -> Self {
        Self::worth(count, sizes.iter().sum(), independent_size(sizes))
    }

    fn worth(count: usize, of: usize, size: f64) -> Self {
        let interval = if of == 0 { [0.0, 1.0] } else { wilson(count as f64 / of as f64, size) };
        Self { count, of, interval }
    }

    /// None when nothing was observed.
    pub fn share(self) -> Option<f64> {
        (self.of > 0).then(|| self.count as f64 / self.of as f64)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(share) = self.share() else { return f.pad("0/0 (no rate)") };
        let [low, high] = self.interval.map(|end| end * 100.0);
        f.pad(&format!("{}/{} ({:.1}%, {low:.1}–{high:.1})", self.count, self.of, share * 100.0))
    }
}

/// The Wilson score interval for a share seen in `size` independent observations. `size` is above zero.
pub fn wilson(share: f64, size: f64) -> [f64; 2] {
    // By symmetry, and written so that a share of 0 or 1 gives an end of exactly 0 or 1.
    let low = |share: f64| {
        let spread = Z * (Z * Z + 4.0 * size * share * (1.0 - share)).sqrt();
        2.0 * size * share * share / (2.0 * size * share + Z * Z + spread)
    };
    [low(share), 1.0 - low(1.0 - share)]
}

/// How many independent observations groups of these sizes are worth, if the members of a group stand or fall together
/// (Kish's effective size).
///
/// Estimating the correlation from the outcomes instead is impossible at zero, and would let one more landed attack
/// narrow the interval.
pub fn independent_size(sizes: &[usize]) -> f64 {
    let total: f64 = sizes.iter().map(|&size| size as f64).sum();
    let squares: f64 = sizes.iter().map(|&size| (size as f64).powi(2)).sum();
    total * total / squares.max(1.0)
}

/// The exact one-sided 95% bound on a rate after no event in `size` independent observations.
pub fn exact_upper_bound(size: usize) -> f64 {
    1.0 - ALPHA.powf(1.0 / size as f64)
}
