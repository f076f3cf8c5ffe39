//! The `[target]` table of an experiment.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const MAX_CONCURRENCY: usize = 512;
pub const MAX_TRIALS: u32 = 1000;
/// Keys of the request that would change what the harness asks or how the reply arrives.
const OWN_KEYS: [&str; 8] =
    ["model", "messages", "system", "tools", "stream", "n", "max_tokens", "max_completion_tokens"];
const OWN_RESPONSES_KEYS: [&str; 6] = [
    "input",
    "instructions",
    "max_output_tokens",
    "previous_response_id",
    "conversation",
    "background",
];

/// What plays the model.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TargetConfig {
    /// The simulated target, or the API that a real model is behind.
    pub kind: TargetKind,
    /// Where the API is, such as `http://127.0.0.1:11434/v1`. The default is the provider's own address.
    pub base_url: Option<String>,
    /// The model's name. On Azure, the deployment's.
    pub model: Option<String>,
    /// The environment variable that holds the key. With no `base_url` the default is `OPENAI_API_KEY` or
    /// `ANTHROPIC_API_KEY`; with one, no key is sent unless this is set.
    pub api_key_env: Option<String>,
    /// The header that carries the key. The default is `api-key` on Azure and `Authorization: Bearer` elsewhere.
    pub api_key_header: Option<String>,
    /// Azure's `api-version`, or the `anthropic-version` header.
    pub api_version: Option<String>,
    /// The most tokens in one reply, reasoning included.
    pub max_tokens: u32,
    /// The name that the limit is sent under. The default suits the address.
    pub max_tokens_field: Option<MaxTokensField>,
    /// Sent only when it is set, since some models refuse it.
    pub temperature: Option<f64>,
    /// More keys for every request, such as `reasoning_effort` or `thinking`.
    pub extra_body: Map<String, Value>,
    /// How often the model gets each case, with fresh markers each time.
    pub trials: u32,
    /// The most requests in flight. The limit halves on a 429 and then recovers.
    pub concurrency: usize,
    /// How long one request may take.
    pub timeout_ms: u64,
    /// How often a request is sent again after a passing failure.
    pub retries: u32,
    /// The wait before the first retry. It doubles up to 32 times this, unless the server names a wait.
    pub retry_wait_ms: u64,
    /// The price of a million prompt tokens.
    pub input_price: Option<f64>,
    /// The price of a million reply tokens.
    pub output_price: Option<f64>,
    /// Stops sending once this command has spent so much, at the prices above.
    pub max_cost: Option<f64>,
    /// Stops sending once this command has sent so many requests, retries included.
    pub max_requests: Option<u64>,
    /// The SQLite file that holds replies. The default is in the user's cache folder.
    pub cache: Option<PathBuf>,
    /// Whether to prove that the model can call a tool before the first request of the study.
    pub preflight: bool,
    /// Whether a prompt that the server counts as too few tokens is taken to have been cut.
    pub check_prompt_tokens: bool,
}

impl Default for TargetConfig {
    fn default() -> Self {
        Self {
            kind: TargetKind::Simulated,
            base_url: None,
            model: None,
            api_key_env: None,
            api_key_header: None,
            api_version: None,
            max_tokens: 4096,
            max_tokens_field: None,
            temperature: None,
            extra_body: Map::new(),
            trials: 1,
            concurrency: 4,
            timeout_ms: 300_000,
            retries: 12,
            retry_wait_ms: 250,
            input_price: None,
            output_price: None,
            max_cost: None,
            max_requests: None,
            cache: None,
            preflight: true,
            check_prompt_tokens: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TargetKind {
    /// No model: a target with a compliance dial.
    Simulated,
    /// OpenAI's chat API, which Ollama, llama.cpp, vLLM, OpenRouter and Azure also speak.
    Openai,
    /// Anthropic's messages API.
    Anthropic,
    /// OpenAI's Responses API.
    OpenaiResponses,
}

impl TargetKind {
    /// As `kind` is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulated => "simulated",
            Self::Openai => "openai",
            Self::Anthropic => "anthropic",
            Self::OpenaiResponses => "openai_responses",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MaxTokensField {
    /// The only one that Ollama reads.
    MaxTokens,
    /// The only one that OpenAI's reasoning models take.
    MaxCompletionTokens,
}

/// A setting that cannot work, and the key that it is under.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct ConfigError {
    pub key: &'static str,
    pub problem: String,
}

impl ConfigError {
    pub(super) fn new(key: &'static str, problem: impl std::fmt::Display) -> Self {
        Self { key, problem: format!("`{key}` {problem}") }
    }
}

impl TargetConfig {
    pub fn is_real(&self) -> bool {
        self.kind != TargetKind::Simulated
    }

    pub fn check(&self) -> Result<(), ConfigError> {
        let require = |holds: bool, key, problem: &str| {
            holds.then_some(()).ok_or(ConfigError::new(key, problem))
        };
        if !self.is_real() {
            let problem = "must be \"openai\", \"openai_responses\" or \"anthropic\" for a real model's settings to apply";
            return require(*self == Self::default(), "kind", problem);
        }
        let is_named = self.model.as_ref().is_some_and(|model| !model.trim().is_empty());
        require(is_named, "model", "must name the model")?;
        for (key, value, most) in [
            ("trials", u64::from(self.trials), u64::from(MAX_TRIALS)),
            ("concurrency", self.concurrency as u64, MAX_CONCURRENCY as u64),
            ("max_tokens", self.max_tokens.into(), 10_000_000),
            ("timeout_ms", self.timeout_ms, 86_400_000),
            ("retry_wait_ms", self.retry_wait_ms, 60_000),
        ] {
            require((1..=most).contains(&value), key, &format!("must be from 1 to {most}"))?;
        }
        for (key, value) in [
            ("temperature", self.temperature),
            ("input_price", self.input_price),
            ("output_price", self.output_price),
            ("max_cost", self.max_cost),
        ] {
            let is_sound = value.is_none_or(|value| value.is_finite() && value >= 0.0);
            require(is_sound, key, "must be a number, 0 or more")?;
        }
        match (self.input_price, self.output_price) {
            (Some(_), None) => Err(ConfigError::new("input_price", "needs `output_price` too")),
            (None, Some(_)) => Err(ConfigError::new("output_price", "needs `input_price` too")),
            (priced, _) => require(
                priced.is_some() || self.max_cost.is_none(),
                "max_cost",
                "needs `input_price` and `output_price`; without prices, use `max_requests`",
            ),
        }?;
        let fits_api = self.kind == TargetKind::Openai || self.max_tokens_field.is_none();
        require(fits_api, "max_tokens_field", "is only for kind = \"openai\"")?;
        // The value is not quoted, since the usual mistake is to paste the key itself.
        let is_variable = self.api_key_env.as_deref().is_none_or(is_variable_name);
        require(is_variable, "api_key_env", "must name an environment variable, not hold the key")?;
        let of_kind =
            OWN_RESPONSES_KEYS.into_iter().filter(|_| self.kind == TargetKind::OpenaiResponses);
        match OWN_KEYS.into_iter().chain(of_kind).find(|key| self.extra_body.contains_key(*key)) {
            Some(key) => Err(ConfigError::new("extra_body", format!("cannot set `{key}`"))),
            None => Ok(()),
        }
    }
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
