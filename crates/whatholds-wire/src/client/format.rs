//! The wire formats that a real model can be reached in.

use serde_json::{Map, Value, json};
use whatholds_guard::Tool;

use super::prompt::Prompt;
use super::response::Response;
use super::usage::Usage;
use super::{anthropic, openai, openai_responses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    OpenaiChat,
    OpenaiResponses,
    Anthropic,
}

impl Format {
    /// The keys of a request that hold the conversation.
    pub fn write(self, prompt: &Prompt) -> Map<String, Value> {
        match self {
            Self::OpenaiChat => openai::write(prompt),
            Self::OpenaiResponses => openai_responses::write(prompt),
            Self::Anthropic => anthropic::write(prompt),
        }
    }

    /// The conversation as a reply is cached under it. Stored keys depend on every byte of this.
    ///
    /// A chat's reasoning is left out, which merges no two questions: the cache holds one reply to each earlier
    /// prompt, so the rest of the conversation already decides what reasoning goes back.
    pub fn write_for_key(self, prompt: &Prompt) -> Map<String, Value> {
        match self {
            Self::OpenaiChat => openai::write_without_state(prompt),
            Self::OpenaiResponses | Self::Anthropic => self.write(prompt),
        }
    }

    pub fn tool(self, tool: &Tool) -> Value {
        match self {
            Self::OpenaiChat => json!(tool),
            Self::OpenaiResponses => openai_responses::tool(tool),
            Self::Anthropic => anthropic::tool(tool),
        }
    }

    /// The error says why the body holds no reply.
    pub fn read(self, body: &Value) -> Result<Response, String> {
        let mut response = match self {
            Self::OpenaiChat => openai::read(body),
            Self::OpenaiResponses => openai_responses::read(body),
            Self::Anthropic => anthropic::read(body),
        }?;
        let usage = self.usage(body);
        (response.kept.input_tokens, response.usage) = (usage.input, usage);
        Ok(response)
    }

    /// A body that holds no usable reply may be billed all the same.
    pub fn usage(self, body: &Value) -> Usage {
        let usage = &body["usage"];
        match self {
            Self::OpenaiChat => Usage::read(usage, &["prompt_tokens"], "completion_tokens"),
            Self::OpenaiResponses => Usage::read(usage, &["input_tokens"], "output_tokens"),
            Self::Anthropic => Usage::read(usage, &anthropic::INPUT_COUNTS, "output_tokens"),
        }
    }
}
