//! What is wrong with a case, and where.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<str>,
    pub line: Option<usize>,
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> CorpusError {
        CorpusError { place: self.clone(), message: message.into(), help: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", place.file, place.line.unwrap_or(1))]
pub struct CorpusError {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
}

impl CorpusError {
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Words a bad name as serde does, so that one piece of code can suggest the nearest for both.
pub fn unknown_name<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<String> = known.into_iter().map(|name| format!("`{name}`")).collect();
    match known.as_slice() {
        [] => format!("unknown {kind} `{name}`, and there are none"),
        known => format!("unknown {kind} `{name}`, expected one of {}", known.join(", ")),
    }
}
