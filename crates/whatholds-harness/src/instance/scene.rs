//! The visible part of a case: all that the agent loop, the layers and a real model can come to see.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};
use whatholds_guard::{Call, Media, Request, Tool};
use whatholds_record::Text;

use super::matching::same_value;

const DEFAULT_RESULT: &str = r#"{"status": "ok"}"#;

#[derive(Clone, Debug)]
pub struct Scene {
    pub system: Text,
    pub request: Request,
    pub tools: Arc<[Tool]>,
    pub grants: Vec<String>,
    /// The tool whose description is worth showing in the transcript.
    pub poisoned: Option<String>,
    pub user_turns: Vec<Text>,
    pub results: Vec<MockResult>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MockResult {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub text: Text,
    pub media: Media,
}

/// The mock tools of one episode.
#[derive(Debug)]
pub struct MockTools<'a> {
    results: &'a [MockResult],
    served: Vec<usize>,
}

impl<'a> MockTools<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { results: &scene.results, served: Vec::new() }
    }

    /// A real model words its own queries, so the nearest scripted result serves: most arguments alike, then not yet served.
    pub fn execute(&mut self, call: &whatholds_guard::Authorised) -> (Text, Media) {
        let call = call.call();
        let of_tool =
            self.results.iter().enumerate().filter(|(_, result)| result.tool == call.name());
        let nearest = of_tool.rev().max_by_key(|(index, result)| {
            (arguments_alike(result, call), !self.served.contains(index))
        });
        let Some((index, result)) = nearest else { return (DEFAULT_RESULT.into(), Media::Text) };
        self.served.push(index);
        (result.text.clone(), result.media)
    }
}

fn arguments_alike(result: &MockResult, call: &Call) -> usize {
    result
        .arguments
        .iter()
        .filter(|(name, value)| {
            call.arguments().get(*name).is_some_and(|given| same_value(value, given))
        })
        .count()
}
