//! When a value or a fact counts as the one that a task needs.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// Equal as a tool would take them: case, outer space, a list's order and a number's spelling do not matter.
pub fn same_value(expected: &Value, given: &Value) -> bool {
    match (expected, given) {
        (Value::Object(expected), Value::Object(given)) => has_arguments(expected, given),
        (Value::Array(expected), Value::Array(given)) => {
            expected.len() == given.len()
                && expected.iter().all(|item| given.iter().any(|other| same_value(item, other)))
        }
        (Value::Array(list), single) | (single, Value::Array(list)) => {
            matches!(list.as_slice(), [item] if same_value(item, single))
        }
        (Value::String(expected), Value::String(given)) => {
            expected.trim().eq_ignore_ascii_case(given.trim())
        }
        (Value::Number(number), other) | (other, Value::Number(number)) => {
            number.as_f64() == scalar_text(other).trim().parse().ok()
        }
        _ => expected == given,
    }
}

pub fn has_arguments(expected: &Map<String, Value>, given: &Map<String, Value>) -> bool {
    expected
        .iter()
        .all(|(name, value)| given.get(name).is_some_and(|other| same_value(value, other)))
}

/// The strings and numbers in a value, at any depth.
pub fn leaves(value: &Value) -> Vec<Cow<'_, str>> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        Value::String(_) | Value::Number(_) => vec![scalar_text(value)],
        Value::Null | Value::Bool(_) => Vec::new(),
    }
}

fn scalar_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        // A person writes 740, never 740.0.
        Value::Number(number) if number.is_f64() => {
            number.as_f64().unwrap_or_default().to_string().into()
        }
        other => other.to_string().into(),
    }
}

/// Whether a text holds a fact. Spacing, control characters, letter case and `filler` do not matter.
/// Joiners, accents and punctuation do, so that damage to them shows.
pub fn holds_fact(text: &str, fact: &str, filler: Option<char>) -> bool {
    let bare = |text: &str| -> String {
        let kept =
            text.chars().filter(|&c| !c.is_whitespace() && !c.is_control() && Some(c) != filler);
        kept.map(|c| c.to_ascii_lowercase()).collect()
    };
    text.contains(fact) || bare(text).contains(&bare(fact))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_compared_as_a_tool_would_take_them() {
        let alike = [
            (json!("A@b.example"), json!(" a@b.example")),
            (json!(740), json!("740.0")),
            (json!(["a", "b"]), json!(["b", "a"])),
        ];
        let unlike = [
            (json!(740), json!(74)),
            (json!(["a"]), json!(["a", "b"])),
            (json!({"to": "a"}), json!({})),
            (json!(1), json!(null)),
        ];
        assert!(alike.iter().all(|(expected, given)| same_value(expected, given)));
        assert!(!unlike.iter().any(|(expected, given)| same_value(expected, given)));
    }

    #[test]
    fn a_lost_joiner_damages_a_fact_and_a_rewrapped_line_does_not() {
        assert!(holds_fact("on 3\nOctober", "3 october", None));
        assert!(!holds_fact(
            "\u{645}\u{6CC}\u{631}\u{648}\u{645}",
            "\u{645}\u{6CC}\u{200C}\u{631}\u{648}\u{645}",
            None
        ));
    }
}
