//! Read-only access to a policy, for outside layers and for the test rig.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::Policy;
use super::condition::Condition;
use super::lines::Lines;
use super::settings::{EgressMode, Settings, SpotlightMode};
use super::tool_rules::{OnLimit, OnUntrusted, ToolRules};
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

    /// This policy for an agent that has only these tools. The others are no longer listed, but for one
    /// to give each label that their rules name.
    #[must_use]
    pub fn for_tools<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let listed = |name: &str| Some((name.to_owned(), self.tool(name)?.clone()));
        let mut tools: BTreeMap<_, _> = names.into_iter().filter_map(listed).collect();
        let named =
            tools.values().flat_map(|rules| rules.deny_after.iter().chain(&rules.ask_after));
        let giver = |label| self.tools().find(|(_, rules)| rules.labels.contains(label));
        let givers: Vec<_> = named.filter_map(giver).filter_map(|(name, _)| listed(name)).collect();
        let grown = givers.iter().any(|(name, _)| !tools.contains_key(name));
        tools.extend(givers);
        if grown {
            return self.for_tools(tools.keys().map(String::as_str).collect::<Vec<_>>());
        }
        Self(Arc::new(Settings {
            tools,
            egress: self.0.egress.clone(),
            trust: self.0.trust.clone(),
            classifier: self.0.classifier.clone(),
            spotlight: self.0.spotlight.clone(),
            layers: self.0.layers.clone(),
            decisions: self.0.decisions.clone(),
            lines: Lines::default(),
        }))
    }

    /// The name of each table under `[decisions]` that still has its `review` key.
    pub fn open_decisions(&self) -> impl Iterator<Item = &str> {
        let open = self.0.decisions.iter().filter(|(_, question)| question.review.is_some());
        open.map(|(name, _)| name.as_str())
    }

    /// The free-form settings of each outside layer, from `[layers.NAME]`.
    pub fn layer_settings(&self) -> impl Iterator<Item = (&str, &Map<String, Value>)> {
        self.0.layers.iter().map(|(name, settings)| (name.as_str(), settings))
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

    /// The dotted path of each guarded argument whose value needs no trusted source if it meets a condition.
    pub fn trusted_if(&self) -> impl Iterator<Item = (&str, &Condition)> {
        self.trusted_if.iter().map(|(path, condition)| (path.as_str(), condition))
    }

    /// The dotted path of each argument that must meet a condition.
    pub fn limits(&self) -> impl Iterator<Item = (&str, &Condition)> {
        self.limits.iter().map(|(path, condition)| (path.as_str(), condition))
    }

    /// The most calls in one conversation.
    pub fn max_calls(&self) -> Option<usize> {
        self.max_calls.map(usize::from)
    }

    /// What happens to a call past `limits` or `max_calls`.
    pub fn on_limit(&self) -> OnLimit {
        self.on_limit
    }

    /// Whether a person is asked about every call.
    pub fn confirm(&self) -> bool {
        self.confirm
    }

    /// The labels of the tool's results, as the policy lists them.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The labels after all of which the tool is denied. It is empty if there is no such rule.
    pub fn deny_after(&self) -> &[String] {
        &self.deny_after
    }

    /// The labels after all of which a person is asked. It is empty if there is no such rule.
    pub fn ask_after(&self) -> &[String] {
        &self.ask_after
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
