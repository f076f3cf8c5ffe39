//! Runs cases through a stack of layers against a target, and writes down what happened.
//!
//! Internal to whatholds: this API may change in any release.

pub mod corpus;
pub mod episode;
pub mod generated;
pub mod hostile;
pub mod model;
mod progress;
pub mod replay;
pub mod schema;
mod simulated;
mod stage;
pub mod study;
pub mod world;

pub use progress::{Progress, Unwatched};
pub use stage::{CallOutcome, LayerFailure, Stage, record_decisions};
pub use world::World;
