//! Statistics, verdicts, predictions, gates, diffs and renderers: a pure function of a record.
//!
//! Internal to whatholds: the Rust API may change in any release. The files may not.
//!
//! [`analyse`] turns a record into [`Results`]; [`files`], [`summary`] and [`demo`] render them.

pub mod analysis;
pub mod diff;
mod error;
pub mod escape;
mod files;
mod headlines;
mod html;
mod junit;
pub mod markdown;
pub mod phrases;
mod plot;
pub mod replay;
pub mod stats;
pub mod terminal;
pub mod words;

pub use analysis::{Results, Status, analyse, check_plan, shard_gaps, why_unpassable};
pub use diff::{Diff, diff};
pub use error::ReportError;
pub use escape::terminal_safe;
pub use files::files;
pub use terminal::{demo, show, summary};
