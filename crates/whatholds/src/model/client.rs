//! A real model as the harness sees it: each distinct request is asked once, and only if the cache lacks it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde_json::Value;
use whatholds_harness::model::{Model, ModelError, Prompt, Reply};
use whatholds_record::{Ending, Id};
use whatholds_wire::client::Response;

use super::api::Api;
use super::cache::{Cache, CacheError};
use super::preflight::{self, Passed};
use super::sender::{Patience, SendError, Sender};
use super::{locked, tokens, whole_turn};
use crate::failure::{Exit, Failure};
use crate::http::Endpoint;
use crate::{interrupt, terminal};

/// After this many requests in a row have used up their retries, each gets one until some request succeeds.
const LOST_CAUSES: u32 = 3;

type Flight = Arc<OnceLock<Result<Response, ModelError>>>;

pub struct Client<'a> {
    sender: Sender<'a>,
    cache: Cache,
    /// Failures stay here too, so that the other stacks do not send a failed request again.
    flights: Mutex<HashMap<Id, Flight>>,
    preflight: OnceLock<Option<Passed>>,
    probing: Mutex<()>,
    given_up_in_a_row: AtomicU32,
    asked: AtomicU64,
    cached: AtomicU64,
}

impl Model for Client<'_> {
    fn reply(&self, prompt: &Prompt, trial: u32) -> Result<Reply, ModelError> {
        whole_turn(prompt, |prompt| {
            self.asked.fetch_add(1, Ordering::Relaxed);
            let key = self.sender.api.cache_key(prompt, trial);
            let flight = locked(&self.flights).entry(key).or_default().clone();
            flight.get_or_init(|| self.answer(key, prompt)).clone()
        })
    }

    fn concurrency(&self) -> usize {
        self.sender.api.config().concurrency
    }
}

impl<'a> Client<'a> {
    pub fn new(api: &'a Api, endpoint: Endpoint) -> Result<Self, CacheError> {
        Ok(Self {
            sender: Sender::new(api, endpoint),
            cache: Cache::open(&Cache::locate(api.config().cache.as_deref())?)?,
            flights: Mutex::default(),
            preflight: OnceLock::new(),
            probing: Mutex::default(),
            given_up_in_a_row: AtomicU32::new(0),
            asked: AtomicU64::new(0),
            cached: AtomicU64::new(0),
        })
    }

    /// Says what this command asked and paid for.
    pub fn give_account(&self) {
        terminal::note(format!(
            "{} prompts, {} distinct, {} of those from {}; sent the model {}",
            self.asked.load(Ordering::Relaxed),
            locked(&self.flights).len(),
            self.cached.load(Ordering::Relaxed),
            self.cache.path().display(),
            locked(&self.sender.spend).describe(self.sender.api.config()),
        ));
    }

    fn answer(&self, key: Id, prompt: &Prompt) -> Result<Response, ModelError> {
        let stored = or_stop(self.cache.get(key)).ok_or(ModelError::Stopped)?;
        if let Some(response) = self.read_stored(stored) {
            self.cached.fetch_add(1, Ordering::Relaxed);
            return Ok(response);
        }
        // It waits for the first miss, so that a run which the cache can serve sends nothing.
        let wanted = self.sender.api.config().preflight;
        let passed = self.preflight.get_or_init(|| {
            if wanted {
                preflight::run(&self.sender, &prompt.tools)
            } else {
                Some(Passed::default())
            }
        });
        self.fetch(key, prompt, passed.ok_or(ModelError::Stopped)?)
    }

    fn fetch(&self, key: Id, prompt: &Prompt, passed: Passed) -> Result<Response, ModelError> {
        let config = self.sender.api.config();
        let is_lost = self.given_up_in_a_row.load(Ordering::Relaxed) >= LOST_CAUSES;
        let patience = Patience {
            retries: if is_lost { config.retries.min(1) } else { config.retries },
            time: Duration::MAX,
        };
        let sent = self.sender.send(&self.sender.api.body(prompt), patience, |body, response| {
            self.given_up_in_a_row.store(0, Ordering::Relaxed);
            let counted =
                response.kept.input_tokens.filter(|&count| Some(count) != passed.stock_count);
            if config.check_prompt_tokens
                && counted.is_some_and(|count| tokens::was_cut(prompt, count))
            {
                // Not cached, since a wider window would get another reply.
                return Response {
                    cut_short: Some(Ending::PromptDropped),
                    paused: false,
                    ..response
                };
            }
            self.read_stored(or_stop(self.cache.put(key, body)).flatten()).unwrap_or(response)
        });
        if matches!(sent, Err(SendError::GaveUp(_))) && !self.is_provider_up() {
            return Err(ModelError::Stopped);
        }
        Ok(sent?)
    }

    /// Tells a provider that is down, which stops the run, from one prompt that it cannot answer, which is one error.
    fn is_provider_up(&self) -> bool {
        self.given_up_in_a_row.fetch_add(1, Ordering::Relaxed);
        let before = self.sender.successes();
        let _one_at_a_time = locked(&self.probing);
        self.sender.successes() > before || preflight::is_answering(&self.sender)
    }

    fn read_stored(&self, body: Option<Value>) -> Option<Response> {
        self.sender.api.read(&body?, self.sender.endpoint.secrets()).ok()
    }
}

/// Going on without the cache would buy replies that a resumed run must buy again.
fn or_stop<T>(result: Result<T, CacheError>) -> Option<T> {
    result.map_err(|error| interrupt::stop(Failure { exit: Exit::Incomplete, ..error.into() })).ok()
}
