//! The exact sign test, which on paired yes-or-no outcomes is McNemar's exact test.

/// The two-sided chance of a split at least this uneven, if each pair were as likely to move one way as the other.
pub fn sign_test(up: usize, down: usize) -> f64 {
    let pairs = (up + down) as f64;
    // In logarithms, since 2 to the power of some thousand pairs is out of range.
    let none = -pairs * std::f64::consts::LN_2;
    let others = (0..up.min(down)).scan(none, |chance, fewer| {
        *chance += ((pairs - fewer as f64) / (fewer as f64 + 1.0)).ln();
        Some(*chance)
    });
    (2.0 * others.chain([none]).map(f64::exp).sum::<f64>()).min(1.0)
}
