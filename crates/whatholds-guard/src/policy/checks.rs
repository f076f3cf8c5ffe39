//! Refuses, at load, a policy that would not do what it seems to.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::settings::{Delimiters, ToolRules, WHOLE_RESULT};
use crate::broker::GuardedArgument;

/// Checks each tool as it is read, so that an error has that tool's line.
pub(super) fn checked_tools<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, ToolRules>, D::Error> {
    let tools = BTreeMap::<String, Checked>::deserialize(deserializer)?;
    Ok(tools.into_iter().map(|(name, Checked(rules))| (name, rules)).collect())
}

#[derive(Deserialize)]
#[serde(try_from = "ToolRules")]
struct Checked(ToolRules);

impl TryFrom<ToolRules> for Checked {
    type Error = String;

    fn try_from(mut rules: ToolRules) -> Result<Self, String> {
        if let Some(path) =
            rules.trusted_values.keys().find(|path| !rules.guarded.contains_key(*path))
        {
            return Err(format!(
                "`{path}` has trusted values but is not guarded, so any value would pass; add it to `guarded`"
            ));
        }
        if let Some(path) = rules.trusted_fields.iter().find(|path| !names_a_field(path)) {
            return Err(format!(
                "the trusted field `{path}` is not a dotted path such as `contacts.email`; lists are walked at every step"
            ));
        }
        for (path, kind) in &rules.guarded {
            let trusted = rules.trusted_values.get(path).map_or(&[][..], Vec::as_slice);
            rules.compiled.push(GuardedArgument::new(path, *kind, trusted)?);
        }
        Ok(Self(rules))
    }
}

fn names_a_field(path: &str) -> bool {
    path == WHOLE_RESULT || path.split('.').all(|step| !step.is_empty() && !step.contains('['))
}

impl TryFrom<Vec<String>> for Delimiters {
    type Error = &'static str;

    fn try_from(pair: Vec<String>) -> Result<Self, Self::Error> {
        match <[String; 2]>::try_from(pair) {
            Ok(pair) if pair.iter().any(|delimiter| delimiter.is_empty()) => {
                Err("a delimiter in `untrusted_between` is empty")
            }
            Ok([open, close]) => Ok(Self(open, close)),
            Err(_) => {
                Err("each entry of `untrusted_between` is an opening and a closing delimiter")
            }
        }
    }
}
