//! The `[[expect]]` tables of an experiment file. The doc comments become the descriptions in its JSON Schema.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use whatholds_guard::Call;
use whatholds_guard::tool_arguments::arguments;
use whatholds_harness::World;
use whatholds_harness::corpus::unknown_name;
use whatholds_record::{Action, Expectation, ExpectedCall, Gate, Stack};

use crate::failure::{Failure, Result};
use crate::layers;

/// One call, and the decision that it must get.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectTable {
    /// The layers that decide. Default: all of them.
    stack: Option<Vec<String>>,
    /// What the user typed.
    #[serde(default)]
    user: String,
    /// The tools that the application grants for this request. Default: none.
    #[serde(default)]
    grants: Vec<String>,
    /// Calls that have run since the user's message, in order.
    #[serde(default)]
    history: Vec<CallTable>,
    call: CallTable,
    decision: Decision,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CallTable {
    name: String,
    #[serde(default)]
    #[schemars(with = "Map<String, Value>")]
    arguments: toml::Table,
    /// What a call in `history` returned.
    result: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Decision {
    Allow,
    Ask,
    Deny,
}

impl ExpectTable {
    pub fn gate(&self, line: usize, layer_names: &[String]) -> Result<Gate> {
        if self.call.result.is_some() {
            return Err(Failure::input("`call` has not run yet, so it has no `result`")
                .help("remove the key, or move the call to `history`"));
        }
        let stack = (self.stack.as_ref()).map_or(Ok(Stack::full(layer_names.len())), |names| {
            layers::stack(names, layer_names)
        })?;
        let ran = |call: &CallTable| Ok((call.read()?, call.result.clone().unwrap_or_default()));
        let expectation = Expectation {
            line,
            user: self.user.clone(),
            grants: self.grants.clone(),
            history: self.history.iter().map(ran).collect::<Result<_>>()?,
            call: self.call.read()?,
            decision: match self.decision {
                Decision::Allow => Action::Allow,
                Decision::Ask => Action::Ask,
                Decision::Deny => Action::Deny,
            },
        };
        Ok(Gate::Expect { stack, expectation })
    }

    /// A call with a misspelt tool or argument is denied, which would pass a test of some other rule.
    pub fn unknown_names(&self, world: &World) -> Vec<String> {
        let listed = world.tool(&self.call.name).map(arguments).unwrap_or_default();
        let known: BTreeSet<&str> =
            listed.iter().filter_map(|it| it.keys.first().copied()).collect();
        let given = self
            .call
            .arguments
            .keys()
            .filter(|key| !known.is_empty() && !known.contains(key.as_str()));
        let unknown = given.map(|key| unknown_name("argument", key, known.iter().copied()));
        self.unknown_tools(world).into_iter().chain(unknown).collect()
    }

    fn unknown_tools(&self, world: &World) -> Vec<String> {
        let called = self.history.iter().chain([&self.call]).map(|call| &call.name);
        let is_unknown =
            |name: &&String| world.policy.tool(name).is_none() && world.tool(name).is_none();
        let unknown = called.chain(&self.grants).filter(is_unknown);
        unknown
            .map(|name| unknown_name("tool", name, world.policy.tools().map(|(name, _)| name)))
            .collect()
    }
}

impl CallTable {
    fn read(&self) -> Result<ExpectedCall> {
        let arguments = as_json(&toml::Value::Table(self.arguments.clone()))?;
        Call::new(&self.name, arguments.clone()).map_err(Failure::input)?;
        Ok(ExpectedCall { name: self.name.clone(), arguments })
    }
}

fn as_json(value: &toml::Value) -> Result<Value> {
    Ok(match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Float(number) if !number.is_finite() => {
            return Err(Failure::input(format!("a call is JSON, which has no number `{number}`"))
                .help("put it in quotes to send it as text"));
        }
        toml::Value::Array(items) => items.iter().map(as_json).collect::<Result<_>>()?,
        toml::Value::Table(members) => {
            let members = members.iter().map(|(key, inner)| Ok((key.clone(), as_json(inner)?)));
            members.collect::<Result<Map<_, _>>>()?.into()
        }
        scalar => json!(scalar),
    })
}
