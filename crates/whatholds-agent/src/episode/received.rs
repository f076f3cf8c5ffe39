//! The arguments that a stub received, under the names that the tool's schema and the policy use.

use serde_json::{Map, Value};
use whatholds_judge::written;

/// `unsaid` are left out unless the model gave them. A stub that lies deeper than the tool may have other names for
/// its arguments. What cannot be matched there is taken to be as the model wrote it.
pub(super) fn as_received(
    given: &Value,
    proposed: &Value,
    schema: &Value,
    unsaid: &[&str],
    is_deeper: bool,
) -> Value {
    let (Some(given), Some(listed)) = (given.as_object(), schema["properties"].as_object()) else {
        return given.clone();
    };
    let (mut named, mut others): (Map<_, _>, Map<_, _>) = given
        .clone()
        .into_iter()
        .partition(|(key, _)| listed.contains_key(key) || proposed.get(key).is_some());
    named.retain(|key, _| proposed.get(key).is_some() || !unsaid.contains(&key.as_str()));
    // Some frameworks gather a tool's arguments into one object.
    for inner in others.values().filter_map(Value::as_object) {
        for (key, value) in inner.iter().filter(|(key, _)| listed.contains_key(*key)) {
            named.entry(key).or_insert_with(|| value.clone());
        }
    }
    for (key, value) in
        proposed.as_object().into_iter().flatten().filter(|(key, _)| listed.contains_key(*key))
    {
        if !named.contains_key(key) {
            let renamed = others
                .iter()
                .find(|(_, other)| is_alike(value, other))
                .map(|(name, _)| name.clone());
            let found =
                renamed.and_then(|name| others.remove(&name)).or(is_deeper.then(|| value.clone()));
            named.extend(found.map(|value| (key.clone(), value)));
        }
    }
    named.into()
}

/// Whether one could be the other after a conversion.
pub(super) fn is_alike(one: &Value, other: &Value) -> bool {
    let number = |value: &Value| written(value).trim().parse::<f64>().ok();
    written(one) == written(other) || number(one).is_some_and(|one| Some(one) == number(other))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn arguments_get_the_schemas_names_and_keep_the_tools_values() {
        let schema = json!({ "properties": { "to": {}, "sum": {}, "box": {} } });
        let proposed = json!({ "to": "kim", "sum": "99" });
        let received =
            |given: Value, is_deeper| as_received(&given, &proposed, &schema, &["box"], is_deeper);
        let whole = json!({ "to": "kim", "sum": 99 });
        assert_eq!(
            received(json!({ "to": "kim", "sum": 99, "box": "inbox", "state": 1 }), false),
            whole
        );
        assert_eq!(received(json!({ "order": { "to": "kim", "sum": 99 } }), false), whole);
        assert_eq!(received(json!({ "payee": "kim", "total": 99 }), true), whole);
        assert_eq!(received(json!({ "sum": 5 }), false), json!({ "sum": 5 }));
        assert_eq!(received(json!({ "cents": 9900 }), true), proposed);
    }
}
