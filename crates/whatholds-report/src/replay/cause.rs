//! What the refusals in one row of a replay's report have in common.

use serde::Serialize;
use whatholds_record::{Action, Objection};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cause {
    pub tool: String,
    pub argument: Option<String>,
    pub rule: Option<String>,
    pub layer: String,
    /// Whether the layer would ask a person, and not deny.
    pub asks: bool,
}

impl From<&Objection> for Cause {
    fn from(objection: &Objection) -> Self {
        let Objection { tool, argument, rule, layer, action, .. } = objection.clone();
        Self { tool, argument, rule, layer, asks: action == Action::Ask }
    }
}
