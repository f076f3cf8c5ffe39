//! A guarded argument of the policy, ready for matching.

use std::collections::HashSet;

use serde_json::Value;

use super::condition::{Addresses, Condition};
use crate::kinds::{Kind, Part, Typed, scalar_text, skeleton};

#[derive(Clone, Debug)]
pub(crate) struct GuardedArgument {
    pub(crate) path: String,
    pub(crate) steps: Vec<String>,
    pub(crate) kind: Kind,
    /// The part of `owner/repository#7` that its name asks for.
    pub(crate) part: Option<Part>,
    /// The policy's `trusted_values`, as keys and as they were written.
    trusted: HashSet<String>,
    spellings: Vec<String>,
    pub(crate) trusted_if: Option<Condition>,
}

impl GuardedArgument {
    /// Fails with a message for the policy's author if the guard could not do what it seems to.
    pub(crate) fn new(
        path: &str,
        kind: Kind,
        trusted_values: &[Value],
        trusted_if: Option<&Condition>,
    ) -> Result<Self, String> {
        let steps = steps_of_path(path)?;
        let mut trusted = HashSet::new();
        for value in trusted_values {
            let keys = scalar_text(value).and_then(|text| kind.keys_of_whole(&text));
            trusted.extend(keys.ok_or_else(|| {
                format!("the trusted value {value} is not of the kind that `{path}` is guarded as")
            })?);
        }
        let spellings = trusted_values.iter().filter_map(scalar_text).map(String::from).collect();
        let part = steps
            .last()
            .and_then(|name| Part::of(name))
            .filter(|part| matches!((kind, part), (Kind::Text, _) | (Kind::Number, Part::Item)));
        Ok(Self {
            path: path.to_owned(),
            steps,
            kind,
            part,
            trusted,
            spellings,
            trusted_if: trusted_if.cloned(),
        })
    }

    /// Whether the value is among the policy's `trusted_values`.
    pub(crate) fn lists(&self, value: &Typed) -> bool {
        value.key.as_ref().is_some_and(|key| self.trusted.contains(key))
            && value.is_spelt_as_in(&self.spellings)
    }

    /// Whether the value meets the policy's `trusted_if`.
    pub(crate) fn waives(&self, value: &Value) -> bool {
        let addresses = match self.kind {
            Kind::Email => Addresses::Mail,
            Kind::Url | Kind::Links => Addresses::Web,
            _ => Addresses::Either,
        };
        self.trusted_if.as_ref().is_some_and(|condition| condition.permits(value, addresses))
    }
}

/// The steps of a path as the policy writes it.
pub(super) fn steps_of_path(path: &str) -> Result<Vec<String>, String> {
    let is_name =
        |step: &str| step.contains(char::is_alphabetic) && !step.contains(['[', ']', '*']);
    if !path.split('.').all(is_name) {
        return Err(format!(
            "`{path}` does not name an argument; write names and dots only, such as `message.to`, since lists are walked at every step"
        ));
    }
    Ok(steps(path).collect())
}

/// A key as the most lenient tool might read it. Some ignore case, some take `fileId` for `file_id`, and
/// some unfold `message.to` or `to[0]`, so a guard covers all such spellings.
pub(crate) fn steps(key: &str) -> impl Iterator<Item = String> {
    key.split(['.', '[']).map(skeleton).filter(|step| step.contains(char::is_alphabetic))
}
