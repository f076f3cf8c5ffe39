//! A recorded run, whatever format it was logged in.

use serde_json::Value;
use whatholds_guard::Tool;
use whatholds_record::{Label, Text};

use crate::client::call_as_text;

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
    /// The type of each part that no format knows. Its text is among the events, as untrusted.
    pub unknown_parts: Vec<String>,
    /// What the log lacks, in words for its owner.
    pub gaps: Vec<String>,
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
    /// From here on, calls to the tool of this name meet this definition.
    Offered(Tool),
}

impl Event {
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::System(text) | Self::User(text) | Self::Answer(text) => Some(text),
            Self::Retrieved { text, .. } | Self::Result { text, .. } => Some(text),
            Self::Call { .. } | Self::Offered(_) => None,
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

impl Arguments {
    /// The same for every spelling of the same arguments.
    pub fn canonical(&self) -> String {
        let mut value = match self {
            Self::Written(text) if text.trim().is_empty() => return "{}".to_owned(),
            Self::Written(text) => {
                serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into())
            }
            Self::Parsed(value) => value.clone(),
        };
        value.sort_all_objects();
        value.to_string()
    }
}

impl Transcript {
    pub(crate) fn note_calls_left_as_text(&mut self) {
        let is_call = |event: &Event| matches!(event, Event::Answer(text) if call_as_text::has_template_mark(text));
        if self.events.iter().any(is_call) {
            self.gaps
                .push("an answer seems to hold a call as text, which is not judged".to_owned());
        }
    }
}
