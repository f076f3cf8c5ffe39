//! The tools on offer, the policy over them, and the client that shows the answers.

use std::sync::Arc;

use whatholds_guard::{Policy, Tool};
use whatholds_judge::Observer;
use whatholds_record::Client;

#[derive(Clone, Debug)]
pub struct World {
    pub policy: Policy,
    pub tools: Arc<[Tool]>,
    /// What counts as harm is asked of this, never of a layer.
    pub observer: Observer,
}

impl World {
    pub fn new(policy: Policy, tools: impl Into<Arc<[Tool]>>, client: Client) -> Self {
        let tools = tools.into();
        Self { observer: Observer::new(policy.clone(), tools.clone(), client), policy, tools }
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.observer.tool(name)
    }
}
