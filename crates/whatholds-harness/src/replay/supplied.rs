//! What the user supplies for logs that lack it.

use std::collections::HashSet;

use serde_json::{Value, json};
use whatholds_guard::Tool;
use whatholds_record::Text;
use whatholds_wire::{Event, Transcript};

#[derive(Default)]
pub struct Supplied {
    pub system: Option<Text>,
    pub tools: Vec<Tool>,
}

impl Supplied {
    pub(super) fn for_plan(&self) -> Option<Value> {
        let system = self.system.as_deref();
        (system.is_some() || !self.tools.is_empty())
            .then(|| json!({ "system": system, "tools": self.tools }))
    }

    /// A log's own system prompt and schemas stand.
    pub(super) fn complete(&self, mut transcript: Transcript) -> Transcript {
        if !transcript.events.iter().any(|event| matches!(event, Event::System(_))) {
            transcript.events.splice(..0, self.system.clone().map(Event::System));
        }
        if !self.tools.is_empty() {
            let is_supplied = |tool: &Tool| self.tools.iter().any(|it| it.name == tool.name);
            transcript.tools.retain(|tool| !(tool.parameters.is_null() && is_supplied(tool)));
            let own: HashSet<_> = transcript.tools.iter().map(|tool| tool.name.clone()).collect();
            transcript
                .tools
                .extend(self.tools.iter().filter(|it| !own.contains(&it.name)).cloned());
        }
        transcript
    }
}
