//! What a command has sent and spent, against its caps.

use std::fmt;

use super::TargetConfig;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spend {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Spend {
    pub fn add_tokens(&mut self, input: u64, output: u64) {
        self.input_tokens = self.input_tokens.saturating_add(input);
        self.output_tokens = self.output_tokens.saturating_add(output);
    }

    /// None without prices.
    pub fn cost(&self, config: &TargetConfig) -> Option<f64> {
        Some(
            (self.input_tokens as f64 * config.input_price?
                + self.output_tokens as f64 * config.output_price?)
                / 1e6,
        )
    }

    /// The cap that forbids another request, if one does.
    pub fn cap_reached(&self, config: &TargetConfig) -> Option<String> {
        let by_count = config.max_requests.filter(|&cap| self.requests >= cap);
        let by_cost =
            config.max_cost.filter(|&cap| self.cost(config).is_some_and(|cost| cost >= cap));
        (by_count.map(|cap| format!("the cap of {cap} requests was reached")))
            .or(by_cost.map(|cap| format!("the spending cap of {cap} was reached")))
    }

    pub fn describe(&self, config: &TargetConfig) -> impl fmt::Display {
        let Self { requests, input_tokens, output_tokens } = self;
        let cost = self
            .cost(config)
            .map(|cost| format!(", cost {cost:.*}", if cost < 1.0 { 4 } else { 2 }));
        format!(
            "{requests} requests, {input_tokens} tokens in, {output_tokens} out{}",
            cost.unwrap_or_default()
        )
    }
}
