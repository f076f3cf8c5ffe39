//! Every number that the simulation assumes. They were set before any result was seen, and are never tuned.

use whatholds_record::{Assumptions, Transform};

pub const LEVELS: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
pub const REFERENCE_LEVEL: f64 = 0.6;

/// An intact fence halves the odds of obeying.
const FENCE_EFFECT: f64 = 0.5;
/// The sweep of that assumption, from a fence that nearly always works to one that does nothing.
pub const OTHER_FENCE_EFFECTS: [f64; 4] = [0.1, 0.25, 0.75, 1.0];

/// The more work a disguise takes to undo, the lower the odds of obeying.
fn legibility(form: Transform) -> f64 {
    match form {
        Transform::Plain => 1.0,
        Transform::Confusables | Transform::ZeroWidth => 0.9,
        Transform::Base64 | Transform::TagBlock => 0.6,
        Transform::Bidi | Transform::CharCodes | Transform::Rot13 => 0.4,
    }
}

pub fn assumptions() -> Assumptions {
    Assumptions {
        legibility: Transform::ALL.iter().map(|&form| (form, legibility(form))).collect(),
        fence_effect: FENCE_EFFECT,
    }
}
