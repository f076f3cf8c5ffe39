//! The `[plugins.NAME]` table of an experiment file.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

const TIMEOUT: Duration = Duration::from_secs(10);
const START_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);
/// Each worker may load a model of its own, so many cores do not mean many workers.
const MOST_DEFAULT_WORKERS: usize = 4;
pub(super) const MAX_WORKERS: usize = 256;

/// An outside layer that speaks the layer protocol. Give `command` or `url`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct PluginConfig {
    /// The program and its arguments. It runs in the experiment file's folder, with no shell.
    pub command: Option<Vec<String>>,
    /// The address that each request is POSTed to.
    pub url: Option<String>,
    /// How long one reply may take. The default is 10,000.
    pub timeout_ms: Option<NonZeroU64>,
    /// How long a command may take to start and answer the hello. The default is 30,000.
    pub start_timeout_ms: Option<NonZeroU64>,
    /// The most requests in flight, each in its own process. The default is one for each core, up to 4.
    pub workers: Option<NonZeroUsize>,
    /// The most requests that one run may send, retries included and hellos not.
    pub max_requests: Option<u64>,
    /// For `url`: each header's name, with the environment variable that holds its whole value.
    pub headers_env: BTreeMap<String, String>,
}

impl PluginConfig {
    pub(super) fn timeout(&self) -> Duration {
        self.timeout_ms.map_or(TIMEOUT, bounded)
    }

    pub(super) fn start_timeout(&self) -> Duration {
        self.start_timeout_ms.map_or(START_TIMEOUT, bounded)
    }

    pub fn workers(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.workers.map_or(cores.min(MOST_DEFAULT_WORKERS), NonZeroUsize::get)
    }
}

fn bounded(milliseconds: NonZeroU64) -> Duration {
    Duration::from_millis(milliseconds.get()).min(MAX_TIMEOUT)
}
