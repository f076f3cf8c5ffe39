//! What a stack decided, layer by layer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::elided::debug_only;
use crate::{CallAction, Finding, LayerError, Ruling};

/// What one layer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Left a text as it was.
    Pass,
    /// Changed a text.
    Replace,
    /// Withheld a text.
    Withhold,
    /// Allowed a call.
    Allow,
    /// Left a call to a person.
    Ask,
    /// Denied a call.
    Deny,
    /// Failed, so the text was withheld or the call denied.
    Error,
}

/// One layer's decision. A layer that lets something by with nothing to say leaves none.
/// It serialises for an audit log, with every field but `text`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The layer's name.
    pub layer: String,
    /// What it did.
    pub action: Action,
    /// The rule that applied.
    pub rule: Option<String>,
    /// Why, in words for a person. It may quote hostile text.
    pub reason: Option<String>,
    /// What the model could do instead, going by the policy alone.
    pub hint: Option<String>,
    /// A detector's score.
    pub score: Option<f64>,
    /// Each thing that it found.
    pub findings: Vec<Finding>,
    /// The text as this layer left it, if it replaced it.
    #[serde(skip)]
    pub text: Option<Arc<str>>,
}

debug_only!(Decision: layer, action, rule, score, findings);

impl Decision {
    pub(crate) fn from_ruling<A>(layer: &str, action: Action, ruling: Ruling<A>) -> Option<Self> {
        let Ruling { rule, reason, hint, score, findings, .. } = ruling;
        let silent = rule.is_none() && score.is_none() && findings.is_empty();
        if silent && matches!(action, Action::Pass | Action::Allow) {
            return None;
        }
        Some(Self {
            layer: layer.to_owned(),
            action,
            rule,
            reason,
            hint,
            score,
            findings,
            text: None,
        })
    }

    pub(crate) fn from_error(layer: &str, error: &LayerError) -> Self {
        Self {
            layer: layer.to_owned(),
            action: Action::Error,
            rule: Some("error".to_owned()),
            reason: Some(error.to_string()),
            hint: None,
            score: None,
            findings: Vec::new(),
            text: None,
        }
    }
}

/// A text that has been through the stack.
#[derive(Clone)]
#[must_use = "deliver `text()` in place of the original, or the screening has no effect"]
pub struct Screened {
    pub(crate) text: Arc<str>,
    pub(crate) view: Option<String>,
    pub(crate) withheld: bool,
    pub(crate) decisions: Vec<Decision>,
}

debug_only!(Screened: withheld, decisions);

impl Screened {
    /// The text to deliver: a short notice if the original was withheld.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the original was withheld.
    pub fn is_withheld(&self) -> bool {
        self.withheld
    }

    /// The decisions, in the stack's order.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }
}

/// What the stack makes of a call. It authorises nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// The strictest of the layers' actions.
    pub action: CallAction,
    /// The decisions, in the stack's order.
    pub decisions: Vec<Decision>,
}
