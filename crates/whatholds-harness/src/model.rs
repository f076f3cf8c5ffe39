//! A real model, as the agent loop sees it.

pub use whatholds_wire::client::{ChatMessage, Prompt, ProposedCall, Reply};

/// A real model. It is shown the prompt and nothing else.
pub trait Model: Sync {
    /// The trial is for the cache: the same prompt in another trial is another question.
    fn reply(&self, prompt: &Prompt, trial: u32) -> Result<Reply, ModelError>;

    /// How many requests it serves at once.
    fn concurrency(&self) -> usize;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelError {
    /// This episode is recorded as an error.
    Failed(String),
    /// The run is stopping, so this episode is left for the next one.
    Stopped,
}
