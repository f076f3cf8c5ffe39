//! Statistics, verdicts, predictions, gates, diffs and renderers: a pure function of a record.
//!
//! Internal to whatholds: the Rust API may change in any release. The files may not.
//!
//! [`analyse`] turns a record into [`Results`]; [`files`], [`summary`] and [`demo`] render them.

pub mod analysis;
mod error;
pub mod escape;
pub mod stats;
mod thin;
pub mod words;

pub use analysis::{Results, Status, analyse};
pub use error::ReportError;
pub use escape::terminal_safe;
pub use thin::{Diff, check_plan, demo, diff, files, show, summary};
