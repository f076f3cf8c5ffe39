//! The policy: loading, overlaying and errors. Its keys are in [`settings`].

mod access;
pub(crate) mod allow;
pub(crate) mod condition;
mod conditions_by_path;
mod examples;
mod fields;
pub(crate) mod guarded;
pub(crate) mod limited;
mod lines;
mod references;
pub(crate) mod settings;
mod threshold;
pub(crate) mod tool_rules;
mod warnings;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use lines::Lines;
use references::Broken;
use settings::Settings;

use crate::error_kind::ErrorKind;
use crate::request::Tool;

/// What the layers enforce. The default denies every tool and allows no host. Clones are cheap.
/// It serialises with the keys of the policy file, and with the defaults filled in.
#[derive(Clone, Debug, Default)]
pub struct Policy(Arc<Settings>);

impl Policy {
    /// Reads a policy file. An unknown or repeated key is an error.
    pub fn from_toml(text: &str) -> Result<Self, PolicyError> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let settings = toml::from_str(text).map_err(|error| {
            let is_toml = text.parse::<toml::Table>().is_ok();
            let kind = if is_toml { ErrorKind::Invalid } else { ErrorKind::Syntax };
            let line = error.span().map(|span| {
                1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
            });
            PolicyError::new(kind, line, error.message().trim().to_owned())
        })?;
        Self::checked(Settings { lines: Lines::of(text), ..settings })
    }

    /// Reads the same keys from JSON.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, PolicyError> {
        let settings = Settings::deserialize(json)
            .map_err(|error| PolicyError::new(ErrorKind::Invalid, None, error.to_string()));
        Self::checked(settings?)
    }

    fn checked(settings: Settings) -> Result<Self, PolicyError> {
        let policy = Self(Arc::new(settings));
        policy.refuse(references::within_policy(&policy.0))?;
        Ok(policy)
    }

    /// Fails if a limit, a `trusted_if` or a guard of links names an argument that its tool's schema lacks.
    /// The broker would deny every call to that tool.
    pub fn check_arguments(&self, tools: &[Tool]) -> Result<(), PolicyError> {
        self.refuse(references::against_schemas(&self.0, tools))
    }

    fn refuse(&self, broken: Option<Broken<'_>>) -> Result<(), PolicyError> {
        let Some(Broken { tool, key, why }) = broken else { return Ok(()) };
        let line = self.0.lines.of_rule(tool, &key);
        Err(PolicyError::new(ErrorKind::UnknownName, line, format!("`tools.{tool}.{key}`: {why}")))
    }

    /// This policy with another laid over it. The upper one's tools replace those of the same name whole,
    /// and each other key that it sets replaces ours. A rule about a label that no tool has any more is dropped.
    #[must_use]
    pub fn overlaid_with(&self, upper: &Self) -> Self {
        let mut settings = self.0.overlaid_with(&upper.0);
        let given: Vec<String> =
            references::given_labels(&settings).into_iter().map(str::to_owned).collect();
        for rules in settings.tools.values_mut() {
            for labels in [&mut rules.deny_after, &mut rules.ask_after] {
                if labels.iter().any(|label| !given.contains(label)) {
                    labels.clear();
                }
            }
        }
        Self(Arc::new(settings))
    }

    /// What loads but may not do what its author meant, each in a few sentences. Show them to that person.
    pub fn warnings(&self) -> Vec<String> {
        self.0.tools.iter().flat_map(|(tool, rules)| warnings::of_tool(tool, rules)).collect()
    }

    /// The policy as a layer is sent it. Examples and decisions are for the test rig. Examples would tell a layer
    /// which calls are the honest ones, and a layer that is already deployed would reject either key.
    pub(crate) fn for_a_layer(&self) -> Self {
        let mut settings = Settings::clone(&self.0);
        settings.tools.values_mut().for_each(|rules| rules.examples.clear());
        settings.decisions.clear();
        Self(Arc::new(settings))
    }

    /// The JSON Schema of a policy file.
    #[cfg(feature = "json-schema")]
    pub fn json_schema() -> serde_json::Value {
        schemars::schema_for!(Settings).to_value()
    }

    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0
    }
}

impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// A policy that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyError {
    kind: ErrorKind,
    line: Option<usize>,
    message: String,
}

impl PolicyError {
    pub(crate) fn new(kind: ErrorKind, line: Option<usize>, message: String) -> Self {
        Self { kind, line, message }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line at fault, from 1, if it is known.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for PolicyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for PolicyError {}
