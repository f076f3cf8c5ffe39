//! The egress filter on an answer that is still being written.
//!
//! It decides nothing of its own. It finds stretches whose reading no later text can change, and puts each through the
//! same scan as a whole answer. Then it waits until they cannot be the start of a secret.

mod blocks;
mod secrets;
mod words;

use blocks::Blocks;
use secrets::Waiting;

use crate::limits::MAX_TEXT_BYTES;
use crate::{Context, OutputStream};

pub(super) struct EgressStream {
    context: Context,
    received: usize,
    blocks: Blocks,
    waiting: Waiting,
}

impl EgressStream {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            received: 0,
            blocks: Blocks::default(),
            waiting: Waiting::default(),
        }
    }
}

impl OutputStream for EgressStream {
    fn push(&mut self, text: &str) -> String {
        self.received += text.len();
        if self.received > MAX_TEXT_BYTES {
            return String::new();
        }
        let settings = &self.context.policy().settings().egress;
        let stretches = text.chars().filter_map(|next| self.blocks.push(next, settings));
        if self.context.secrets().is_empty() {
            return stretches.collect();
        }
        stretches.for_each(|stretch| self.waiting.add(&stretch));
        self.waiting.release(&self.context)
    }
}
