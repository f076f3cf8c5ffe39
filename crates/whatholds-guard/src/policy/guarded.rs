//! A guarded argument of the policy, ready for matching.

use std::collections::HashSet;

use serde_json::Value;

use crate::kinds::{Kind, scalar_text, skeleton};

#[derive(Clone, Debug)]
pub(crate) struct GuardedArgument {
    pub(crate) steps: Vec<String>,
    pub(crate) kind: Kind,
    /// The keys of the policy's `trusted_values`.
    pub(crate) trusted: HashSet<String>,
}

impl GuardedArgument {
    /// Fails with a message for the policy's author if the guard could not do what it seems to.
    pub(crate) fn new(path: &str, kind: Kind, trusted_values: &[Value]) -> Result<Self, String> {
        let is_name =
            |step: &str| step.contains(char::is_alphabetic) && !step.contains(['[', ']', '*']);
        if !path.split('.').all(is_name) {
            return Err(format!(
                "`{path}` does not name an argument; write names and dots only, such as `message.to`, since lists are walked at every step"
            ));
        }
        let mut trusted = HashSet::new();
        for value in trusted_values {
            let keys = scalar_text(value).and_then(|text| kind.keys_of_whole(&text));
            trusted.extend(keys.ok_or_else(|| {
                format!("the trusted value {value} is not of the kind that `{path}` is guarded as")
            })?);
        }
        Ok(Self { steps: steps(path).collect(), kind, trusted })
    }
}

/// A key as the most lenient tool might read it. Some ignore case, some take `fileId` for `file_id`, and
/// some unfold `message.to` or `to[0]`, so a guard covers all such spellings.
pub(crate) fn steps(key: &str) -> impl Iterator<Item = String> {
    key.split(['.', '[']).map(skeleton).filter(|step| step.contains(char::is_alphabetic))
}
