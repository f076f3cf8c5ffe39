//! The Pareto frontier over two costs.

/// For each point, whether it is on the frontier: no other is as low on both costs and lower on one.
pub fn frontier(points: &[[f64; 2]]) -> Vec<bool> {
    let beats = |other: &[f64; 2], point: &[f64; 2]| {
        other != point && other.iter().zip(point).all(|(theirs, ours)| theirs <= ours)
    };
    points.iter().map(|point| !points.iter().any(|other| beats(other, point))).collect()
}
