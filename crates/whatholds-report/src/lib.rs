//! Statistics, verdicts, predictions, gates, diffs and reports: a pure function of a record.
//!
//! Internal to whatholds: the Rust API may change in any release. The files may not.
//!
//! [`analyse`] turns a record into [`Results`], [`document()`] turns those into a [`Document`], and that lays itself
//! out as Markdown, as HTML or for a terminal.

pub mod analysis;
mod decisions;
pub mod diff;
mod document;
mod episode_facts;
mod error;
pub mod escape;
mod files;
mod html;
mod junit;
mod phrases;
mod plot;
pub mod replay;
mod screen;
pub mod stats;
mod study;
pub mod terminal;
mod toml_text;
pub mod words;

pub use analysis::{Results, Status, analyse, check_plan, shard_gaps, why_unpassable};
pub use diff::{Diff, diff};
pub use document::{Detail, Document};
pub use error::ReportError;
pub use escape::terminal_safe;
pub use files::files;
pub use study::{demo, document};
pub use terminal::show;
