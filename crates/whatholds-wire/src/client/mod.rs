//! The client's side: a prompt is written, and a response is read.

mod anthropic;
pub(crate) mod call_as_text;
mod call_ids;
mod finish;
mod format;
mod openai;
mod openai_responses;
mod prompt;
mod response;
mod tool_names;
mod usage;

pub use anthropic::VERSION as ANTHROPIC_VERSION;
pub use format::Format;
pub use prompt::{ChatMessage, Prompt, ProposedCall, Reply};
pub use response::{Kept, Response};
pub use tool_names::ToolNames;
pub use usage::Usage;
