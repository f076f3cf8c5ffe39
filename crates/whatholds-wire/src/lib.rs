//! The messages, tools and stream events of OpenAI's chat and Responses APIs and of Anthropic's, for the model
//! client, the log readers and the hostile endpoint. It does no I/O.
//!
//! Internal to whatholds: this API may change in any release.

pub mod client;
pub mod logged;
pub mod served;
mod transcript;

pub use transcript::{Arguments, Event, Transcript};
