//! Pieces conversations together from spans. Every model span repeats the history, so each one is matched to
//! the conversation that it continues, and only what is new in it is added.

mod assembly;
mod conversation;
mod delegations;
mod exchange;
mod prompts;
mod quotes;
mod threads;
mod tool_run;
mod tree;

use super::fields::Problem;
use super::reader::Formats;
use super::span::Span;
use crate::transcript::Transcript;

/// One thing that a log held.
pub struct Found {
    /// Which of the values given it starts in, if that tells it apart.
    pub place: Option<usize>,
    pub outcome: Outcome,
}

pub enum Outcome {
    Read(Box<Transcript>),
    Unreadable(Problem),
    /// It is plainly no log of an agent.
    PassedOver(String),
}

impl From<Result<Transcript, Problem>> for Found {
    fn from(read: Result<Transcript, Problem>) -> Self {
        let outcome = read.map_or_else(Outcome::Unreadable, |it| Outcome::Read(Box::new(it)));
        Self { place: None, outcome }
    }
}

pub(super) fn conversations(spans: Vec<Span>, formats: Formats) -> Vec<Found> {
    let tree = tree::Tree::new(spans, formats);
    let conversations = assembly::assemble(&tree, formats);
    let mut found: Vec<_> = conversations
        .into_iter()
        .map(|it| Found { place: it.place, ..it.finish().into() })
        .collect();
    let others = tree.traces_without_agent();
    let outcome = match (others, found.is_empty()) {
        (0, _) => return found,
        (_, true) => Outcome::Unreadable(
            "none of its spans is a model's or a tool's, in a convention that replay reads"
                .to_owned(),
        ),
        (1, _) => Outcome::PassedOver("1 trace has no span of a model or a tool".to_owned()),
        _ => Outcome::PassedOver(format!("{others} traces have no span of a model or a tool")),
    };
    found.push(Found { place: None, outcome });
    found
}
