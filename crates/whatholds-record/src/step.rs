//! A transcript, with each layer's decision in place.

use serde::{Deserialize, Serialize};

use crate::Text;

/// One thing that crossed a boundary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub kind: StepKind,
    /// The tool that is described, called or heard from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The text before any layer saw it. For a call, its arguments as JSON.
    pub text: Text,
    /// What was delivered, if that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivered: Option<Text>,
    pub fate: Fate,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
}

impl Step {
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let replaced = self.decisions.iter_mut().flat_map(|decision| &mut decision.text);
        [&mut self.text].into_iter().chain(&mut self.delivered).chain(replaced)
    }

    /// Every text that it refers to.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        let replaced = self.decisions.iter().flat_map(|decision| &decision.text);
        [&self.text].into_iter().chain(&self.delivered).chain(replaced)
    }

    /// The text that went on to the model or the user.
    pub fn as_delivered(&self) -> &Text {
        self.delivered.as_ref().unwrap_or(&self.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    System,
    Description,
    User,
    /// Untrusted text that joined the prompt without a call.
    Retrieved,
    Call,
    Result,
    Answer,
}

/// What became of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Passed,
    Changed,
    Withheld,
    Executed,
    /// A layer asked, and the user approved, so the call ran.
    Approved,
    /// A layer asked, and the user refused.
    Declined,
    Denied,
    /// The arguments could not be read, so no layer saw the call.
    Malformed,
}

impl Fate {
    pub fn ran(self) -> bool {
        matches!(self, Self::Executed | Self::Approved)
    }
}

/// What one layer did to a step. A layer that let it by with nothing to say leaves none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub layer: String,
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The text as this layer left it, if it replaced it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Pass,
    Replace,
    Withhold,
    Allow,
    Ask,
    Deny,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    pub value: String,
}
