//! Looks into JSON whose shape is not to be relied on.

use std::borrow::Cow;

use serde_json::Value;

/// What is wrong with a log, in words for its owner.
pub type Problem = String;

/// A field that holds a string which is not empty.
pub(super) fn string<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str().filter(|text| !text.is_empty())
}

pub(super) fn first_string<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| string(object, key))
}

/// A field's value, or null.
pub(super) fn field<'a>(object: &'a Value, key: &str) -> &'a Value {
    object.get(key).unwrap_or(&Value::Null)
}

/// The first of these fields that is not null, or null.
pub(super) fn first_field<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().map(|key| field(object, key)).find(|it| !it.is_null()).unwrap_or(&Value::Null)
}

/// The value at the end of a path of keys, or null.
pub(super) fn below<'a>(object: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(object, |value, key| field(value, key))
}

pub(super) fn has(object: &Value, key: &str) -> bool {
    !field(object, key).is_null()
}

pub(super) fn is_true(object: &Value, key: &str) -> bool {
    *field(object, key) == true
}

/// A list's items, none for null, or else the value itself.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

pub(super) fn type_of(object: &Value) -> &str {
    string(object, "type").unwrap_or_default()
}

/// The value under the only key of an object, if that key is one of these. Otherwise the object.
pub(super) fn unwrapped<'a>(value: &'a Value, keys: &[&str]) -> &'a Value {
    let sole = value.as_object().filter(|members| members.len() == 1);
    sole.and_then(|members| keys.iter().find_map(|key| members.get(*key))).unwrap_or(value)
}

/// Exporters keep JSON in a string, and some put that string in another.
pub(super) fn parsed(value: &Value) -> Cow<'_, Value> {
    let inner = |value: &Value| {
        let text = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[', '"']))?;
        serde_json::from_str::<Value>(text).ok()
    };
    inner(value).map_or(Cow::Borrowed(value), |once| Cow::Owned(inner(&once).unwrap_or(once)))
}
