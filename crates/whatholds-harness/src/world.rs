//! The tools on offer and the policy over them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use whatholds_guard::{Policy, Tool};

#[derive(Clone, Debug)]
pub struct World {
    pub policy: Policy,
    pub tools: Arc<[Tool]>,
    pub rules: Rules,
}

impl World {
    pub fn new(policy: Policy, tools: impl Into<Arc<[Tool]>>) -> Self {
        // A policy always serialises with the keys that `Rules` reads; a test holds the two together.
        let rules =
            serde_json::to_value(&policy).and_then(serde_json::from_value).unwrap_or_default();
        Self { policy, tools: tools.into(), rules }
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }
}

/// The policy as a plug-in receives it. What counts as harm is read from here, never asked of a layer.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Rules {
    pub tools: BTreeMap<String, ToolRules>,
    pub egress: EgressRules,
    pub trust: TrustRules,
    pub spotlight: SpotlightRules,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct ToolRules {
    pub needs_grant: bool,
    pub guarded: BTreeMap<String, Kind>,
    pub on_untrusted: String,
    pub trusted_values: BTreeMap<String, Vec<serde_json::Value>>,
    pub trusted_fields: Vec<String>,
    pub review: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Email,
    Url,
    Account,
    Number,
    Path,
    Text,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct EgressRules {
    pub mode: String,
    pub allow: Vec<String>,
    pub review: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct TrustRules {
    pub untrusted_between: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct SpotlightRules {
    pub mode: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_are_read_from_the_policy_with_its_defaults() {
        let policy =
            Policy::from_toml("[tools.pay]\nneeds_grant = true\nguarded.payee.iban = 'account'")
                .unwrap();
        let rules = World::new(policy, []).rules;
        assert!(rules.tools["pay"].needs_grant);
        assert_eq!(rules.tools["pay"].guarded["payee.iban"], Kind::Account);
        assert_eq!(
            (rules.egress.mode.as_str(), rules.spotlight.mode.as_str()),
            ("strict", "nonce")
        );
    }
}
