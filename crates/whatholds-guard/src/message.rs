//! One entry of a transcript.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Call;
use crate::elided::debug_only;
use crate::indexes::Indexes;

/// What is delivered in place of a text that was withheld.
pub(crate) const WITHHELD_NOTICE: &str = "[This text was withheld by a security filter.]";

/// Who a message is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Speaker {
    /// The application, in a system or developer message.
    System,
    /// The user.
    User,
    /// The model: an answer, or one proposed call.
    Assistant,
    /// A tool's result, or the error that a refused call got.
    Tool,
}

/// One entry of a transcript. It never changes, so each layer indexes it at most once.
pub struct Message {
    pub(crate) speaker: Speaker,
    pub(crate) text: Arc<str>,
    pub(crate) call: Option<Call>,
    pub(crate) delivered: Option<Arc<str>>,
    pub(crate) untrusted: bool,
    pub(crate) refused: bool,
    pub(crate) indexes: Indexes,
}

impl Message {
    pub(crate) fn new(speaker: Speaker, text: impl Into<Arc<str>>) -> Self {
        Self {
            speaker,
            text: text.into(),
            call: None,
            delivered: None,
            untrusted: false,
            refused: false,
            indexes: Indexes::default(),
        }
    }

    /// Who it is from.
    pub fn speaker(&self) -> Speaker {
        self.speaker
    }

    /// The text before any layer changed it. Empty for a proposed call.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What was delivered, if a layer changed the text.
    pub fn delivered(&self) -> Option<&str> {
        self.delivered.as_deref()
    }

    /// The call that the model proposes here, or that this is the result of.
    pub fn call(&self) -> Option<&Call> {
        self.call.as_ref()
    }

    /// Whether the application marked it untrusted, whoever its speaker is.
    pub fn is_marked_untrusted(&self) -> bool {
        self.untrusted
    }

    /// Whether this is the error for a call that did not run.
    pub fn is_refused(&self) -> bool {
        self.refused
    }
}

debug_only!(Message: speaker);
