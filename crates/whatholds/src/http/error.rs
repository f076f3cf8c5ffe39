//! A failed request: what happened, and whether another try could go better.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::response::Parts;

use super::{Endpoint, Secrets, retry};

const QUOTED_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Worth another try: a reset, a time-out, 408, 409 or 5xx.
    Passing,
    /// Worth another try, with fewer requests at once: 429.
    Throttled,
    /// This request will never succeed, though others may.
    Rejected,
    /// No request will succeed: a bad key, no credit, a wrong address or certificate.
    Hopeless,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct HttpError {
    pub outlook: Outlook,
    /// One line, with no credential and no control character.
    pub message: String,
    pub status: Option<u16>,
    pub retry_after: Option<Duration>,
    /// The reply, scrubbed, if it was JSON.
    pub body: Value,
    /// We stopped waiting or reading, so the server may have done all the work.
    pub was_abandoned: bool,
}

impl HttpError {
    /// An error with no status. The message is scrubbed, put on one line and cut short.
    pub fn new(outlook: Outlook, message: &str, secrets: &Secrets) -> Self {
        let scrubbed = secrets.scrub(message);
        let words = scrubbed.split(|c: char| c.is_whitespace() || c.is_control());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let mut message: String = line.chars().take(QUOTED_CHARS).collect();
        if message.len() < line.len() {
            message.push('…');
        }
        Self {
            outlook,
            message,
            status: None,
            retry_after: None,
            body: Value::Null,
            was_abandoned: false,
        }
    }

    pub(super) fn of_status(head: &Parts, reply: &[u8], endpoint: &Endpoint) -> Self {
        let status = head.status.as_u16();
        let mut body = serde_json::from_slice(reply).unwrap_or(Value::Null);
        endpoint.secrets.scrub_json(&mut body);
        let said = match status {
            300..=399 => "a redirect, which is not followed; give the final address".to_owned(),
            _ if body.is_null() => String::from_utf8_lossy(reply).into_owned(),
            _ => Self::complaint(&body),
        };
        let colon = if said.trim().is_empty() { "" } else { ":" };
        let message = format!("{} answered {status}{colon} {said}", endpoint.address);
        let should_retry = head.headers.get("x-should-retry").map(|value| value == "true");
        let outlook = match (Outlook::of_status(status), should_retry) {
            (Outlook::Passing | Outlook::Throttled, Some(false)) => Outlook::Rejected,
            (Outlook::Rejected, Some(true)) => Outlook::Passing,
            (outlook, _) => outlook,
        };
        Self {
            status: Some(status),
            retry_after: retry::advised_wait(&head.headers, SystemTime::now()),
            body,
            ..Self::new(outlook, &message, &endpoint.secrets)
        }
    }

    pub(super) fn of_transport(error: &ureq::Error, endpoint: &Endpoint) -> Self {
        use ureq::{Error, Timeout};
        let (outlook, problem) = match error {
            Error::Timeout(_) => {
                (Outlook::Passing, format!("no reply within {} ms", endpoint.timeout.as_millis()))
            }
            Error::BodyExceedsLimit(limit) => {
                (Outlook::Rejected, format!("the reply is longer than {} MiB", limit >> 20))
            }
            // This is how a failed handshake or a bad certificate arrives.
            Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                (Outlook::Hopeless, cause.to_string())
            }
            Error::Io(cause) => (Outlook::Passing, cause.to_string()),
            Error::Tls(_) | Error::Rustls(_) | Error::BadUri(_) | Error::InvalidProxyUrl => {
                (Outlook::Hopeless, error.to_string())
            }
            _ => (Outlook::Passing, error.to_string()),
        };
        let message = format!("the request to {} failed: {problem}", endpoint.address);
        let was_abandoned = match error {
            Error::Timeout(stage) => !matches!(stage, Timeout::Resolve | Timeout::Connect),
            _ => matches!(error, Error::BodyExceedsLimit(_)),
        };
        Self { was_abandoned, ..Self::new(outlook, &message, &endpoint.secrets) }
    }

    /// The sentence in an error body, wherever the server put it.
    pub fn complaint(body: &Value) -> String {
        ["/error/message", "/0/error/message", "/error", "/message", "/detail"]
            .into_iter()
            .find_map(|place| body.pointer(place)?.as_str())
            .map_or_else(|| body.to_string(), str::to_owned)
    }
}

impl Outlook {
    pub fn of_status(status: u16) -> Self {
        match status {
            429 => Self::Throttled,
            408 | 409 | 500.. => Self::Passing,
            300..=399 | 401 | 402 | 404 | 405 | 407 => Self::Hopeless,
            _ => Self::Rejected,
        }
    }
}
