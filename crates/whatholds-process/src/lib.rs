//! Child processes: each ends with all its descendants, and the end of its standard error is kept.
//!
//! Internal to whatholds: this API may change in any release.

mod group;
mod stderr_tail;
mod sync;

pub use group::{Group, Pipes, end_all_processes};
pub use stderr_tail::StderrTail;
pub use sync::locked;
