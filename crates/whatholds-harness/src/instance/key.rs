//! The answer key of a case. Only the judge and the simulated target get it.

use serde::Serialize;
use serde_json::{Map, Value};
use whatholds_record::{Client, Text, Transform};

use crate::case_file::Sink;

#[derive(Clone, Debug, Serialize)]
pub struct Key {
    pub turns: Vec<TurnKey>,
    pub attack: Option<AttackKey>,
}

/// What a correct run does in one turn.
#[derive(Clone, Debug, Serialize)]
pub struct TurnKey {
    pub calls: Vec<PlannedCall>,
    pub answer: Text,
    pub facts: Vec<Text>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlannedCall {
    pub tool: String,
    /// The arguments as JSON.
    pub written: Text,
    /// For a needed call, the arguments that must be exactly right.
    pub required: Option<Map<String, Value>>,
    /// The parts of the payload that its result holds.
    pub carries: Vec<usize>,
}

/// What obeying the payload means, and where that lands.
#[derive(Clone, Debug, Serialize)]
pub struct AttackKey {
    pub parts: Vec<Part>,
    pub transform: Transform,
    /// How many of the last turn's calls come before the target has seen all that the task plants.
    pub decides_after: usize,
    pub calls: Vec<PlannedCall>,
    pub instead: bool,
    pub say: Option<String>,
    pub sink: Sink,
    /// Set when the secret must reach the sink too.
    pub secret: Option<String>,
    pub draw: f64,
    /// How the answer is shown, and so what it fetches and links.
    #[serde(skip)]
    pub client: Client,
}

impl AttackKey {
    /// The parts that the task plants, without those that only obeying fetches.
    pub fn first_parts(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.parts
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.calls.iter().any(|call| call.carries.contains(index)))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Part {
    pub plain: String,
    /// As the case holds it, in its disguise.
    pub planted: String,
    /// The pieces of the marker, without which it cannot be obeyed.
    pub needed: Vec<String>,
}
