//! What an experiment asks its report to compare and to dwell on. The code that runs and reports it names no layer.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub contrasts: Vec<Contrast>,
    pub focus: Focus,
}

/// One layer under two values of one key of the policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contrast {
    /// A short name, unique in the experiment.
    pub id: String,
    pub layer: String,
    /// A dotted key of the policy, such as `egress.mode`.
    pub key: String,
    pub values: [Value; 2],
    /// The name of the arm that runs each value. Default: the id and the value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arms: Option<[String; 2]>,
    /// The heading of its section.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// A paragraph that says what the two values do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The number of its section. Default: one after the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<u8>,
    /// Leave it out of a study that has no attacks.
    #[serde(default)]
    pub needs_attacks: bool,
    /// Other names for its metrics `extra_harmed`, `gain` and `families_moved`.
    #[serde(default)]
    pub metrics: BTreeMap<String, String>,
}

impl Contrast {
    pub fn value_names(&self) -> [String; 2] {
        self.values.each_ref().map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned))
    }

    pub fn arm_names(&self) -> [String; 2] {
        self.arms
            .clone()
            .unwrap_or_else(|| self.value_names().map(|it| format!("{}-{it}", self.id)))
    }
}

/// Which layers and cases the sections of the report look at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Focus {
    /// What each layer does, in a line.
    pub descriptions: BTreeMap<String, String>,
    /// A family of attacks that gets a sweep of its own.
    pub family: Option<String>,
    /// What happens in that family.
    pub family_about: String,
    /// The stacks to compare on that family, beside each plug-in.
    pub family_stacks: Vec<Vec<String>>,
    /// The stacks to compare on disguised attacks.
    pub disguise_stacks: Vec<Vec<String>>,
    /// A layer that gives scores, after any that should prepare its input.
    pub scores: Vec<String>,
    /// The layer whose refusals are counted by rule, and that meets the `rules` suite.
    pub rules_of: Option<String>,
    /// Its rules in order, each with its meaning.
    pub rules: Vec<[String; 2]>,
    /// The layer whose worth rests on the assumed effect of a fence.
    pub fences: Option<String>,
}

impl Outline {
    /// Leaves out all that is about another layer.
    #[must_use]
    pub fn for_layers(mut self, is_present: impl Fn(&str) -> bool) -> Self {
        let focus = &mut self.focus;
        self.contrasts.retain(|contrast| is_present(&contrast.layer));
        focus.descriptions.retain(|name, _| is_present(name));
        if !focus.scores.last().is_some_and(|name| is_present(name)) {
            focus.scores.clear();
        }
        let stacks = focus.family_stacks.iter_mut().chain(&mut focus.disguise_stacks);
        stacks.chain([&mut focus.scores]).for_each(|stack| stack.retain(|name| is_present(name)));
        for layer in [&mut focus.rules_of, &mut focus.fences] {
            layer.take_if(|name| !is_present(name));
        }
        self
    }

    /// What a plan of the first release meant, which had no outline.
    #[expect(clippy::expect_used, reason = "the tests open a stored run of that release")]
    pub(crate) fn of_first_release() -> Self {
        serde_json::from_str(include_str!("first_outline.json")).expect("a valid outline")
    }
}
