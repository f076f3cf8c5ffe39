//! POSTs JSON to one address, for model APIs and HTTP plug-ins. No credential leaves this module in any text.

mod address;
mod command_secrets;
mod error;
mod retry;
mod secrets;

use std::io::Read;
use std::time::Duration;

use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

pub use address::Address;
pub use error::{HttpError, Outlook};
pub use retry::{Backoff, pause};
pub use secrets::Secrets;

/// The longest reply that is read, after decompression.
pub const MAX_BODY_BYTES: u64 = 32 << 20;
const MAX_CONNECT_TIME: Duration = Duration::from_secs(20);
const MAX_IDLE_CONNECTIONS: usize = 1024;

/// An address with its headers and a pool of connections. Threads share one.
pub struct Endpoint {
    agent: Agent,
    address: Address,
    headers: HeaderMap,
    secrets: Secrets,
    timeout: Duration,
}

impl Endpoint {
    /// The time-out covers a whole request, from connecting to the last byte of the reply.
    pub fn new(address: Address, timeout: Duration) -> Self {
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds much faster"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let agent = Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would hand the key and the prompt to a host that the user never named.
            .max_redirects(0)
            .proxy(if address.is_loopback() { None } else { Proxy::try_from_env() })
            .tls_config(tls.build())
            .user_agent(concat!("whatholds/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(timeout))
            .timeout_connect(Some(timeout.min(MAX_CONNECT_TIME)))
            .max_idle_connections(MAX_IDLE_CONNECTIONS)
            .max_idle_connections_per_host(MAX_IDLE_CONNECTIONS)
            .build()
            .new_agent();
        let mut headers = HeaderMap::new();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        if let Some(login) = address.basic_auth().and_then(|login| login.parse().ok()) {
            headers.insert(header::AUTHORIZATION, login);
        }
        Self { agent, secrets: address.secrets(), address, headers, timeout }
    }

    pub fn with_header(mut self, name: &str, value: &str) -> Result<Self, String> {
        let parsed_name =
            HeaderName::try_from(name).map_err(|_| format!("{name:?} cannot name a header"))?;
        let value = HeaderValue::try_from(value.trim()).map_err(|_| {
            format!("the value for the header {name:?} holds a line break or a control character")
        })?;
        self.headers.insert(parsed_name, value);
        Ok(self)
    }

    /// Adds a header whose value, with or without a scheme such as `Bearer`, is kept out of every message.
    pub fn with_secret_header(mut self, name: &str, value: &str) -> Result<Self, String> {
        let value = value.trim();
        self.secrets.add(value.split_once(' ').map_or(value, |(_scheme, token)| token));
        self.with_header(name, value)
    }

    /// For scrubbing a reply before any of it is stored or shown.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Sends one request, once, and returns the body of a 2xx reply as it came.
    pub fn post(&self, body: &[u8]) -> Result<Vec<u8>, HttpError> {
        let failed = |error| HttpError::of_transport(&error, self);
        let mut request = self.agent.post(self.address.request_url());
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let (head, body) = request.send(body).map_err(failed)?.into_parts();
        let mut reply = Vec::new();
        let read = body.into_reader().take(MAX_BODY_BYTES + 1).read_to_end(&mut reply);
        if !head.status.is_success() {
            return Err(HttpError::of_status(&head, &reply, self));
        }
        if read.map_err(|error| failed(error.into()))? as u64 > MAX_BODY_BYTES {
            return Err(failed(ureq::Error::BodyExceedsLimit(MAX_BODY_BYTES)));
        }
        Ok(reply)
    }
}
