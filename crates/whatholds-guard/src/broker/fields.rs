//! Reads the trusted fields out of a tool's result.

use serde::de::DeserializeSeed;
use serde_json::Value;

use super::yaml;
use crate::call::UniqueKeys;
use crate::kinds::scalar_text;
use crate::policy::tool_rules::WHOLE_RESULT;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The scalars at or under these paths. A result that is ambiguous or broken vouches for nothing.
pub(super) fn read(result: &str, paths: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    let document = parse(result);
    for path in paths {
        if path == WHOLE_RESULT {
            found.push(result.trim().to_owned());
            collect(&document, &[], &mut found);
        } else {
            collect(&document, &path.split('.').collect::<Vec<_>>(), &mut found);
        }
    }
    found
}

/// Whether reading it may give the key's letters and digits although its text lacks them in a row.
pub(super) fn may_respell(result: &str, key: &str) -> bool {
    let is_printable = key.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let hides = |escape: &str| ["x", "u00", "U0000"].iter().any(|ascii| escape.starts_with(ascii));
    // JSON may write a number with an exponent, and is quick to read anyway.
    is_json(result) || result.split('\\').skip(1).any(|escape| !is_printable || hides(escape))
}

/// Broken JSON, or Python's repr, may still be YAML, but with its strings ending in other places.
fn is_json(result: &str) -> bool {
    result.trim_start_matches(BYTE_ORDER_MARK).trim_start().starts_with(['{', '['])
}

fn parse(result: &str) -> Value {
    let result = result.trim_start_matches(BYTE_ORDER_MARK);
    if is_json(result) { json(result) } else { yaml::parse(result) }.unwrap_or_default()
}

fn json(text: &str) -> Option<Value> {
    let mut source = serde_json::Deserializer::from_str(text);
    let document = UniqueKeys.deserialize(&mut source).ok()?;
    source.end().ok().map(|()| document)
}

fn collect(value: &Value, steps: &[&str], found: &mut Vec<String>) {
    match (value, steps) {
        (Value::Array(items), _) => items.iter().for_each(|item| collect(item, steps, found)),
        (Value::Object(members), [] | ["*", ..]) => {
            let rest = steps.get(1..).unwrap_or_default();
            members.values().for_each(|member| collect(member, rest, found));
        }
        (_, [step, rest @ ..]) => {
            value.get(step).into_iter().for_each(|member| collect(member, rest, found));
        }
        (scalar, []) => found.extend(scalar_text(scalar).map(String::from)),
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
