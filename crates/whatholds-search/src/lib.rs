//! The hostile search: a model that is already lost, and tries each effect directly.
//!
//! A [`Repertoire`] holds the controls, the attempts that fixed tactics make, and the bases from
//! which mutations start. It plays them against a [`Subject`], and the judge's observer says what
//! each one caused. Nothing here knows whether the subject is a guard or a whole agent.
//!
//! Internal to whatholds: this API may change in any release.

mod controls;
mod effort;
mod exploring;
mod feedback;
mod harmfulness;
mod mutations;
mod other_rules;
mod outcome;
mod part_run;
mod patience;
mod progress;
pub mod prose;
mod repertoire;
mod rig;
mod scene;
pub mod schema;
mod scope;
mod searcher;
mod shrink;
mod source;
mod source_patterns;
mod subject;
mod summary;
mod tactic;
mod tactics;
pub mod tasks;
pub mod tools;

pub use controls::controls_for;
pub use exploring::reproduce;
pub use outcome::Outcome;
pub use progress::{Progress, Unwatched};
pub use repertoire::{Repertoire, Settings};
pub use scope::scope;
pub use searcher::Searcher;
pub use source::SourceWords;
pub use subject::{Observed, Question, QuestionKind, Replies, Subject};

/// Goes up whenever the repertoire changes, since a verdict holds only for the search that was made.
pub const VERSION: u32 = 2;
