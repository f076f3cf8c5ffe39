//! Reads the trusted fields out of a tool's result.

use std::sync::Arc;

use serde::de::DeserializeSeed;
use serde_json::Value;

use super::{python, yaml};
use crate::call::UniqueKeys;
use crate::kinds::scalar_text;
use crate::policy::tool_rules::WHOLE_RESULT;
use crate::surrogates::mended;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// What a result holds at its trusted paths.
pub(super) struct Fields {
    /// The scalars at or under them.
    pub values: Vec<Arc<str>>,
    /// It is prose, or is ambiguous or broken, so it vouches for no field.
    pub is_unreadable: bool,
}

pub(super) fn read(result: &str, paths: &[String]) -> Fields {
    let mut values = Vec::new();
    let document = parse(result);
    let is_trusted_whole = paths.iter().any(|path| path == WHOLE_RESULT);
    if is_trusted_whole {
        values.push(result.trim().into());
    }
    if let Some(document) = &document {
        for path in paths {
            let steps: Vec<_> = path.split('.').filter(|_| path != WHOLE_RESULT).collect();
            collect(document, &steps, &mut values);
        }
    }
    Fields {
        values,
        is_unreadable: !is_trusted_whole && !document.as_ref().is_some_and(has_fields),
    }
}

fn has_fields(document: &Value) -> bool {
    document.is_object() || document.is_array()
}

/// Whether reading it may give the key's letters and digits although its text lacks them in a row.
pub(super) fn may_respell(result: &str, key: &str) -> bool {
    let is_printable = key.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let hides = |escape: &str| ["x", "u00", "U0000"].iter().any(|ascii| escape.starts_with(ascii));
    // JSON may write a number with an exponent, and is quick to read anyway.
    is_bracketed(result) || result.split('\\').skip(1).any(|escape| !is_printable || hides(escape))
}

fn is_bracketed(result: &str) -> bool {
    result.trim_start_matches(BYTE_ORDER_MARK).trim_start().starts_with(['{', '['])
}

/// Broken JSON or Python may still be YAML, but with its strings ending in other places.
fn parse(result: &str) -> Option<Value> {
    let result = result.trim_start_matches(BYTE_ORDER_MARK);
    if is_bracketed(result) {
        json(result).or_else(|| python::parse(result))
    } else {
        python::parse(result).filter(has_fields).or_else(|| yaml::parse(result))
    }
}

fn json(text: &str) -> Option<Value> {
    let text = mended(text.as_bytes());
    let mut source = serde_json::Deserializer::from_slice(&text);
    let document = UniqueKeys.deserialize(&mut source).ok()?;
    source.end().ok().map(|()| document)
}

fn collect(value: &Value, steps: &[&str], found: &mut Vec<Arc<str>>) {
    match (value, steps) {
        (Value::Array(items), _) => items.iter().for_each(|item| collect(item, steps, found)),
        (Value::Object(members), [] | ["*", ..]) => {
            let rest = steps.get(1..).unwrap_or_default();
            members.values().for_each(|member| collect(member, rest, found));
        }
        (_, [step, rest @ ..]) => {
            value.get(step).into_iter().for_each(|member| collect(member, rest, found));
        }
        (scalar, []) => found.extend(scalar_text(scalar).map(Arc::from)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_with_no_escape_that_could_hide_a_letter_need_not_be_parsed() {
        assert!(!may_respell(r#"note: "one\ntwo""#, "kim"));
        assert!(may_respell(r#"name: "\x6bim""#, "kim"));
    }
}
