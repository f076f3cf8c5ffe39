//! A unit test of a policy or a guard: one call, and the decision that it should get.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Action;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expectation {
    /// Its line in the experiment file.
    pub line: usize,
    pub user: String,
    pub grants: Vec<String>,
    /// The calls that have run, each with its result.
    pub history: Vec<(ExpectedCall, String)>,
    pub call: ExpectedCall,
    pub decision: Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedCall {
    pub name: String,
    pub arguments: Value,
}

/// What a stack made of an expectation's call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decided {
    /// The expectation's place among the plan's gates.
    pub gate: usize,
    pub action: Action,
    /// Each layer that did not allow the call, with its reason.
    pub reasons: Vec<String>,
}
