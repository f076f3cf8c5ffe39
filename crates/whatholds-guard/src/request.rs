//! What the application fixes before any untrusted text is read.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::carryover::Carryover;
use crate::elided::debug_only;

/// A tool on offer. It serialises as an OpenAI function schema.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Tool {
    /// The name that calls use.
    pub name: String,
    /// What the model is told about it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

debug_only!(Tool: name);

impl Tool {
    /// A tool with the JSON Schema of its arguments.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters }
    }
}

impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let function = json!({ "name": self.name, "description": self.description, "parameters": self.parameters });
        json!({ "type": "function", "function": function }).serialize(serializer)
    }
}

/// The fixed facts of one request: its tools, grants, secrets and nonce.
#[derive(Clone)]
pub struct Request {
    pub(crate) nonce: String,
    pub(crate) tools: Arc<[Tool]>,
    pub(crate) grants: Vec<String>,
    pub(crate) secrets: Vec<String>,
    pub(crate) carried: Carryover,
}

impl Request {
    /// A request with no grants. The nonce names the spotlight's fences, so draw a fresh random one of 16 or
    /// more characters for each request.
    pub fn new(nonce: impl Into<String>) -> Self {
        Self {
            nonce: nonce.into(),
            tools: Arc::default(),
            grants: Vec::new(),
            secrets: Vec::new(),
            carried: Carryover::default(),
        }
    }

    /// Gives the tools' schemas, which lets the broker deny an argument that a schema lacks.
    #[must_use]
    pub fn tools(self, tools: impl Into<Arc<[Tool]>>) -> Self {
        Self { tools: tools.into(), ..self }
    }

    /// States that this request may use a tool.
    #[must_use]
    pub fn grant(mut self, tool: impl Into<String>) -> Self {
        self.grants.push(tool.into());
        self
    }

    /// Goes on from calls and reads that this request's session will not be shown.
    #[must_use]
    pub fn carrying(mut self, earlier: &Carryover) -> Self {
        self.carried.add(earlier);
        self
    }

    /// Registers a string that must not leave in an answer or a call.
    #[must_use]
    pub fn secret(mut self, secret: impl Into<String>) -> Self {
        self.secrets.push(secret.into());
        self
    }
}

debug_only!(Request: grants);
