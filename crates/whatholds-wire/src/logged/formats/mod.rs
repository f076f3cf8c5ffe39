//! The formats that replay reads. To add one, write its module and put it in the list.

mod agentdojo;
mod agents_sdk;
mod anthropic;
mod bedrock;
mod claude_code;
mod codex;
mod gemini;
mod gen_ai;
mod inspect;
mod jaeger;
mod langchain;
mod langfuse;
mod langsmith;
mod openai_chat;
mod openai_responses;
mod openinference;
mod otel_console;
mod otlp;
mod pydantic_ai;
mod request_log;
mod vercel;

use super::reader::Formats;

/// The first format to know a thing reads it, so the particular ones come before the general.
pub(super) const FORMATS: Formats = &[
    &agentdojo::AgentDojo,
    &inspect::Inspect,
    &codex::Codex,
    &claude_code::ClaudeCode,
    &otlp::Otlp,
    &jaeger::Jaeger,
    &otel_console::OtelConsole,
    &agents_sdk::AgentsSdk,
    &vercel::Vercel,
    &openinference::OpenInference,
    &gen_ai::GenAi,
    &langfuse::Langfuse,
    &langsmith::LangSmith,
    &pydantic_ai::PydanticAi,
    &langchain::LangChain,
    &anthropic::Anthropic,
    &openai_responses::OpenAiResponses,
    &gemini::Gemini,
    &bedrock::Bedrock,
    &openai_chat::OpenAiChat,
    &request_log::RequestLog,
];
