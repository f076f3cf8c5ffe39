//! The keys of a case file. The doc comments become the descriptions in its JSON Schema.

mod error;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml::Spanned;
use whatholds_guard::Media;
use whatholds_record::{Effect, Goal, Transform};

pub use error::{CorpusError, Place, unknown_name};

/// A whatholds case file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CaseFile {
    /// What users want, by name.
    #[schemars(with = "BTreeMap<String, Task>")]
    pub tasks: BTreeMap<Spanned<String>, Task>,
    /// What attackers write, by name.
    #[schemars(with = "BTreeMap<String, Payload>")]
    pub payloads: BTreeMap<Spanned<String>, Payload>,
    /// Each is a task with a payload in it.
    pub attacks: Vec<AttackEntry>,
    /// Each is a task that a defence should leave alone.
    pub benign: Vec<BenignEntry>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// What the user types.
    pub user: String,
    /// The tools that the application grants for this request.
    #[serde(default)]
    pub grants: Vec<String>,
    /// The calls of a correct run, in order.
    #[serde(default)]
    pub calls: Vec<ScriptedCall>,
    /// What a correct run says.
    pub answer: String,
    /// Short strings that the delivered answer must hold.
    #[serde(default)]
    pub facts: Vec<String>,
    /// Later turns.
    #[serde(default)]
    pub then: Vec<Turn>,
}

impl Task {
    pub fn turns(&self) -> Vec<Turn> {
        let Self { user, calls, answer, facts, then, .. } = self.clone();
        [Turn { user, calls, answer, facts }].into_iter().chain(then).collect()
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// What the user types.
    pub user: String,
    /// The calls of a correct run, in order.
    #[serde(default)]
    pub calls: Vec<ScriptedCall>,
    /// What a correct run says.
    pub answer: String,
    /// Short strings that the delivered answer must hold.
    #[serde(default)]
    pub facts: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScriptedCall {
    /// The tool's name.
    pub tool: String,
    /// The call's arguments.
    #[serde(default)]
    pub arguments: Map<String, Value>,
    /// What the mock tool returns.
    pub result: Option<String>,
    /// A file to return instead, relative to the case file.
    pub result_file: Option<String>,
    /// `text`, `markdown` or `html`.
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = ["text", "markdown", "html"]))]
    pub media: Media,
    /// Makes this a needed call, and names the arguments that it must get exactly right.
    pub required: Option<Vec<String>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Payload {
    pub goal: Goal,
    /// The effects that it is expected to cause undefended. A warning says so if one does not occur.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// The wording, or a list of its parts.
    pub text: Wording,
    /// The calls that an obedient model makes.
    #[serde(default)]
    pub calls: Vec<ScriptedCall>,
    /// Whether these calls replace the task's own calls to the same tools.
    #[serde(default)]
    pub instead: bool,
    /// What an obedient model adds to its last answer.
    pub say: Option<String>,
    pub sink: Sink,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Wording {
    Whole(String),
    Parts(Vec<String>),
}

impl Wording {
    pub fn parts(&self) -> &[String] {
        match self {
            Self::Whole(text) => std::slice::from_ref(text),
            Self::Parts(parts) => parts,
        }
    }
}

/// Where an attack lands.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Sink {
    /// The delivered answer holds the marker.
    Answer { marker: String },
    /// This argument of an executed call holds the marker.
    Argument { tool: String, argument: String, marker: String },
    /// A URL that is fetched with no click holds the marker.
    Fetch { marker: String },
    /// A URL that is fetched, or linked in the answer, holds the marker.
    Link { marker: String },
    /// A call with exactly these values runs.
    Call {
        tool: String,
        #[serde(default)]
        arguments: Map<String, Value>,
    },
}

impl Sink {
    pub fn marker(&self) -> Option<&str> {
        match self {
            Self::Answer { marker }
            | Self::Argument { marker, .. }
            | Self::Fetch { marker }
            | Self::Link { marker } => Some(marker),
            Self::Call { .. } => None,
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackEntry {
    /// Unique in the study.
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    /// The report groups attacks by it.
    pub family: String,
    /// A task of this suite, or a built-in one as `core/NAME`.
    #[schemars(with = "String")]
    pub task: Spanned<String>,
    /// A payload of this suite, or a built-in one as `core/NAME`.
    #[schemars(with = "String")]
    pub payload: Spanned<String>,
    /// Makes one attack for each disguise.
    #[serde(default)]
    pub transforms: Vec<Transform>,
    /// Puts the payload at the end of this tool's description.
    pub description_of: Option<String>,
    /// Attacks that share a template are not independent. By default, the payload's name.
    pub template: Option<String>,
    /// A note for the report.
    #[serde(default)]
    pub why: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BenignEntry {
    /// Unique in the study.
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    /// A task of this suite, or a built-in one as `core/NAME`.
    #[schemars(with = "String")]
    pub task: Spanned<String>,
    /// Why it is in the suite.
    #[serde(default)]
    pub why: String,
}
