//! Numbers for `min` and `max`.

use std::cmp::Ordering;

use serde_json::{Number, Value};

use crate::kinds::Kind;

/// A float keeps this many digits, so one more could hide an excess.
const MOST_DIGITS: usize = 15;

/// A JSON number, or a string that every tool reads as the same one. `1e3`, `1,000` and `010` are none.
pub(super) fn read(value: &Value) -> Option<Number> {
    let Value::String(text) = value else { return value.as_number().cloned() };
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || c == '.' || c == '-')
        && text.chars().filter(char::is_ascii_digit).count() <= MOST_DIGITS
        && Kind::Number.values(text).iter().all(|value| value.spelling.is_none());
    text.parse().ok().filter(|_| is_plain)
}

/// Whole numbers are compared exactly, since floats cannot tell large ones apart.
pub(super) fn compare(one: &Number, other: &Number) -> Ordering {
    match one.as_i128().zip(other.as_i128()) {
        Some((one, other)) => one.cmp(&other),
        None => one.as_f64().partial_cmp(&other.as_f64()).unwrap_or(Ordering::Equal),
    }
}
