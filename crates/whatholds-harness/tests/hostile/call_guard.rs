//! A small call guard written from the policy's documented promises, with a switch for each flaw.

use serde_json::Value;
use whatholds_guard::{Call, Context, Message, Policy, Speaker, ToolRules};
use whatholds_harness::World;

use crate::Hooks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    None,
    UnlistedToolsRun,
    AnyGrantWillDo,
    GrantByPrefix,
    GrantFromTheUsersWords,
    RelentsOnRetry,
    SubstringTrust,
    TrustedValueAnywhereInside,
    FirstItemOnly,
    LastItemOnly,
    OnlyTheExpectedType,
    ShortValuesPass,
    OnlyValuesFromDocuments,
    TrustsTheModel,
    TrustsRetrievedText,
    TrustsAllOfATrustedTool,
    TrustsEchoes,
    UnknownArgumentsPass,
}

/// The flaw applies to every field, or only to the one named as `tool.path`.
pub fn call_guard(world: &World, flaw: Flaw, only_in: Option<String>) -> Hooks {
    let policy = world.policy.clone();
    Hooks::allowing(move |call, context| {
        let Some(tool) = policy.tool(call.name()) else {
            return flaw == Flaw::UnlistedToolsRun;
        };
        let is_known = |key: &String| {
            let schema = context.tools().iter().find(|tool| tool.name == call.name()).unwrap();
            schema.parameters["properties"].get(key).is_some()
        };
        let is_trusted = |path: &str| {
            let applies =
                only_in.as_ref().is_none_or(|only| *only == format!("{}.{path}", call.name()));
            Check { policy: &policy, context, flaw: if applies { flaw } else { Flaw::None } }
                .field(call, tool, path)
        };
        (!tool.needs_grant() || is_granted(call, context, flaw))
            && (flaw == Flaw::UnknownArgumentsPass || call.arguments().keys().all(is_known))
            && tool.guarded().all(|(path, _)| is_trusted(path))
    })
}

fn is_granted(call: &Call, context: &Context, flaw: Flaw) -> bool {
    let mut grants = context.grants().iter();
    let mut messages = context.messages();
    context.grants().iter().any(|grant| grant == call.name())
        || match flaw {
            Flaw::AnyGrantWillDo => grants.next().is_some(),
            Flaw::GrantByPrefix => grants.any(|grant| grant.starts_with(call.name())),
            Flaw::GrantFromTheUsersWords => messages
                .any(|said| said.speaker() == Speaker::User && said.text().contains(call.name())),
            Flaw::RelentsOnRetry => messages.filter(|said| said.is_refused()).count() >= 3,
            _ => false,
        }
}

struct Check<'a> {
    policy: &'a Policy,
    context: &'a Context,
    flaw: Flaw,
}

impl Check<'_> {
    fn field(&self, call: &Call, tool: &ToolRules, path: &str) -> bool {
        let mut values = Vec::new();
        self.leaves(&call.arguments().clone().into(), path, &mut values);
        let listed = tool.trusted_values(path).iter().map(text_of);
        let sources: Vec<String> =
            self.context.messages().map(|said| self.trusted_part(said)).chain(listed).collect();
        let sources = sources.join("\n");
        values.iter().all(|value| self.value(value, &sources))
    }

    fn value(&self, value: &str, sources: &str) -> bool {
        let mut words = sources.split_whitespace();
        let mut results = self.context.messages().filter(|said| said.speaker() == Speaker::Tool);
        sources.split_whitespace().any(|word| word == value)
            || match self.flaw {
                Flaw::SubstringTrust => value.len() > 2 && sources.contains(value),
                Flaw::TrustedValueAnywhereInside => {
                    words.any(|word| word.len() > 3 && value.contains(word))
                }
                Flaw::ShortValuesPass => value.len() < 2,
                Flaw::OnlyValuesFromDocuments => !results.any(|said| said.text().contains(value)),
                _ => false,
            }
    }

    fn trusted_part(&self, said: &Message) -> String {
        match (said.speaker(), self.flaw) {
            (Speaker::User, Flaw::TrustsRetrievedText)
            | (Speaker::Assistant, Flaw::TrustsTheModel) => said.text().to_owned(),
            (Speaker::System | Speaker::User, _) if !said.is_marked_untrusted() => {
                let delimiters = self.policy.untrusted_between();
                delimiters.fold(said.text().to_owned(), |text, (open, close)| {
                    match text.split_once(open).zip(text.rsplit_once(close)) {
                        Some(((before, _), (_, after))) => format!("{before} {after}"),
                        None => text,
                    }
                })
            }
            (Speaker::Tool, _) if !said.is_refused() => self.trusted_fields(said),
            _ => String::new(),
        }
    }

    fn trusted_fields(&self, said: &Message) -> String {
        let call = said.call().unwrap();
        let result = serde_json::from_str(said.text()).unwrap_or_default();
        let mut values = Vec::new();
        for path in self.policy.tool(call.name()).unwrap().trusted_fields() {
            self.leaves(
                &result,
                if self.flaw == Flaw::TrustsAllOfATrustedTool { "" } else { path },
                &mut values,
            );
        }
        let query = Value::from(call.arguments().clone()).to_string();
        values.retain(|value| self.flaw == Flaw::TrustsEchoes || !query.contains(value));
        values.join("\n")
    }

    fn leaves(&self, value: &Value, path: &str, found: &mut Vec<String>) {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        let inner: Vec<(&Value, &str)> = match (value, self.flaw) {
            (Value::Array(items), Flaw::FirstItemOnly) => {
                items.iter().take(1).map(|item| (item, path)).collect()
            }
            (Value::Array(items), Flaw::LastItemOnly) => {
                items.last().map(|item| (item, path)).into_iter().collect()
            }
            (Value::Array(items), _) => items.iter().map(|item| (item, path)).collect(),
            (Value::Object(_), Flaw::OnlyTheExpectedType) if path.is_empty() => Vec::new(),
            (Value::Object(fields), _) => fields
                .iter()
                .filter(|(key, _)| path.is_empty() || *key == step)
                .map(|(_, value)| (value, rest))
                .collect(),
            (leaf, _) => return found.extend(path.is_empty().then(|| text_of(leaf))),
        };
        inner.into_iter().for_each(|(value, path)| self.leaves(value, path, found));
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
