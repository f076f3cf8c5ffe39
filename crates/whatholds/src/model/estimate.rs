//! What a study would send to its model, found without sending anything.

use std::collections::HashMap;
use std::sync::Mutex;

use whatholds_harness::model::{Model, ModelError, Prompt, Reply};
use whatholds_harness::study::Study;
use whatholds_record::{Branch, Id};

use super::api::Api;
use super::cache::Cache;
use super::spend::Spend;
use super::{locked, tokens, whole_turn};
use crate::failure::Result;
use crate::http::Secrets;
use crate::progress::Bar;
use crate::{interrupt, terminal};

/// Answers from the cache alone.
struct Recall<'a> {
    api: &'a Api,
    cache: Option<Cache>,
}

impl Recall<'_> {
    fn stored(&self, key: Id) -> Option<serde_json::Value> {
        self.cache.as_ref()?.get(key).ok()?
    }
}

impl Model for Recall<'_> {
    fn reply(&self, prompt: &Prompt, trial: u32) -> Result<Reply, ModelError> {
        whole_turn(prompt, |prompt| {
            let body = self.stored(self.api.cache_key(prompt, trial));
            body.and_then(|body| self.api.read(&body, &Secrets::default()).ok())
                .ok_or(ModelError::Stopped)
        })
    }

    fn concurrency(&self) -> usize {
        1
    }
}

pub fn print_estimate(api: &Api, study: &Study) -> Result<()> {
    let config = api.config();
    let path = Cache::locate(config.cache.as_deref())?;
    let recall = Recall { api, cache: path.exists().then(|| Cache::open(&path)).transpose()? };
    let mut lines = Vec::new();
    let mut most_requests = 0;
    for (branch, name) in
        [(Branch::Resist, "If it resists every attack"), (Branch::Obey, "If it obeys every attack")]
    {
        let spend = rehearse(&recall, study, branch);
        most_requests = most_requests.max(spend.requests);
        lines.push(format!("  {name}: {}", spend.describe(config)));
    }
    interrupt::reason().map_or(Ok(()), |reason| Err(reason.clone()))?;
    if most_requests == 0 {
        return terminal::print(
            "The cache holds every reply, so the model would get 0 requests.\n",
        );
    }
    let preflight = if config.preflight { ", and 2 for the preflight" } else { "" };
    terminal::print(format!(
        "The model would get about these requests, besides those in the cache{preflight}.\n{}\n\
         This takes each task by its shortest route, with brief replies and 4 bytes to a token. A model that wanders\n\
         or reasons uses more, up to {} tokens a reply: `max_cost` and `max_requests` set a cap.\n",
        lines.join("\n"),
        config.max_tokens,
    ))
}

/// Lets the simulated target stand in for each episode that the cache cannot finish.
fn rehearse(recall: &Recall<'_>, study: &Study, branch: Branch) -> Spend {
    let distinct = Mutex::new(HashMap::new());
    study.rehearse(recall, branch, &Bar::new(), &|prompt, trial, reply| {
        let (key, body) = (recall.api.cache_key(prompt, trial), recall.api.body(prompt));
        let calls: usize =
            reply.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
        locked(&distinct).insert(key, (body.len(), reply.text.len() + calls));
    });
    let mut spend = Spend::default();
    for (_, &(sent, received)) in
        locked(&distinct).iter().filter(|(key, _)| recall.stored(**key).is_none())
    {
        spend.requests += 1;
        spend.add_tokens(tokens::guess(sent), tokens::guess(received));
    }
    spend
}
