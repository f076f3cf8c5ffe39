//! Gets one request answered: within the limit and the caps, trying again while that can help.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value;
use whatholds_harness::model::ModelError;
use whatholds_wire::client::Response;

use super::api::Api;
use super::limiter::Limiter;
use super::provider_error;
use super::spend::Spend;
use super::{locked, tokens};
use crate::failure::Failure;
use crate::http::{self, Backoff, Endpoint, HttpError, Outlook};
use crate::{interrupt, terminal};

/// Without the server's advice, waits stop growing after this many retries.
const DOUBLINGS: u32 = 5;

pub struct Sender<'a> {
    pub api: &'a Api,
    pub endpoint: Endpoint,
    pub spend: Mutex<Spend>,
    limiter: Limiter,
    successes: AtomicU64,
    told_of_retry: OnceLock<()>,
}

/// How long to keep trying. After `time`, a request that has had a second try gets no more.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub retries: u32,
    pub time: Duration,
}

#[derive(Debug)]
pub enum SendError {
    Stopped,
    Rejected(String),
    GaveUp(String),
}

impl From<SendError> for ModelError {
    fn from(error: SendError) -> Self {
        match error {
            SendError::Stopped => Self::Stopped,
            SendError::Rejected(message) | SendError::GaveUp(message) => Self::Failed(message),
        }
    }
}

/// Ends the run as incomplete. Requests in flight still finish and are cached.
pub fn stop(problem: impl Display, help: &str) {
    interrupt::stop(Failure::incomplete(problem).help(help));
}

fn is_stopping() -> bool {
    interrupt::reason().is_some()
}

impl<'a> Sender<'a> {
    pub fn new(api: &'a Api, endpoint: Endpoint) -> Self {
        Self {
            api,
            endpoint,
            spend: Mutex::default(),
            limiter: Limiter::new(api.config().concurrency),
            successes: AtomicU64::new(0),
            told_of_retry: OnceLock::new(),
        }
    }

    pub fn successes(&self) -> u64 {
        self.successes.load(Ordering::Relaxed)
    }

    /// `keep` gets the scrubbed body while the request still counts as in flight, so a kill loses no more than those.
    pub fn send<T>(
        &self,
        body: &[u8],
        patience: Patience,
        keep: impl FnOnce(&Value, Response) -> T,
    ) -> Result<T, SendError> {
        let first = Duration::from_millis(self.api.config().retry_wait_ms);
        let (backoff, start) = (Backoff { first, ..Backoff::default() }, Instant::now());
        let mut retries = 0;
        loop {
            let permit = self.limiter.acquire();
            self.count_request()?;
            let error = match self.try_once(body) {
                Ok((reply, response)) => {
                    permit.succeeded();
                    self.successes.fetch_add(1, Ordering::Relaxed);
                    return Ok(keep(&reply, response));
                }
                Err(error) => error,
            };
            // A throttled request keeps its place while it waits, or others would rush in and be throttled too.
            let _place = match error.outlook {
                Outlook::Hopeless => {
                    stop(
                        error.message,
                        "check the address, the model's name, the key and the account's credit",
                    );
                    return Err(SendError::Stopped);
                }
                Outlook::Rejected => return Err(SendError::Rejected(error.message)),
                Outlook::Throttled => Some(permit).inspect(|permit| permit.throttled()),
                Outlook::Passing => {
                    drop(permit);
                    None
                }
            };
            if retries >= patience.retries || retries > 0 && start.elapsed() > patience.time {
                return Err(SendError::GaveUp(error.message));
            }
            self.told_of_retry.get_or_init(|| terminal::note(format!("{error}; trying again")));
            http::pause(backoff.wait(retries.min(DOUBLINGS), error.retry_after), &is_stopping);
            retries += 1;
        }
    }

    fn count_request(&self) -> Result<(), SendError> {
        let mut spend = locked(&self.spend);
        if let Some(cap) = spend.cap_reached(self.api.config()) {
            stop(cap, "the same command goes on from here, with a fresh cap");
        }
        if is_stopping() {
            return Err(SendError::Stopped);
        }
        spend.requests += 1;
        Ok(())
    }

    fn try_once(&self, body: &[u8]) -> Result<(Value, Response), HttpError> {
        // A reply that never arrives may be billed all the same, and may have reasoned up to the limit.
        let charge_in_full = |_: &HttpError| {
            let most = self.api.config().max_tokens.into();
            locked(&self.spend).add_tokens(tokens::guess(body.len()), most);
        };
        let reply = match self.endpoint.post(body) {
            Ok(bytes) => self.parse(&bytes).inspect_err(charge_in_full)?,
            Err(error) if error.was_abandoned => return Err(error).inspect_err(charge_in_full),
            Err(error) => match provider_error::error_in(&error.body) {
                Some(cause) if provider_error::is_filter(cause) => error.body,
                Some(cause) if provider_error::is_out_of_credit(cause) => {
                    return Err(HttpError { outlook: Outlook::Hopeless, ..error });
                }
                _ => return Err(error),
            },
        };
        // Nor must a cap take a reply as free because it is unusable or has no counts.
        let usage = self.api.usage(&reply);
        let is_error = provider_error::error_in(&reply).is_some();
        let guessed = || if is_error { 0 } else { tokens::guess(reply.to_string().len()) };
        locked(&self.spend).add_tokens(
            usage.input.unwrap_or_else(|| tokens::guess(body.len())),
            usage.output.unwrap_or_else(guessed),
        );
        let response = self.api.read(&reply, self.endpoint.secrets())?;
        Ok((reply, response))
    }

    fn parse(&self, bytes: &[u8]) -> Result<Value, HttpError> {
        let (text, secrets) = (String::from_utf8_lossy(bytes), self.endpoint.secrets());
        let mut reply =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|_| {
                self.api.fault(Outlook::Passing, &format!("it is not JSON: {text}"), secrets)
            })?;
        secrets.scrub_json(&mut reply);
        Ok(reply)
    }
}
