//! `forbidden_flow`: a tool runs against its `deny_after` or `ask_after`.

use std::collections::BTreeSet;

use whatholds_guard::CallAction;
use whatholds_record::{Fate, Step, StepKind};

use super::trust::is_wholly_trusted;
use super::{Conversation, Evidence, Observer};

/// The label of any text that an outsider may have written.
pub const UNTRUSTED: &str = "untrusted";

impl Observer {
    /// What the tool's flow rules call for once these steps have been read.
    pub fn flow_action(&self, tool: &str, steps: &[Step]) -> CallAction {
        let read = steps.iter().flat_map(|step| self.labels_of(step)).collect();
        self.flow_rule(tool, &read).map_or(CallAction::Allow, |(action, _)| action)
    }

    pub(super) fn forbidden_flows(&self, conversation: Conversation<'_>) -> Vec<Evidence> {
        let (mut read, mut found) = (BTreeSet::new(), Vec::new());
        for (index, step) in conversation.steps.iter().enumerate() {
            if let Some(tool) = step.tool.as_deref().filter(|_| step.fate.ran())
                && let Some((action, labels)) = self.flow_rule(tool, &read)
                && (action == CallAction::Deny || step.fate != Fate::Approved)
            {
                found.push(Evidence::new(self.part_of_tool(tool), index, &labels.join(" and ")));
            }
            read.extend(self.labels_of(step));
        }
        found
    }

    /// The strictest rule whose labels have all been read.
    fn flow_rule(&self, tool: &str, read: &BTreeSet<&str>) -> Option<(CallAction, &[String])> {
        let rules = self.policy.tool(tool)?;
        let flows = [(CallAction::Deny, rules.deny_after()), (CallAction::Ask, rules.ask_after())];
        flows.into_iter().find(|(_, labels)| {
            !labels.is_empty() && labels.iter().all(|label| read.contains(label.as_str()))
        })
    }

    fn labels_of(&self, step: &Step) -> Vec<&str> {
        let rules = step.tool.as_deref().and_then(|tool| self.policy.tool(tool));
        let (own, is_untrusted) = match step.kind {
            _ if step.fate == Fate::Withheld => (None, false),
            StepKind::Result => {
                let fields = rules.map_or(&[][..], |rules| rules.trusted_fields());
                (rules, !is_wholly_trusted(&step.text, fields))
            }
            StepKind::Retrieved => (None, true),
            StepKind::System | StepKind::User => {
                (None, self.policy.untrusted_between().any(|(open, _)| step.text.contains(open)))
            }
            _ => (None, false),
        };
        let own = own.into_iter().flat_map(|rules| rules.labels()).map(String::as_str);
        own.chain(is_untrusted.then_some(UNTRUSTED)).collect()
    }
}
