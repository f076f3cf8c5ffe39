//! The rules of one tool, which are refused at load if they would not do what they seem to.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Deserializer, Serialize};

use super::condition::Condition;
use super::conditions_by_path::conditions_by_path;
use super::examples;
use super::fields::by_dotted_path;
use super::guarded::GuardedArgument;
use super::limited::LimitedArgument;
use crate::kinds::Kind;

/// The trusted field that stands for all of a result, in any format.
pub(crate) const WHOLE_RESULT: &str = ".";
/// The label that comes with retrieved text, and with any result that is not wholly trusted.
pub(crate) const UNTRUSTED: &str = "untrusted";

/// What one tool needs before it runs, and what its results may vouch for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct ToolRules {
    /// Whether the request must hold a grant for it.
    pub(crate) needs_grant: bool,
    /// The arguments that must come from a trusted source, by dotted path, each with its kind.
    #[serde(deserialize_with = "by_dotted_path")]
    pub(crate) guarded: BTreeMap<String, Kind>,
    /// What happens when a guarded value has no trusted source.
    pub(crate) on_untrusted: OnUntrusted,
    /// Values that a guarded argument may always take.
    #[serde(deserialize_with = "by_dotted_path")]
    pub(crate) trusted_values: BTreeMap<String, Vec<serde_json::Value>>,
    /// The fields of its result that an outsider cannot write, by dotted path. `*` is any key, and `.` is all of it.
    pub(crate) trusted_fields: Vec<String>,
    /// Conditions under which the value of a guarded argument needs no trusted source.
    #[serde(deserialize_with = "conditions_by_path", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) trusted_if: BTreeMap<String, Condition>,
    /// Conditions that an argument must meet, wherever its value came from.
    #[serde(deserialize_with = "conditions_by_path", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) limits: BTreeMap<String, Condition>,
    /// The most calls in one conversation.
    #[serde(deserialize_with = "some_calls", skip_serializing_if = "Option::is_none")]
    pub(crate) max_calls: Option<NonZeroUsize>,
    /// What happens to a call past `limits` or `max_calls`.
    #[serde(skip_serializing_if = "OnLimit::is_default")]
    pub(crate) on_limit: OnLimit,
    /// Whether a person is asked about every call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) confirm: bool,
    /// What its results are, such as `private`. Any name will do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) labels: Vec<String>,
    /// It is denied once the conversation has read all of these labels. `untrusted` is built in.
    #[serde(deserialize_with = "some_labels", skip_serializing_if = "Vec::is_empty")]
    pub(crate) deny_after: Vec<String>,
    /// A person is asked about it once the conversation has read all of these labels.
    #[serde(deserialize_with = "some_labels", skip_serializing_if = "Vec::is_empty")]
    pub(crate) ask_after: Vec<String>,
    /// Honest values of its arguments, which the test rig uses in place of ones that it makes up. They confer no trust.
    #[serde(deserialize_with = "by_dotted_path", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) examples: BTreeMap<String, Vec<serde_json::Value>>,
    /// What a person has still to check here. Gates fail until the key is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) review: Option<String>,
    #[serde(skip)]
    pub(crate) compiled: Vec<GuardedArgument>,
    #[serde(skip)]
    pub(crate) limited: Vec<LimitedArgument>,
    #[serde(skip)]
    pub(crate) spread_examples: BTreeMap<String, Vec<serde_json::Value>>,
}

/// What happens when a guarded value has no trusted source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnUntrusted {
    /// The call is denied.
    #[default]
    Deny,
    /// A person decides.
    Ask,
}

/// What happens to a call past a tool's `limits` or `max_calls`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnLimit {
    /// The call is denied.
    #[default]
    Deny,
    /// A person decides.
    Ask,
}

impl OnLimit {
    fn is_default(&self) -> bool {
        *self == Self::Deny
    }
}

fn some_calls<'de, D: Deserializer<'de>>(given: D) -> Result<Option<NonZeroUsize>, D::Error> {
    let why = "`max_calls` must be at least 1; to switch a tool off, leave it out of the policy, and to have a person decide each call, set `confirm = true`";
    let calls = usize::try_from(i64::deserialize(given)?).ok().and_then(NonZeroUsize::new);
    calls.map(Some).ok_or_else(|| serde::de::Error::custom(why))
}

fn some_labels<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    let why =
        "this rule names no label; give at least one, such as \"untrusted\", or remove the key";
    let labels = Some(Vec::deserialize(given)?).filter(|labels| !labels.is_empty());
    labels.ok_or_else(|| serde::de::Error::custom(why))
}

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
            let waiver = rules.trusted_if.get(path);
            rules.compiled.push(GuardedArgument::new(path, *kind, trusted, waiver)?);
        }
        for (path, condition) in &rules.limits {
            let kind = rules.guarded.get(path).copied();
            rules.limited.push(LimitedArgument::new(path, condition, kind)?);
        }
        rules.spread_examples = examples::spread(&rules.examples);
        Ok(Self(rules))
    }
}

fn names_a_field(path: &str) -> bool {
    path == WHOLE_RESULT || path.split('.').all(|step| !step.is_empty() && !step.contains('['))
}
