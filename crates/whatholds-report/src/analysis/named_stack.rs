//! A stack that knows its layers' names.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use whatholds_record::{Plan, Stack};

/// It serialises as a list of names, and prints as `undefended`, `full stack` or `a + b`, unescaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedStack {
    pub bits: Stack,
    pub names: Arc<[String]>,
    is_full: bool,
}

impl NamedStack {
    pub fn new(plan: &Plan, bits: Stack) -> Self {
        let names = plan.layer_names(bits).into_iter().map(str::to_owned).collect();
        Self { bits, names, is_full: bits == plan.full_stack() }
    }
}

impl fmt::Display for NamedStack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names.len() {
            0 => f.pad("undefended"),
            2.. if self.is_full => f.pad("full stack"),
            _ => f.pad(&self.names.join(" + ")),
        }
    }
}

impl Serialize for NamedStack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.names.serialize(serializer)
    }
}

/// Smallest first, then in the order of the plan's layers.
pub fn in_reading_order(stacks: &[Stack]) -> Vec<Stack> {
    let mut stacks = stacks.to_vec();
    stacks.sort_by_key(|stack| (stack.size(), stack.layers().collect::<Vec<_>>()));
    stacks.dedup();
    stacks
}
