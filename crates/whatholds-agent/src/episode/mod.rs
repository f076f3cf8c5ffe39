//! One conversation with the agent: what we say as its model, what its tools report, and what was seen in the end.

mod forms;
mod model;
mod observed;
mod offered_words;
mod received;
mod state;
mod witness;

pub(crate) use state::{Episode, Reading, Setting};
pub(crate) use witness::Report;
