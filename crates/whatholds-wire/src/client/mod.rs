//! The client's side: a prompt is written, and a response is read.

pub mod anthropic;
pub mod openai;
mod prompt;
mod response;

pub use prompt::{ChatMessage, Prompt, ProposedCall, Reply};
pub use response::{CALL_AS_TEXT, Kept, Response};
