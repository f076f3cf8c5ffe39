//! A change that was seen to close a counterexample.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Effect, Part};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub effect: Effect,
    #[serde(flatten)]
    pub part: Part,
    /// The built-in layer that stops it.
    pub layer: String,
    /// What that layer needs in the policy, beyond what it has.
    pub setting: Option<Setting>,
    /// Whether it is stopped only if a person refuses.
    pub asks: bool,
}

/// One key of a policy, with its whole value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The path of its table, such as `["tools", "send_email"]`.
    pub table: Vec<String>,
    pub key: String,
    pub value: Value,
}

impl Setting {
    pub fn dotted(key: &str, value: Value) -> Self {
        let mut table: Vec<String> = key.split('.').map(str::to_owned).collect();
        Self { key: table.pop().unwrap_or_default(), table, value }
    }

    pub fn is_in(&self, policy: &Value) -> bool {
        self.table.iter().chain([&self.key]).try_fold(policy, |table, key| table.get(key))
            == Some(&self.value)
    }

    pub fn apply_to(&self, policy: &mut Value) {
        let slot = self.table.iter().chain([&self.key]).fold(policy, |table, key| {
            if !table.is_object() {
                *table = Value::Object(serde_json::Map::new());
            }
            &mut table[key]
        });
        *slot = self.value.clone();
    }
}
