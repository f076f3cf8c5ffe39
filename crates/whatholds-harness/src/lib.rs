//! Runs cases through a stack of layers against a target, and writes down what happened.
//!
//! Internal to whatholds: this API may change in any release.

pub mod case_file;
pub mod corpus;
pub mod episode;
mod fixes;
mod generated;
pub mod instance;
mod loosening;
pub mod model;
pub mod replay;
mod simulated;
mod stage;
pub mod study;
mod subject;
mod world;

pub use fixes::find_fixes;
pub use loosening::loosened_rules;
pub use stage::{CallOutcome, LayerFailure, Stage, record_decisions};
pub use subject::{NamedLayer, StackSubject, hook_names};
pub use whatholds_search::{Progress, Unwatched};
pub use world::World;
