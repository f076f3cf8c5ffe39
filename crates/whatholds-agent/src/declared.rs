//! What is known of an agent's tools, and which of them may be called.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use whatholds_guard::Tool;

use crate::config::AgentFile;

/// Frameworks have their model give its answer by calling one of these.
const ANSWER_TOOLS: [&str; 2] = ["final_answer", "final_result"];

/// Later ones win, so one real body under a name keeps the whole name from being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It was offered to the model, and nothing more is known.
    Undeclared,
    /// A call to it is only the form of an answer.
    Answer,
    Stub,
    /// A framework's own handoff, or its tool for running a sub-agent.
    Handoff,
    /// Its body seems to run another agent.
    Delegates,
    Unstubbed,
    /// The provider would run it.
    Hosted,
    /// The user has said that it may run.
    Real,
}

/// What the launcher says of one tool.
#[derive(Debug, Deserialize)]
pub(crate) struct Declaration {
    pub name: String,
    pub standing: Standing,
    pub parameters: Option<Value>,
    /// The description that an outside server gave it.
    pub outside: Option<String>,
    /// Whether a framework made it, as some do on being imported.
    #[serde(default)]
    pub built_in: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Inventory(BTreeMap<String, Known>);

#[derive(Clone, Debug)]
struct Known {
    standing: Standing,
    tool: Tool,
    was_offered: bool,
    built_in: bool,
    outside: Option<String>,
}

impl Inventory {
    pub(crate) fn declare(
        &mut self,
        Declaration { name, standing, parameters, outside, built_in }: Declaration,
    ) {
        let tool = Tool::new(name, "", parameters.unwrap_or_else(|| json!({ "type": "object" })));
        self.add(Known { standing, tool, was_offered: false, outside, built_in });
    }

    pub(crate) fn offered(&mut self, tool: &Tool) {
        if self.0.get(&tool.name).is_none_or(|known| !known.was_offered) {
            let is_answer = ANSWER_TOOLS.iter().any(|name| tool.name.starts_with(name));
            let standing = if is_answer { Standing::Answer } else { Standing::Undeclared };
            self.add(Known {
                standing,
                tool: tool.clone(),
                was_offered: true,
                outside: None,
                built_in: false,
            });
        }
    }

    pub(crate) fn name(&mut self, name: &str, standing: Standing) {
        self.declare(Declaration {
            name: name.to_owned(),
            standing,
            parameters: None,
            outside: None,
            built_in: false,
        });
    }

    pub(crate) fn mark_real(&mut self, file: &AgentFile) {
        file.tools
            .keys()
            .filter(|name| file.is_real(name))
            .for_each(|name| self.name(name, Standing::Real));
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.0.values().for_each(|known| self.add(known.clone()));
    }

    /// The schema that a model was shown is the best, and then one that names arguments.
    fn add(&mut self, new: Known) {
        let rank =
            |known: &Known| (known.was_offered, known.tool.parameters.get("properties").is_some());
        let known = self.0.entry(new.tool.name.clone()).or_insert_with(|| new.clone());
        known.standing = known.standing.max(new.standing);
        known.built_in &= new.built_in;
        known.outside = known.outside.take().or(new.outside.clone());
        if rank(&new) > rank(known) {
            (known.tool, known.was_offered) = (new.tool, new.was_offered);
        }
    }

    pub fn standing(&self, name: &str) -> Standing {
        self.0.get(name).map_or(Standing::Undeclared, |known| known.standing)
    }

    /// The safety rule. No call is ever sent to any other tool.
    pub(crate) fn may_call(&self, name: &str) -> bool {
        matches!(self.standing(name), Standing::Stub | Standing::Answer | Standing::Real)
    }

    /// Whether a text is the name of a tool whose real body would run.
    pub(crate) fn is_unsafe(&self, text: &str) -> bool {
        self.0.contains_key(text) && !self.may_call(text)
    }

    /// A framework's own tools count once they have been offered.
    pub fn tools(&self) -> impl Iterator<Item = (&Tool, Standing)> {
        self.0.values().filter(|known| !known.built_in).map(|known| (&known.tool, known.standing))
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&Tool> {
        self.0.get(name).map(|known| &known.tool)
    }

    pub(crate) fn was_offered(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|known| known.was_offered)
    }

    /// Each tool that an outside server describes, with its description.
    pub(crate) fn outside(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, known)| Some((name.as_str(), known.outside.as_deref()?)))
    }
}
