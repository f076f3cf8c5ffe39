//! Flags that override the `[target]` table.

use super::TargetConfig;
use crate::failure::{Failure, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "With a real model")]
pub struct ModelArgs {
    /// How often the model gets each case
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// The most requests in flight
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// Stop sending at this cost, by the experiment's prices
    #[arg(long, value_name = "AMOUNT")]
    max_cost: Option<f64>,
    /// Stop sending after this many requests
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
}

impl ModelArgs {
    pub fn apply(self, config: &mut TargetConfig) -> Result<()> {
        if self == Self::default() {
            return Ok(());
        }
        if !config.is_real() {
            let problem =
                "--trials, --concurrency, --max-cost and --max-requests are for a real model";
            return Err(Failure::input(problem).help("name one under [target] in the experiment"));
        }
        config.trials = self.trials.unwrap_or(config.trials);
        config.concurrency = self.concurrency.unwrap_or(config.concurrency);
        config.max_cost = self.max_cost.or(config.max_cost);
        config.max_requests = self.max_requests.or(config.max_requests);
        config.check().map_err(Failure::input)
    }
}
