//! The values of a call, as its tool receives them.

use serde_json::Value;
use whatholds_record::Step;

/// One string, number or boolean in a call or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// As a policy names it. Lists add no step.
    pub path: String,
    /// Its JSON Pointer.
    pub pointer: String,
    pub value: Value,
}

/// A value as a person would write it: a string has no quotes.
pub fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Every value at any depth, in order. A null is no value.
pub fn arguments_in(value: &Value) -> Vec<Argument> {
    let mut found = Vec::new();
    let mut waiting = vec![(String::new(), String::new(), value)];
    while let Some((path, pointer, value)) = waiting.pop() {
        match value {
            Value::Null => {}
            Value::Array(items) => waiting.extend(
                (items.iter().enumerate().rev())
                    .map(|(index, item)| (path.clone(), format!("{pointer}/{index}"), item)),
            ),
            Value::Object(fields) => waiting.extend(fields.iter().rev().map(|(key, inner)| {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                (path, pointer.clone() + &pointer_step(key), inner)
            })),
            leaf => found.push(Argument { path, pointer, value: leaf.clone() }),
        }
    }
    found
}

/// The arguments of a call. One that was written as an empty text has none.
pub(super) fn of_call(step: &Step) -> Vec<Argument> {
    serde_json::from_str(&step.text).map_or_else(|_| Vec::new(), |value| arguments_in(&value))
}

/// Whether `path` is `parent`, or lies under it.
pub(super) fn is_within(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn pointer_step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}
