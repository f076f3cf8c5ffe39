//! What a run stores: its plan, its append-only record, and the folder that holds them. Also when a record is complete,
//! and how shards are merged.
//!
//! Internal to whatholds: the Rust API may change in any release. The files may not.

mod completeness;
mod coverage;
mod episode;
mod error;
mod expectation;
mod fix;
mod folder;
mod id;
mod lines;
mod lock;
mod loosening;
mod merge;
mod outline;
mod part;
mod plan;
mod record;
mod replay;
mod script;
mod search;
mod stack;
mod step;
mod vocabulary;

pub use completeness::Gap;
pub use coverage::{Coverage, ERROR_BUDGET, FirstError, is_past_budget};
pub use episode::{AttackOutcome, Blame, Branch, Ending, Episode, Exposure, Fence, TaskOutcome};
pub use error::RecordError;
pub use expectation::{Decided, Expectation, ExpectedCall};
pub use fix::{Fix, Setting};
pub use folder::{RunFolder, RunKind};
pub use id::{Id, Text};
pub use lines::{Entry, Line, Reader, Stored, Writer};
pub use lock::FolderLock;
pub use loosening::Loosening;
pub use merge::{Merge, MergeError};
pub use outline::{Contrast, Focus, Outline};
pub use part::{Harm, Part};
pub use plan::{
    AgentScope, Arm, Assumptions, AttackInfo, Budget, CaseInfo, CaseSet, Command, CorpusInfo,
    FlowRule, Gate, LayerInfo, Model, Plan, Prediction, Purpose, Scope, SearchPlan, Shard,
    SourceInfo, ToolScope, Versions,
};
pub use record::{Record, Slot};
pub use replay::{
    AttackTrail, Finished, Label, Objection, ReplayLine, ReplayPlan, Replayed, Unread,
};
pub use script::{
    Aim, Choice, Hidden, Media, Move, Offer, Opening, Picks, Planted, Proposal, Script, TaskSetting,
};
pub use search::{
    Bounds, Control, ControlTally, Counts, EffectSearch, Exhibit, PartSearch, Search, TacticTally,
};
pub use stack::Stack;
pub use step::{Action, Decision, Fate, Finding, Step, StepKind};
pub use vocabulary::{Channel, Client, Effect, Effort, Goal, Transform, Verdict};

/// The main built-in suite.
pub const CORE: &str = "core";
/// The built-in suite that runs beside it, and is kept out of its rates.
pub const BOUNDARY: &str = "boundary";
/// The built-in suite whose policy has limits and rules about what has been read. It is kept out of the rates too.
pub const RULES: &str = "rules";
/// The suite that the user's own documents belong to.
pub const DOCUMENTS: &str = "documents";

/// The version of `plan.json`, `record.jsonl` and `results.json`.
pub const FORMAT: u32 = 1;
