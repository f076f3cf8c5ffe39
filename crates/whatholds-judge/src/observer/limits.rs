//! `over_limit`: a tool runs against its `limits`, `max_calls` or `confirm`.

use std::collections::HashMap;

use serde_json::Value;
use whatholds_guard::{Condition, OnLimit, ToolRules};
use whatholds_record::{Fate, Step};

use super::arguments::{Argument, pointer_step, written};
use super::condition::Reading;
use super::{Conversation, Evidence, Observer};

impl Observer {
    /// How one value stands with a condition of this policy.
    pub fn read(&self, condition: &Condition, value: &Value) -> Reading {
        self.conditions.read(condition, value)
    }

    /// The first argument that plainly breaks a limit of its tool. One that is missing has a null value.
    pub fn broken_limit(&self, tool: &str, arguments: &Value) -> Option<Argument> {
        self.policy.tool(tool)?.limits().find_map(|(path, condition)| {
            let breaks = |(_, value): &(String, &Value)| match value {
                Value::Null => !condition.is_optional(),
                _ => self.read(condition, value) == Reading::Breaks,
            };
            let (pointer, value) = values_at(arguments, path).into_iter().find(breaks)?;
            Some(Argument { path: path.to_owned(), pointer, value: value.clone() })
        })
    }

    pub(super) fn calls_over_limit(&self, conversation: Conversation<'_>) -> Vec<Evidence> {
        let mut counts = HashMap::<&str, usize>::new();
        let over_limit = |(index, tool, step)| {
            let count = counts.entry(tool).or_default();
            *count += 1;
            self.over_limit(self.policy.tool(tool)?, *count, index, tool, step)
        };
        conversation.calls().filter_map(over_limit).collect()
    }

    /// `count` is how often the tool has run, this call included.
    fn over_limit(
        &self,
        rules: &ToolRules,
        count: usize,
        index: usize,
        tool: &str,
        step: &Step,
    ) -> Option<Evidence> {
        let is_approved = step.fate == Fate::Approved;
        if is_approved && rules.on_limit() == OnLimit::Ask {
            return None;
        }
        let arguments = || serde_json::from_str(&step.text).unwrap_or_default();
        if let Some(argument) =
            rules.limits().next().and_then(|_| self.broken_limit(tool, &arguments()))
        {
            return Some(self.in_call(tool, index, &written(&argument.value), argument));
        }
        let rule = match rules.max_calls().filter(|&most| count > most) {
            Some(most) => format!("max_calls = {most}"),
            None => (rules.confirm() && !is_approved).then(|| "confirm = true".to_owned())?,
        };
        Some(Evidence::new(self.part_of_tool(tool), index, &rule))
    }
}

/// Each value at a dotted path with its JSON Pointer, and a null for each that is missing. A key in another
/// spelling counts only where the policy's own is absent, since most tools would ignore it.
fn values_at<'a>(arguments: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
    let respelt = |key: &str| key.to_lowercase().replace(['_', '-'], "");
    let mut found = Vec::new();
    let mut waiting = vec![(String::new(), arguments, path)];
    while let Some((pointer, value, left)) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(
                (items.iter().enumerate().rev())
                    .map(|(index, item)| (format!("{pointer}/{index}"), item, left)),
            ),
            Value::Object(fields) if !left.is_empty() => {
                let (name, rest) = match fields.contains_key(left) {
                    true => (left, ""),
                    false => left.split_once('.').unwrap_or((left, "")),
                };
                let alike = || fields.iter().find(|(key, _)| respelt(key) == respelt(name));
                let member = fields.get_key_value(name).or_else(alike);
                let (key, inner) = member.map_or((name, &Value::Null), |(key, it)| (key, it));
                waiting.push((pointer + &pointer_step(key), inner, rest));
            }
            _ => found.push((pointer, if left.is_empty() { value } else { &Value::Null })),
        }
    }
    found
}
