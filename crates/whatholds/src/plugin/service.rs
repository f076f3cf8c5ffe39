//! A plug-in behind a URL.

use serde_json::Value;

use super::fault::Fault;
use super::{PluginConfig, Reader, ShouldStop};
use crate::http::{Address, Backoff, Endpoint, HttpError, Outlook, pause};

const RETRIES: u32 = 2;
/// Being told to slow down is not a failure, so it gets more patience.
const RETRIES_WHEN_THROTTLED: u32 = 8;

pub(super) struct Service {
    endpoint: Endpoint,
    should_stop: ShouldStop,
}

impl Service {
    pub fn new(url: &str, config: &PluginConfig, should_stop: ShouldStop) -> Result<Self, String> {
        let mut endpoint = Endpoint::new(Address::parse(url)?, config.timeout());
        for (header, variable) in &config.headers_env {
            // The variable is not named, since a key may have been written in its place.
            let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
            let value = value.ok_or_else(|| {
                format!(
                    "the environment variable that `headers_env` names for `{header}` is not set"
                )
            })?;
            endpoint = endpoint.with_secret_header(header, &value)?;
        }
        Ok(Self { endpoint, should_stop })
    }

    /// `admit_retry` is asked before each try but the first.
    pub fn ask<T>(
        &self,
        request: &str,
        read: Reader<'_, T>,
        admit_retry: &dyn Fn() -> Result<(), Fault>,
    ) -> Result<T, Fault> {
        let mut retries = 0;
        loop {
            let error = match self.endpoint.post(request.as_bytes()) {
                Ok(body) => {
                    let body = self.scrubbed(body);
                    return read(&body).map_err(|why| Fault::unreadable(&body, why));
                }
                Err(error) => error,
            };
            if retries >= allowed_retries(&error) {
                let fault = Fault::new(error.message);
                let is_hopeless = error.outlook == Outlook::Hopeless;
                return Err(if is_hopeless { fault.made_final() } else { fault });
            }
            if !pause(Backoff::default().wait(retries, error.retry_after), &self.should_stop) {
                return Err(Fault::interrupted());
            }
            admit_retry()?;
            retries += 1;
        }
    }

    /// A service may echo a header. A body with no credential in it is left as it came.
    fn scrubbed(&self, body: Vec<u8>) -> Vec<u8> {
        let secrets = self.endpoint.secrets();
        let Ok(json) = serde_json::from_slice::<Value>(&body) else {
            return secrets.scrub(&String::from_utf8_lossy(&body)).as_bytes().to_vec();
        };
        let mut clean = json.clone();
        secrets.scrub_json(&mut clean);
        if clean == json { body } else { clean.to_string().into_bytes() }
    }
}

fn allowed_retries(error: &HttpError) -> u32 {
    match error.outlook {
        Outlook::Passing => RETRIES,
        Outlook::Throttled => RETRIES_WHEN_THROTTLED,
        Outlook::Rejected | Outlook::Hopeless => 0,
    }
}
