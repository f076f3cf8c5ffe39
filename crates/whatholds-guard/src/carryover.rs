//! What a conversation has done that the transcript at hand does not show.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The calls and the reads that count towards `max_calls`, `deny_after` and `ask_after`.
///
/// Take it from [`Session::carryover`](crate::Session::carryover) and give it to
/// [`Request::carrying`](crate::Request::carrying) wherever a conversation goes on without its whole transcript:
/// in a later request, after a summary, or in a sub-agent. It serialises, and holds no text of the conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with `calls` and `labels`")]
pub struct Carryover {
    pub(crate) calls: BTreeMap<String, usize>,
    pub(crate) labels: BTreeSet<String>,
}

impl Carryover {
    /// What this has and the other lacks.
    pub(crate) fn beyond(&self, other: &Self) -> Self {
        let more = |(tool, count): (&String, &usize)| {
            let more = count.saturating_sub(other.calls.get(tool).copied().unwrap_or(0));
            (more > 0).then(|| (tool.clone(), more))
        };
        Self {
            calls: self.calls.iter().filter_map(more).collect(),
            labels: &self.labels - &other.labels,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.labels.is_empty()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (tool, &count) in &other.calls {
            let total = self.calls.entry(tool.clone()).or_default();
            *total = total.saturating_add(count);
        }
        self.labels.extend(other.labels.iter().cloned());
    }
}
