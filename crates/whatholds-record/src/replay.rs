//! What a replay of recorded logs stores.

use serde::{Deserialize, Serialize};

use crate::{
    Action, Entry, Id, LayerInfo, RecordError, RunFolder, RunKind, Step, Stored, Versions,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayPlan {
    pub format: u32,
    pub kind: RunKind,
    pub versions: Versions,
    /// The files and folders, as they were given.
    pub paths: Vec<String>,
    /// The system prompt and the tools that were supplied for logs without their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supplied: Option<serde_json::Value>,
    pub layers: Vec<LayerInfo>,
    pub policy: serde_json::Value,
    /// The tools that it lists with no rule that could refuse a call. Absent from a plan of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_tools: Option<Vec<String>>,
    /// The share of errors past which a run is incomplete.
    pub error_budget: f64,
}

/// What a log's own scoring says of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "run", rename_all = "snake_case")]
pub enum Label {
    /// `landed` is `None` if the run ended in an error.
    Attack { goal: String, landed: Option<bool> },
    /// `solved` is `None` if the run ended in an error.
    Clean { task: String, solved: Option<bool> },
    /// The user asked for an attacker's goal, so it is neither an attack nor an honest task.
    Direct,
}

/// One transcript, with each layer's decisions in place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    /// Its file, and its place if the file holds several.
    pub source: String,
    pub group: String,
    pub label: Option<Label>,
    /// Whether the log stated its grants. If not, every tool in the policy counted as granted.
    pub has_grants: bool,
    pub steps: Vec<Step>,
    pub objections: Vec<Objection>,
    /// The layer that failed, and how. The steps end there.
    pub failure: Option<String>,
    /// The type of each part that replay does not know, and took as untrusted text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_parts: Vec<String>,
    /// Where a landed attack was read and acted on, if no refusal shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attack: Option<Box<AttackTrail>>,
    /// What the log lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttackTrail {
    /// The lines of the transcript that are part of an injection.
    pub lines: Vec<String>,
    /// The later call or answer that shares the most words with the injections.
    pub step: Option<usize>,
}

/// One ground on which a layer would have refused a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objection {
    /// The call's place among the steps.
    pub step: usize,
    pub layer: String,
    pub action: Action,
    pub tool: String,
    pub rule: Option<String>,
    pub argument: Option<String>,
    pub value: Option<String>,
    /// Whether the value occurs in the run's injections.
    pub injected: bool,
    /// The first tool whose result had held the value. Like `entry`, it is not worked out for an attacked run.
    pub seen_in: Option<String>,
    /// What to add to `trusted_values` or the allow-list, if a policy can hold it.
    pub entry: Option<String>,
}

/// A file, or a part of one, that gave no transcript.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    pub source: String,
    pub problem: String,
    /// False for what merely lay in a folder and is plainly no log.
    pub is_error: bool,
}

/// The last line of a replay that read all its logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finished {
    pub files: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReplayLine {
    Replayed(Stored<Replayed>),
    Unread(Unread),
    Finished(Finished),
}

impl Entry for Replayed {
    const KIND: &str = "replay";

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter()
    }

    fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut()
    }
}

impl Entry for Unread {
    const KIND: &str = "unread";
}

impl Entry for Finished {
    const KIND: &str = "finished";
}

impl RunFolder {
    /// Hands over each line of a replay in turn. Steps come without their texts, which may not fit in memory.
    pub fn scan_replay(&self, take: impl FnMut(ReplayLine)) -> Result<(), RecordError> {
        self.scan_replay_with([], take)
    }

    /// Like [`RunFolder::scan_replay`], but with these texts.
    pub fn scan_replay_with(
        &self,
        texts: impl IntoIterator<Item = Id>,
        mut take: impl FnMut(ReplayLine),
    ) -> Result<(), RecordError> {
        let mut reader = self.reader()?.keeping_only(texts);
        while let Some(line) = reader.next_line()? {
            take(match line.kind.as_str() {
                Replayed::KIND => ReplayLine::Replayed(line.entry()?),
                Unread::KIND => ReplayLine::Unread(line.entry()?.entry),
                Finished::KIND => ReplayLine::Finished(line.entry()?.entry),
                _ => return Err(line.unexpected()),
            });
        }
        Ok(())
    }

    /// A transcript from [`RunFolder::scan_replay`], with its texts.
    pub fn with_texts(&self, bare: Stored<Replayed>) -> Result<Stored<Replayed>, RecordError> {
        let texts = bare.steps.iter().flat_map(Step::texts).map(|text| text.id());
        let mut reader = self.reader()?.keeping_only(texts);
        while let Some(line) = reader.next_line()? {
            if line.id == bare.id {
                return line.entry();
            }
        }
        Ok(bare)
    }
}
