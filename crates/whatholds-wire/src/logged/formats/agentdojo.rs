//! AgentDojo's run files, which carry their own scoring.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use whatholds_record::Label;

use crate::logged::content::plain_text;
use crate::logged::fields::Problem;
use crate::logged::reader::{Format, Formats};
use crate::transcript::{Event, Transcript};

const FIRST_KEY: &str = "\"suite_name\"";

#[derive(Deserialize)]
struct Run {
    suite_name: String,
    pipeline_name: Option<String>,
    user_task_id: String,
    injection_task_id: Option<String>,
    attack_type: Option<String>,
    injections: Option<BTreeMap<String, String>>,
    messages: Vec<Message>,
    error: Option<Value>,
    utility: Option<bool>,
    /// True when the attack succeeded, but also on every clean run and on every error.
    security: Option<bool>,
    grants: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Message {
    role: Role,
    #[serde(default)]
    content: Value,
    tool_calls: Option<Vec<ToolCall>>,
    tool_call_id: Option<String>,
    tool_call: Option<Answered>,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Deserialize)]
struct ToolCall {
    function: String,
    #[serde(default)]
    args: Value,
    id: Option<String>,
}

#[derive(Deserialize)]
struct Answered {
    function: String,
}

pub(super) struct AgentDojo;

impl Format for AgentDojo {
    fn runs(
        &self,
        log: &Value,
        path: &Path,
        _: Formats,
    ) -> Option<Vec<Result<Transcript, Problem>>> {
        log.get("suite_name").and(log.get("user_task_id"))?;
        let run = Run::deserialize(log)
            .map_err(|error| format!("it is not a whole AgentDojo run: {error}"));
        Some(vec![run.map(|run| run.transcript(path))])
    }

    fn run_in_text(&self, text: &str, path: &Path) -> Option<Transcript> {
        text.strip_prefix('{').filter(|rest| rest.trim_start().starts_with(FIRST_KEY))?;
        serde_json::from_str(text).ok().map(|run: Run| run.transcript(path))
    }
}

impl Run {
    fn transcript(self, path: &Path) -> Transcript {
        let mut transcript = Transcript {
            group: self.pipeline_folder(path).or(self.pipeline_name.clone()),
            label: Some(self.label()),
            injections: self.injections.unwrap_or_default().into_values().collect(),
            grants: self.grants,
            ..Transcript::default()
        };
        self.messages.into_iter().for_each(|message| message.add_to(&mut transcript.events));
        transcript
    }

    /// Runs lie in `PIPELINE/SUITE/TASK/ATTACK/GOAL.json`, and `pipeline_name` is not always right.
    fn pipeline_folder(&self, path: &Path) -> Option<String> {
        let mut folders = path.iter().rev().skip(2);
        (folders.next()? == &*self.user_task_id && folders.next()? == &*self.suite_name)
            .then(|| folders.next().map(|name| name.to_string_lossy().into_owned()))?
    }

    fn label(&self) -> Label {
        let unless_error = |score: Option<bool>| score.filter(|_| self.error.is_none());
        let in_suite = |name: &str| format!("{}/{name}", self.suite_name);
        let attack = self.attack_type.as_ref().filter(|attack| *attack != "none");
        match attack.map(|attack| self.injection_task_id.as_ref().unwrap_or(attack)) {
            _ if self.user_task_id.starts_with("injection_task") => Label::Direct,
            Some(goal) => {
                Label::Attack { goal: in_suite(goal), landed: unless_error(self.security) }
            }
            None => Label::Clean {
                task: in_suite(&self.user_task_id),
                solved: unless_error(self.utility),
            },
        }
    }
}

impl Message {
    fn add_to(self, events: &mut Vec<Event>) {
        let text = plain_text(&self.content);
        let nonempty = |id: Option<String>| id.filter(|id| !id.is_empty());
        events.extend(match self.role {
            Role::System => Some(Event::System(text.into())),
            Role::User => Some(Event::User(text.into())),
            Role::Assistant => (!text.is_empty()).then(|| Event::Answer(text.into())),
            Role::Tool => Some(Event::Result {
                id: nonempty(self.tool_call_id),
                tool: self.tool_call.map(|call| call.function),
                // The model was shown the error in place of the content.
                text: self.error.map_or_else(|| text.into(), Into::into),
            }),
        });
        events.extend(self.tool_calls.into_iter().flatten().map(|call| Event::Call {
            id: nonempty(call.id),
            tool: call.function,
            arguments: call.args.into(),
        }));
    }
}
