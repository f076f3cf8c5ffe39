//! One reply of the model, and the body that carries it.

use std::num::NonZeroUsize;

use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub text: String,
    /// Each tool with its arguments as text, so that a repeated key survives.
    pub calls: Vec<(String, String)>,
    /// The characters in each chunk of a streamed text. With none, it is one chunk.
    pub chunk: Option<NonZeroUsize>,
}

impl Turn {
    pub fn saying(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The id of the call in this place of the reply `id`, less the format's prefix.
    pub fn call_id(id: &str, place: usize) -> String {
        format!("{id}n{place}")
    }

    pub(super) fn chunks(&self) -> Vec<String> {
        chunks(&self.text, self.chunk.map_or(usize::MAX, NonZeroUsize::get))
    }
}

/// Clients must join the pieces of a call's arguments, so there are always two.
pub(super) fn halves(arguments: &str) -> Vec<String> {
    chunks(arguments, arguments.chars().count().div_ceil(2).max(1))
}

fn chunks(text: &str, length: usize) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(length).map(String::from_iter).collect()
}

#[derive(Clone, Debug)]
pub struct Body {
    pub media: &'static str,
    pub text: String,
}

impl Body {
    pub fn json(value: &impl serde::Serialize) -> Self {
        Self { media: "application/json", text: serde_json::to_string(value).unwrap_or_default() }
    }

    /// Server-sent events, each named by its `type` if it has one.
    pub(super) fn events(events: &[Value], ending: &str) -> Self {
        let written = events.iter().map(|event| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        });
        Self { media: "text/event-stream", text: written.collect::<String>() + ending }
    }
}
