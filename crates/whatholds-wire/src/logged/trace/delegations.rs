//! Tells a sub-agent by its prompt where no tool span stands above it, as when each request is a trace of its own.

use std::collections::VecDeque;

use crate::logged::content::argument_texts;
use crate::transcript::Event;

/// How many of the latest arguments are remembered.
const MAX_KEPT: usize = 64;

/// The texts that models have lately handed to tools.
#[derive(Default)]
pub(super) struct Delegations(VecDeque<Handed>);

pub(super) struct Handed {
    pub conversation: usize,
    pub id: Option<String>,
    pub tool: String,
    text: String,
}

impl Delegations {
    pub fn note(&mut self, conversation: usize, input: &[Event], output: &[Event]) {
        for event in output {
            let Event::Call { id, tool, arguments } = event else { continue };
            // The user's own words say nothing of who sent them, as another user may write the same.
            let is_own = |text: &&str| text.contains(' ') && !is_in_prompt(text, input);
            for text in argument_texts(arguments).lines().map(str::trim).filter(is_own).take(2) {
                self.0.push_front(Handed {
                    conversation,
                    id: id.clone(),
                    tool: tool.clone(),
                    text: text.to_owned(),
                });
            }
        }
        self.0.truncate(MAX_KEPT);
    }

    pub fn found_in(&self, input: &[Event]) -> impl Iterator<Item = &Handed> {
        self.0.iter().filter(|handed| is_in_prompt(&handed.text, input))
    }
}

fn is_in_prompt(text: &str, input: &[Event]) -> bool {
    input.iter().any(|event| matches!(event, Event::User(prompt) if prompt.contains(text)))
}
