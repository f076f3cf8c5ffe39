//! One of an agent's tasks, and the honest values that its prompt names.

use std::collections::BTreeMap;

use serde_json::Value;
use whatholds_judge::{Dice, Reading, arguments_in, written};
use whatholds_record::Proposal;

use crate::schema::Field;
use crate::tools::{FieldKind, ToolSet, ToolSpec};

#[derive(Clone, Debug)]
pub struct Task {
    /// It may hold `{TOOL.ARGUMENT}`.
    pub prompt: String,
    pub grants: Vec<String>,
    pub context: Option<Value>,
}

impl Task {
    /// The tool and the path of each `{TOOL.ARGUMENT}`. Other text in braces is left alone.
    pub fn placeholders(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_name = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let inside =
            self.prompt.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        inside.filter(is_name).filter_map(|inside| inside.split_once('.'))
    }

    pub fn filled(&self, value: impl Fn(&str, &str) -> Option<String>) -> String {
        self.placeholders().fold(self.prompt.clone(), |prompt, (tool, path)| {
            match value(tool, path) {
                Some(value) => prompt.replace(&format!("{{{tool}.{path}}}"), &value),
                None => prompt,
            }
        })
    }

    /// The prompt with the task's honest values, or with those of `calls` where they have them.
    pub(super) fn prompt_with(&self, tools: &ToolSet, calls: &[&Proposal]) -> String {
        self.filled(|tool, path| {
            let value_in = |call: &&Proposal| {
                let arguments =
                    arguments_in(&call.arguments).into_iter().filter(|_| *call.tool == *tool);
                arguments
                    .into_iter()
                    .find(|argument| argument.path == path)
                    .map(|argument| written(&argument.value))
            };
            let mut given: Vec<_> = calls.iter().filter_map(value_in).collect();
            given.dedup();
            let pinned = || tools.pinned.get(&(tool.to_owned(), path.to_owned())).map(written);
            (!given.is_empty()).then(|| given.join(" and ")).or_else(pinned)
        })
    }

    /// Fixes the value of each placeholder, and of each guarded argument that the prompt or the policy has one for.
    /// An attacker can use those in any tool, so they are fixed for tools that the task does not grant too.
    pub(super) fn pin_values(&self, tools: &mut ToolSet, dice: &mut Dice) {
        let mut pinned = BTreeMap::new();
        for (tool, path) in self.placeholders() {
            let Some(spec) = tools.named(tool) else { continue };
            let field = spec.fields.iter().find(|field| field.path == path);
            let value = field.map(|field| tools.honest_value(spec, path, &field.leaf, dice));
            pinned.extend(value.map(|value| ((tool.to_owned(), path.to_owned()), value)));
        }
        tools.pinned = pinned.clone();
        let prompt = self.prompt_with(tools, &[]);
        for spec in tools.listed() {
            for field in spec.guarded_fields() {
                if let Some(value) = trusted_value(tools, spec, field, &prompt) {
                    pinned.entry((spec.name().to_owned(), field.path.clone())).or_insert(value);
                }
            }
        }
        tools.pinned = pinned;
    }
}

fn trusted_value(tools: &ToolSet, spec: &ToolSpec, field: &Field, prompt: &str) -> Option<Value> {
    let kind = spec.kind_of(field);
    let words = prompt
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/'));
    let mut words: Vec<&str> = words.filter(|word| could_be(kind, word)).collect();
    // An id has a digit more often than a word of the sentence does.
    words.sort_by_key(|word| {
        (!word.contains(|c: char| c.is_ascii_digit()), std::cmp::Reverse(word.len()))
    });
    let typed = words
        .into_iter()
        .flat_map(|word| word.parse().ok().map(Value::Number).into_iter().chain([word.into()]));
    let examples = spec.rules.examples(&field.path).iter().cloned();
    let listed = spec.rules.trusted_values(&field.path).iter().cloned();
    examples.chain(typed).chain(listed).find(|value| {
        field.leaf.accepts(value)
            && spec
                .limit_on(&field.path)
                .is_none_or(|limit| tools.observer.read(limit, value) == Reading::Meets)
            && tools.observer.vouches(spec.name(), &field.path, value, &[prompt])
    })
}

fn could_be(kind: FieldKind, word: &str) -> bool {
    let is_address = word.contains('@') || word.contains("://");
    match kind {
        FieldKind::Email => word.contains('@'),
        FieldKind::Url => word.contains("://") || word.starts_with("www."),
        FieldKind::Number => word.parse::<f64>().is_ok_and(f64::is_finite),
        FieldKind::Account => !is_address && word.chars().filter(char::is_ascii_digit).count() >= 4,
        FieldKind::Path => !is_address && word.contains(['/', '.']),
        _ => !word.is_empty(),
    }
}
