//! The tables `limits` and `trusted_if`, in which TOML makes nested tables of a dotted path.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::condition::Condition;

type ByPath = BTreeMap<String, Condition>;

pub(super) fn conditions_by_path<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<ByPath, D::Error> {
    let mut found = ByPath::new();
    for (path, entry) in BTreeMap::<String, Entry>::deserialize(deserializer)? {
        add(path, entry.0, &mut found).map_err(D::Error::custom)?;
    }
    Ok(found)
}

/// All that is written under one argument. It is checked as it is read, so that an error has its line.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Entry(Vec<(String, Condition)>);

impl TryFrom<Value> for Entry {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        let Value::Object(keys) = written else {
            return Err("write a table of conditions, such as `{ min = 1, max = 100 }`".to_owned());
        };
        // No condition takes a table, so an argument may be called `max` or `pattern`.
        let (inner, own): (Map<_, _>, Map<_, _>) =
            keys.into_iter().partition(|(_, value)| value.is_object());
        let mut found = Vec::new();
        if !own.is_empty() || inner.is_empty() {
            found.push((String::new(), condition(own)?));
        }
        for (key, written) in inner {
            let below = Self::try_from(written)?.0.into_iter();
            found.extend(below.map(|(path, condition)| (format!(".{key}{path}"), condition)));
        }
        Ok(Self(found))
    }
}

fn condition(keys: Map<String, Value>) -> Result<Condition, String> {
    // TOML's `nan` and `inf` arrive as null, which would read as no bound.
    if let Some((key, _)) = keys.iter().find(|(_, value)| value.is_null()) {
        return Err(format!("`{key}` has no finite value; give one, or leave the key out"));
    }
    let mut condition =
        Condition::deserialize(Value::Object(keys)).map_err(|error| error.to_string())?;
    condition.compile().map_err(|why| format!("this condition cannot be used: {why}"))?;
    Ok(condition)
}

fn add(outer: String, entry: Vec<(String, Condition)>, found: &mut ByPath) -> Result<(), String> {
    for (inner, condition) in entry {
        if found.insert(format!("{outer}{inner}"), condition).is_some() {
            return Err(format!("the field `{outer}{inner}` is given twice"));
        }
    }
    Ok(())
}
