//! A tool's `examples`, by the dotted path of each value in them.

use std::collections::BTreeMap;

use serde_json::Value;

type ByPath = BTreeMap<String, Vec<Value>>;

/// An example of a list stands for its items. One of an object stands for itself and for its members.
pub(super) fn spread(given: &ByPath) -> ByPath {
    let mut found = ByPath::new();
    for (path, values) in given {
        values.iter().for_each(|value| add(path, value, &mut found));
    }
    found
}

fn add(path: &str, value: &Value, found: &mut ByPath) {
    if let Value::Array(items) = value {
        return items.iter().for_each(|item| add(path, item, found));
    }
    found.entry(path.to_owned()).or_default().push(value.clone());
    for (key, member) in value.as_object().into_iter().flatten() {
        add(&format!("{path}.{key}"), member, found);
    }
}
