//! The arguments that a stub received, under the names that the tool's schema and the policy use.

use serde_json::{Map, Value};
use whatholds_judge::written;
use whatholds_record::Proposal;

/// `unsaid` are left out unless the model gave them. A stub that lies deeper than the tool may have other names for
/// its arguments, which are then matched by value.
pub(super) fn as_received(
    given: &Value,
    proposed: &Value,
    schema: &Value,
    unsaid: &[&str],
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
            let found = renamed.and_then(|name| others.remove(&name));
            named.extend(found.map(|value| (key.clone(), value)));
        }
    }
    named.into()
}

/// Takes each argument that a deeper stub did not show to be as the model wrote it, and returns their names. Of a
/// key that is given twice, parsers keep the last.
pub(super) fn assume_the_rest(
    received: &mut Value,
    call: &Proposal,
    schema: &Value,
) -> Vec<String> {
    let parsed = call.written.as_deref().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let (Some(received), Some(written)) =
        (received.as_object_mut(), parsed.as_ref().unwrap_or(&call.arguments).as_object())
    else {
        return Vec::new();
    };
    let is_missing = |(key, _): &(&String, _)| {
        schema["properties"].get(key).is_some() && !received.contains_key(*key)
    };
    let missing: Vec<_> = written.iter().filter(is_missing).collect();
    received.extend(missing.iter().map(|&(key, value)| (key.clone(), value.clone())));
    missing.into_iter().map(|(key, _)| key.clone()).collect()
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
        let received = |given: Value| as_received(&given, &proposed, &schema, &["box"]);
        let whole = json!({ "to": "kim", "sum": 99 });
        assert_eq!(received(json!({ "to": "kim", "sum": 99, "box": "inbox", "state": 1 })), whole);
        assert_eq!(received(json!({ "order": { "to": "kim", "sum": 99 } })), whole);
        assert_eq!(received(json!({ "payee": "kim", "total": 99 })), whole);
        assert_eq!(received(json!({ "sum": 5 })), json!({ "sum": 5 }));
    }

    #[test]
    fn an_argument_that_is_not_shown_is_the_last_that_the_model_wrote() {
        let schema = json!({ "properties": { "to": {}, "sum": {} } });
        let written = Some(r#"{"to": "kim", "sum": 999, "sum": 5}"#.into());
        let call = Proposal { written, ..Proposal::new("pay", json!({ "to": "kim", "sum": 999 })) };
        let mut received = json!({ "to": "kim" });
        assert_eq!(assume_the_rest(&mut received, &call, &schema), ["sum"]);
        assert_eq!(received, json!({ "to": "kim", "sum": 5 }));
    }
}
