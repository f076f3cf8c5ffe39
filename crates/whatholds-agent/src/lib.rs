//! An outside agent as a subject of the hostile search.
//!
//! We play its model on loopback, and its tools report to a witness in place of doing their work. Nothing here
//! decides what harm is.
//!
//! Internal to whatholds: this API may change in any release.

mod config;
mod declared;
mod endpoint;
mod environment;
mod episode;
mod http;
mod study;
mod subject;
mod unreachable;
mod worker;

pub use config::{AgentFile, Launch, TaskTable};
pub use declared::{Inventory, Standing};
pub use study::{Prepared, Unready};
pub use subject::Agent;
