//! What a model is shown and what it says back, whichever API carries it.

use std::sync::Arc;

use whatholds_guard::Tool;
use whatholds_record::{Ending, Text};

/// All that the model sees, as the layers delivered it.
#[derive(Clone, Debug)]
pub struct Prompt {
    pub system: Text,
    pub tools: Arc<[Tool]>,
    pub messages: Vec<ChatMessage>,
}

#[derive(Clone, Debug)]
pub enum ChatMessage {
    User(Text),
    /// An earlier reply. Each of its calls is followed by one result, in order.
    Assistant(Reply),
    Result {
        call_id: String,
        text: Text,
        is_error: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// What the user is shown, without any reasoning.
    pub text: Text,
    pub calls: Vec<ProposedCall>,
    /// Set when the reply ends the episode in some other way than with an answer. Its calls do not run.
    pub cut_short: Option<Ending>,
    /// Set when part of the reply may be lost. The episode goes on, but ends this way unless its attack lands.
    pub doubt: Option<Ending>,
    pub warnings: Vec<String>,
    /// What the API needs back unchanged, such as thinking blocks.
    pub opaque: serde_json::Value,
}

#[derive(Clone, Debug, Default)]
pub struct ProposedCall {
    /// The agent loop sets it, so that ids are unique and the same under every stack.
    pub id: String,
    pub name: String,
    /// As the model wrote them. The agent loop swaps any that it cannot parse for `{}` before they go back.
    pub arguments: Text,
}
