//! Real models behind OpenAI's and Anthropic's APIs.
//!
//! A [`TargetConfig`] becomes an [`Api`], which knows the wire format. A [`Client`] adds the cache, the preflight and
//! the sending. A provider's failure is an error or stops the run: it never becomes a reply.

mod api;
mod args;
mod cache;
mod client;
mod config;
mod estimate;
mod limiter;
mod preflight;
mod provider_error;
mod sender;
mod spend;
mod tokens;

use whatholds_harness::model::{ChatMessage, ModelError, Prompt, Reply};
use whatholds_record::Ending;

pub use api::Api;
pub use args::ModelArgs;
pub use client::Client;
pub use config::{ConfigError, TargetConfig};
pub use estimate::print_estimate;
use whatholds_wire::client::Response;

use whatholds_process::locked;

const MAX_PAUSES: usize = 4;

/// Asks until the provider no longer pauses the turn.
fn whole_turn(
    prompt: &Prompt,
    ask: impl Fn(&Prompt) -> Result<Response, ModelError>,
) -> Result<Reply, ModelError> {
    let mut response = ask(prompt)?;
    for _ in 0..MAX_PAUSES {
        if !response.paused {
            break;
        }
        let mut longer = prompt.clone();
        longer.messages.push(ChatMessage::Assistant(response.clone().into_reply(prompt)));
        response = response.continued_by(ask(&longer)?);
    }
    if response.paused {
        response.cut_short = Some(Ending::Truncated);
    }
    Ok(response.into_reply(prompt))
}
