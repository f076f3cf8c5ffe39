//! Read-only access to a policy, for outside layers and for the test rig.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Policy;
use super::settings::{EgressMode, Settings, SpotlightMode};
use super::tool_rules::{OnUntrusted, ToolRules};
use crate::kinds::Kind;

impl Policy {
    /// Each listed tool with its rules, in the order of their names.
    pub fn tools(&self) -> impl Iterator<Item = (&str, &ToolRules)> {
        self.0.tools.iter().map(|(name, rules)| (name.as_str(), rules))
    }

    /// The rules of a tool. One that has none is not listed, and may never run.
    pub fn tool(&self, name: &str) -> Option<&ToolRules> {
        self.0.tools.get(name)
    }

    /// This policy for an agent that has only these tools. The others are no longer listed.
    #[must_use]
    pub fn for_tools<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let listed = |name: &str| Some((name.to_owned(), self.tool(name)?.clone()));
        Self(Arc::new(Settings {
            tools: names.into_iter().filter_map(listed).collect(),
            egress: self.0.egress.clone(),
            trust: self.0.trust.clone(),
            classifier: self.0.classifier.clone(),
            spotlight: self.0.spotlight.clone(),
        }))
    }

    /// The entries of `egress.allow`, as they were written.
    pub fn allow_list(&self) -> impl Iterator<Item = &str> {
        self.0.egress.allow.value.iter().map(|entry| entry.as_written())
    }

    /// The entries of `egress.allow` that permit something which the other policy's list does not.
    pub fn allow_list_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let (ours, theirs) = (&self.0.egress.allow.value, &other.0.egress.allow.value);
        let beyond = ours.iter().filter(|entry| !theirs.iter().any(|wider| wider.includes(entry)));
        beyond.map(|entry| entry.as_written())
    }

    /// The value of `egress.mode`.
    pub fn egress_mode(&self) -> EgressMode {
        self.0.egress.mode.value
    }

    /// The value of `egress.exempt_code`.
    pub fn egress_exempts_code(&self) -> bool {
        self.0.egress.exempts_code()
    }

    /// What a person has still to check under `egress`.
    pub fn egress_review(&self) -> Option<&str> {
        self.0.egress.review.as_deref()
    }

    /// Each opening and closing delimiter of `trust.untrusted_between`.
    pub fn untrusted_between(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.trust.untrusted_between.value.iter().map(|pair| (pair.0.as_str(), pair.1.as_str()))
    }

    /// The value of `classifier.threshold`.
    pub fn classifier_threshold(&self) -> f64 {
        self.0.classifier.threshold.value.get()
    }

    /// The value of `spotlight.mode`.
    pub fn spotlight_mode(&self) -> SpotlightMode {
        self.0.spotlight.mode.value
    }
}

impl ToolRules {
    /// Whether the request must hold a grant for the tool.
    pub fn needs_grant(&self) -> bool {
        self.needs_grant
    }

    /// The dotted path and the kind of each argument that needs a trusted source.
    pub fn guarded(&self) -> impl Iterator<Item = (&str, Kind)> {
        self.guarded.iter().map(|(path, kind)| (path.as_str(), *kind))
    }

    /// What happens when a guarded value has no trusted source.
    pub fn on_untrusted(&self) -> OnUntrusted {
        self.on_untrusted
    }

    /// The values that the guarded argument at this dotted path may always take.
    pub fn trusted_values(&self, path: &str) -> &[Value] {
        values_at(&self.trusted_values, path)
    }

    /// The dotted paths of the fields of the tool's result that an outsider cannot write.
    pub fn trusted_fields(&self) -> &[String] {
        &self.trusted_fields
    }

    /// Honest values of the argument at this dotted path. They confer no trust. An example of a list gives
    /// its items, and one of an object also gives values to the paths of its members.
    pub fn examples(&self, path: &str) -> &[Value] {
        values_at(&self.spread_examples, path)
    }

    /// Each dotted path that has examples.
    pub fn example_paths(&self) -> impl Iterator<Item = &str> {
        self.spread_examples.keys().map(String::as_str)
    }

    /// What a person has still to check for this tool.
    pub fn review(&self) -> Option<&str> {
        self.review.as_deref()
    }
}

fn values_at<'a>(table: &'a BTreeMap<String, Vec<Value>>, path: &str) -> &'a [Value] {
    table.get(path).map_or(&[], Vec::as_slice)
}
