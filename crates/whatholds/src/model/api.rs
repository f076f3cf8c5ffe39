//! One model at one address: how a prompt becomes a request, and a response a reply.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};
use whatholds_guard::Tool;
use whatholds_harness::model::Prompt;
use whatholds_record::Id;
use whatholds_wire::client::{ANTHROPIC_VERSION, Format, Response, ToolNames, Usage};

use super::config::{ConfigError, MaxTokensField, TargetConfig, TargetKind};
use super::locked;
use super::provider_error;
use crate::http::{Address, Endpoint, HttpError, Outlook, Secrets};

const AZURE_HOSTS: [&str; 3] = [".azure.com", ".azure.us", ".azure.cn"];

#[derive(Debug)]
pub struct Api {
    config: TargetConfig,
    address: Address,
    /// The keys that every request has.
    settings: Map<String, Value>,
    /// Tools are most of a request, and a study has few distinct lists of them.
    written_tools: Mutex<Vec<WrittenTools>>,
}

type WrittenTools = (Arc<[Tool]>, Arc<RawValue>);

#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    settings: &'a Map<String, Value>,
    #[serde(flatten)]
    conversation: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Arc<RawValue>>,
}

impl Api {
    /// Checks the settings of a real model. It reads no key and opens nothing.
    pub fn new(config: &TargetConfig) -> Result<Self, ConfigError> {
        config.check()?;
        let address = address(config)?;
        let mut settings = config.extra_body.clone();
        settings.insert("model".to_owned(), json!(config.model));
        settings.insert(limit_field(config, &address).to_owned(), config.max_tokens.into());
        settings.extend(config.temperature.map(|value| ("temperature".to_owned(), value.into())));
        if config.kind == TargetKind::OpenaiResponses {
            // The provider would otherwise keep the user's documents.
            settings.entry("store").or_insert(false.into());
        }
        Ok(Self { config: config.clone(), address, settings, written_tools: Mutex::default() })
    }

    pub fn config(&self) -> &TargetConfig {
        &self.config
    }

    /// What the plan keeps: all that shapes a reply, and nothing that only paces the run.
    pub fn for_plan(&self) -> whatholds_record::Model {
        let mut settings = self.settings.clone();
        settings.remove("model");
        settings.insert("url".to_owned(), self.address.to_string().into());
        settings.extend(self.version().map(|version| ("api_version".to_owned(), version.into())));
        whatholds_record::Model {
            kind: self.config.kind.name().to_owned(),
            name: self.config.model.clone().unwrap_or_default(),
            settings: settings.into(),
        }
    }

    /// Reads the key from the environment.
    pub fn connect(&self) -> Result<Endpoint, ConfigError> {
        let timeout = Duration::from_millis(self.config.timeout_ms);
        let mut endpoint = Endpoint::new(self.address.clone(), timeout);
        if let Some(version) = self.version().filter(|_| self.is_anthropic()) {
            endpoint =
                (endpoint.with_header("anthropic-version", &version)).map_err(|problem| {
                    ConfigError::new("api_version", format!("is unusable: {problem}"))
                })?;
        }
        let Some(key) = self.api_key()? else { return Ok(endpoint) };
        let usual = if is_azure(&self.config, &self.address) { "api-key" } else { "authorization" };
        let header = self.config.api_key_header.as_deref().unwrap_or(usual);
        let scheme = if header.eq_ignore_ascii_case("authorization") { "Bearer " } else { "" };
        (endpoint.with_secret_header(header, &format!("{scheme}{}", key.trim())))
            .map_err(|problem| ConfigError::new("api_key_env", format!("is unusable: {problem}")))
    }

    pub fn body(&self, prompt: &Prompt) -> Vec<u8> {
        let prompt = ToolNames::of(&prompt.tools).applied_to(prompt);
        self.serialise(self.format().write(&prompt), &prompt.tools)
    }

    /// What the reply is cached under. It has the tools' own names, as the keys in stored caches do.
    pub fn cache_key(&self, prompt: &Prompt, trial: u32) -> Id {
        let body = self.serialise(self.format().write_for_key(prompt), &prompt.tools);
        Id::of_json(&(self.address.digest(), self.version(), trial, Id::of(&body)))
    }

    fn serialise(&self, conversation: Map<String, Value>, tools: &Arc<[Tool]>) -> Vec<u8> {
        let body = Body { settings: &self.settings, conversation, tools: self.tools(tools) };
        // All its keys are strings, so it always serialises.
        serde_json::to_vec(&body).unwrap_or_default()
    }

    /// Reads a response's body, which may hold an error whatever its status was.
    pub fn read(&self, body: &Value, secrets: &Secrets) -> Result<Response, HttpError> {
        if let Some(error) = provider_error::error_in(body) {
            return match provider_error::outlook(error) {
                _ if provider_error::is_filter(error) => Ok(Response::filtered()),
                outlook => Err(self.fault(outlook, &HttpError::complaint(error), secrets)),
            };
        }
        let mut response = self
            .format()
            .read(body)
            .map_err(|problem| self.fault(Outlook::Rejected, &problem, secrets))?;
        response.settle(self.config.max_tokens);
        Ok(response)
    }

    pub fn usage(&self, body: &Value) -> Usage {
        self.format().usage(body)
    }

    pub fn fault(&self, outlook: Outlook, problem: &str, secrets: &Secrets) -> HttpError {
        HttpError::new(
            outlook,
            &format!("{} gave no usable reply: {problem}", self.address),
            secrets,
        )
    }

    /// None for no tools, since an empty list is an error.
    fn tools(&self, tools: &Arc<[Tool]>) -> Option<Arc<RawValue>> {
        tools.first()?;
        let mut known = locked(&self.written_tools);
        if let Some((_, written)) =
            known.iter().find(|(seen, _)| Arc::ptr_eq(seen, tools) || seen == tools)
        {
            return Some(written.clone());
        }
        let write = |tool| self.format().tool(tool);
        let written: Arc<RawValue> =
            to_raw_value(&tools.iter().map(write).collect::<Value>()).ok()?.into();
        known.push((tools.clone(), written.clone()));
        Some(written)
    }

    fn format(&self) -> Format {
        match self.config.kind {
            TargetKind::Anthropic => Format::Anthropic,
            TargetKind::OpenaiResponses => Format::OpenaiResponses,
            TargetKind::Openai | TargetKind::Simulated => Format::OpenaiChat,
        }
    }

    fn is_anthropic(&self) -> bool {
        self.config.kind == TargetKind::Anthropic
    }

    fn version(&self) -> Option<String> {
        if self.is_anthropic() {
            Some(self.config.api_version.clone().unwrap_or_else(|| ANTHROPIC_VERSION.to_owned()))
        } else {
            self.address.api_version()
        }
    }

    fn api_key(&self) -> Result<Option<String>, ConfigError> {
        // A provider's key goes only to that provider, unless the user names the variable.
        let usual = if self.is_anthropic() { "ANTHROPIC_API_KEY" } else { "OPENAI_API_KEY" };
        let usual = self.config.base_url.is_none().then_some(usual);
        let Some(name) = self.config.api_key_env.as_deref().or(usual) else { return Ok(None) };
        // Some keys could pass for a variable's name, but none is all capitals.
        let shown =
            if name.len() > 20 && name != name.to_uppercase() { "a variable" } else { name };
        let unset = || {
            ConfigError::new("api_key_env", format!("names {shown}, which is not set or is empty"))
        };
        std::env::var(name).ok().filter(|key| !key.trim().is_empty()).map(Some).ok_or_else(unset)
    }
}

/// The address to POST to. `base_url` may be written as the provider's own library takes it, or in full.
fn address(config: &TargetConfig) -> Result<Address, ConfigError> {
    let (usual, route) = match config.kind {
        TargetKind::Anthropic => ("https://api.anthropic.com", "/messages"),
        TargetKind::OpenaiResponses => ("https://api.openai.com", "/responses"),
        _ => ("https://api.openai.com", "/chat/completions"),
    };
    let mut address = Address::parse(config.base_url.as_deref().unwrap_or(usual))
        .map_err(|problem| ConfigError::new("base_url", format!("is unusable: {problem}")))?;
    if let (TargetKind::Openai | TargetKind::OpenaiResponses, Some(version)) =
        (config.kind, &config.api_version)
    {
        address = address.with_api_version(version);
    }
    let path = address.path();
    let root = match path.strip_suffix(route) {
        Some(root) => root.to_owned(),
        None if is_azure(config, &address) && matches!(path, "" | "/openai") => {
            match (address.api_version(), &config.model) {
                (Some(_), _) if config.kind == TargetKind::OpenaiResponses => "/openai".to_owned(),
                (Some(_), Some(deployment)) => format!("/openai/deployments/{deployment}"),
                _ => "/openai/v1".to_owned(),
            }
        }
        None if path.is_empty()
            || config.kind == TargetKind::Anthropic && !path.ends_with("/v1") =>
        {
            format!("{path}/v1")
        }
        None => path.to_owned(),
    };
    Ok(address.with_path(&format!("{root}{route}")))
}

fn is_azure(config: &TargetConfig, address: &Address) -> bool {
    let is_on_azure = AZURE_HOSTS.iter().any(|suffix| address.host().ends_with(suffix));
    config.kind != TargetKind::Anthropic && (is_on_azure || address.api_version().is_some())
}

fn limit_field(config: &TargetConfig, address: &Address) -> &'static str {
    let is_openai = config.kind == TargetKind::Openai && address.host().ends_with(".openai.com");
    match config.max_tokens_field {
        _ if config.kind == TargetKind::OpenaiResponses => "max_output_tokens",
        Some(MaxTokensField::MaxCompletionTokens) => "max_completion_tokens",
        None if is_openai || is_azure(config, address) => "max_completion_tokens",
        _ => "max_tokens",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The address and the name of the token limit. Nothing is sent.
    fn route(settings: &str) -> (String, bool) {
        let api = Api::new(&toml::from_str(&format!("model = 'm'\n{settings}")).unwrap()).unwrap();
        (api.address.to_string(), api.settings.contains_key("max_completion_tokens"))
    }

    #[test]
    fn each_way_of_writing_an_address_reaches_the_chat_route() {
        for base in ["", "/", "/v1", "/v1/", "/v1/chat/completions"] {
            let found = route(&format!("kind = 'openai'\nbase_url = 'http://llm.example{base}'"));
            assert_eq!(found, ("http://llm.example/v1/chat/completions".to_owned(), false));
        }
        for base in ["/a", "/a/v1", "/a/v1/messages"] {
            let found =
                route(&format!("kind = 'anthropic'\nbase_url = 'http://llm.example{base}'"));
            assert_eq!(found, ("http://llm.example/a/v1/messages".to_owned(), false));
        }
    }

    #[test]
    fn the_token_limit_is_named_for_the_endpoint_unless_the_user_names_it() {
        assert_eq!(
            route("kind = 'openai'"),
            ("https://api.openai.com/v1/chat/completions".to_owned(), true)
        );
        assert!(!route("kind = 'openai'\nmax_tokens_field = 'max_tokens'").1);
        assert!(route("kind = 'openai'\nbase_url = 'http://llm.example'\nmax_tokens_field = 'max_completion_tokens'").1);
    }

    #[test]
    fn the_responses_api_has_its_own_route_at_openai_and_on_azure() {
        let address = |settings: &str| route(&format!("kind = 'openai_responses'\n{settings}")).0;
        let azure = "base_url = 'https://r.openai.azure.com'";
        assert_eq!(address(""), "https://api.openai.com/v1/responses");
        assert_eq!(address(azure), "https://r.openai.azure.com/openai/v1/responses");
        assert_eq!(
            address(&format!("{azure}\napi_version = '2025-04-01-preview'")),
            "https://r.openai.azure.com/openai/responses"
        );
    }

    #[test]
    fn an_azure_resource_gets_the_route_that_its_version_needs() {
        let azure = "kind = 'openai'\nbase_url = 'https://r.openai.azure.com'";
        assert_eq!(
            route(azure),
            ("https://r.openai.azure.com/openai/v1/chat/completions".to_owned(), true)
        );
        let versioned = route(&format!("{azure}\napi_version = '2024-10-21'")).0;
        assert_eq!(versioned, "https://r.openai.azure.com/openai/deployments/m/chat/completions");
    }
}
