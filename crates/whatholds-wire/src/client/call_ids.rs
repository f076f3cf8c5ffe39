//! The ids that calls go back under. A provider's reasoning may refer to its own ids, so those are kept if they can be.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::prompt::ProposedCall;

#[derive(Default)]
pub(super) struct CallIds {
    /// The provider's id, by the agent loop's.
    adopted: HashMap<String, String>,
    taken: HashSet<String>,
}

impl CallIds {
    /// The provider's id, unless it is missing or the conversation has had it.
    pub fn adopt(&mut self, call: &ProposedCall, given: &Value) -> Value {
        if let Some(given) = given.as_str().filter(|given| !given.is_empty())
            && self.taken.insert(given.to_owned())
        {
            self.adopted.insert(call.id.clone(), given.to_owned());
        }
        self.sent_as(&call.id)
    }

    pub fn sent_as(&self, own: &str) -> Value {
        self.adopted.get(own).map_or(own, String::as_str).into()
    }
}
