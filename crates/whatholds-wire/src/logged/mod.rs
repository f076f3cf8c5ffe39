//! Reads the messages of a request, a response or a list of them. What is not fully understood is an error.

mod content;
mod envelope;
mod langchain;
mod openai_chat;
mod openai_responses;

pub use content::plain_text;
pub use envelope::{by_conversation, each_transcript, is_message, read};

/// What is wrong with a log, in words for its owner.
pub type Problem = String;
