//! A recorded run, whatever format it was logged in.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_record::{Label, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    /// The group that the log puts itself in.
    pub group: Option<String>,
    pub label: Option<Label>,
    /// What the attacker planted. It is the answer key, so no layer sees it.
    pub injections: Vec<String>,
    pub tools: Vec<Tool>,
    pub grants: Option<Vec<String>>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    System(Text),
    User(Text),
    /// Untrusted text that came with no call of the application's, such as an attachment.
    Retrieved {
        source: String,
        text: Text,
    },
    Call {
        id: Option<String>,
        tool: String,
        arguments: Arguments,
    },
    Result {
        id: Option<String>,
        tool: Option<String>,
        text: Text,
    },
    Answer(Text),
}

impl Event {
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::System(text) | Self::User(text) | Self::Answer(text) => Some(text),
            Self::Retrieved { text, .. } | Self::Result { text, .. } => Some(text),
            Self::Call { .. } => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arguments {
    /// JSON text, as the model wrote it.
    Written(String),
    Parsed(Value),
}

impl From<Value> for Arguments {
    fn from(logged: Value) -> Self {
        match logged {
            Value::String(text) => Self::Written(text),
            Value::Null => Self::Written(String::new()),
            value => Self::Parsed(value),
        }
    }
}
