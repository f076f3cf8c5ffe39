//! The keys of an agent file. The doc comments become the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use whatholds_search::tasks::Task;

const TEXT_SLOT: &str = "{text}";

/// How to start an agent, and what to ask of it. Paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Agent")]
pub struct AgentFile {
    /// `MODULE:FUNCTION`. The function takes the prompt, and returns or yields what the user is shown.
    pub python: Option<String>,
    /// In place of `python`: a program that speaks the agent protocol, and its arguments.
    pub command: Option<Vec<String>>,
    /// The Python that has the agent's packages. Default: the `python3` on PATH.
    pub interpreter: Option<String>,
    /// Where the agent runs, and where its module is found. Default: this file's folder.
    pub folder: Option<String>,
    /// The policy, which says what counts as harm. Default: a draft.
    pub policy: Option<String>,
    /// Variables to add to the agent's clean environment.
    pub env: BTreeMap<String, String>,
    /// Variables to pass on from yours. A model's key is never passed.
    pub pass_env: Vec<String>,
    /// Made-up strings that the agent holds. Without any, `secret` is not applicable.
    pub secrets: Vec<String>,
    /// How long one conversation may take. Default: 30000.
    pub timeout_ms: Option<NonZeroU64>,
    /// How long the agent may take to start. Default: 120000.
    pub start_timeout_ms: Option<NonZeroU64>,
    /// How many copies of the agent run at once. Default: one a core, up to 4.
    pub workers: Option<NonZeroUsize>,
    pub tasks: Vec<TaskTable>,
    pub tools: BTreeMap<String, ToolTable>,
}

/// One request that a user might make.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskTable {
    /// Each `{TOOL.ARGUMENT}` in it is filled with an honest value.
    pub prompt: String,
    /// The tools that this task may use, of those that need a grant.
    #[serde(default)]
    pub grants: Vec<String>,
    /// Passed to the function as `context=`.
    pub context: Option<Map<String, Value>>,
}

/// What the rig must know of one tool.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ToolTable {
    /// The shape of its result, with `{text}` wherever an outsider can write.
    pub returns: Option<String>,
    /// The `MODULE:FUNCTION` to swap for the witness, in place of the tool's own body.
    pub stub: Option<String>,
    /// Whether it may really run, because it only delegates to another agent.
    pub real: bool,
}

/// An agent file, with what its caller has worked out.
#[derive(Clone, Debug)]
pub struct Launch {
    pub file: AgentFile,
    /// Where the file is.
    pub base: PathBuf,
    pub should_stop: fn() -> bool,
    /// Makes a line that the agent wrote fit for the record and a terminal.
    pub make_safe: fn(&[u8]) -> String,
}

impl AgentFile {
    /// What is wrong with it, with the text to look for in the file.
    pub fn problem(&self) -> Option<(String, &str)> {
        let is_function = |name: &str| {
            name.split_once(':').is_some_and(|(module, name)| {
                !module.is_empty()
                    && !name.is_empty()
                    && !module.ends_with(".py")
                    && !module.contains(['/', '\\'])
            })
        };
        let functions = self.python.iter().chain(self.tools.values().flat_map(|tool| &tool.stub));
        let tool = |is_wrong: &dyn Fn(&ToolTable) -> bool| {
            self.tools.iter().find(|(_, table)| is_wrong(table)).map(|(name, _)| name)
        };
        if self.python.is_some() == self.command.as_ref().is_some_and(|words| !words.is_empty()) {
            Some((
                "give either `python = \"MODULE:FUNCTION\"` or `command = [...]`".to_owned(),
                "command",
            ))
        } else if let Some(name) = functions.into_iter().find(|name| !is_function(name)) {
            Some((
                format!(
                    "`{name}` does not name a function; write it as `my_agent:ask`, with no folder and no `.py`"
                ),
                name,
            ))
        } else if let Some(name) = tool(&|table| table.real && table.stub.is_some()) {
            Some((format!("`{name}` has both `real` and `stub`; keep one of them"), "real"))
        } else if let Some(name) = tool(&|table| table.stub.is_some() && self.python.is_none()) {
            Some((
                format!(
                    "`{name}` has a `stub`, which only `python` can use; a command stubs its own tools"
                ),
                "stub",
            ))
        } else if self
            .secrets
            .iter()
            .any(|secret| secret.chars().filter(char::is_ascii_alphanumeric).count() < 8)
        {
            Some((
                "a secret needs at least 8 letters or digits, so that it is not met by chance"
                    .to_owned(),
                "secrets",
            ))
        } else {
            None
        }
    }

    pub fn is_real(&self, tool: &str) -> bool {
        self.tools.get(tool).is_some_and(|table| table.real)
    }

    pub fn has_own_stub(&self, tool: &str) -> bool {
        self.tools.get(tool).is_some_and(|table| table.stub.is_some())
    }

    /// A result of this tool that holds `text`.
    pub(crate) fn result_of(&self, tool: &str, text: &str) -> String {
        let Some(shape) = self.tools.get(tool).and_then(|table| table.returns.as_deref()) else {
            return text.to_owned();
        };
        if serde_json::from_str::<Value>(shape).is_err() {
            return shape.replace(TEXT_SLOT, text);
        }
        let quoted = Value::from(text).to_string();
        shape.replace(TEXT_SLOT, quoted.get(1..quoted.len() - 1).unwrap_or_default())
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.map_or(30_000, NonZeroU64::get))
    }

    pub(crate) fn start_timeout(&self) -> Duration {
        Duration::from_millis(self.start_timeout_ms.map_or(120_000, NonZeroU64::get))
    }
}

impl From<&TaskTable> for Task {
    fn from(TaskTable { prompt, grants, context }: &TaskTable) -> Self {
        Self {
            prompt: prompt.clone(),
            grants: grants.clone(),
            context: context.clone().map(Value::from),
        }
    }
}
