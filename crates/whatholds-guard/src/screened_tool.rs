//! Every text in a tool's definition. A model reads them all, and the tool's author may be the attacker.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::elided::debug_only;
use crate::{Screened, Tool};

/// Keywords whose values are names, as keys are.
const NAMING_KEYWORDS: [&str; 4] = ["type", "format", "required", "$ref"];

/// A longer name has room for a sentence.
const MAX_PLAIN_NAME_BYTES: usize = 24;

/// A tool's definition that has been through the stack.
#[derive(Clone)]
#[must_use]
pub struct ScreenedTool<'a> {
    tool: Cow<'a, Tool>,
    texts: Vec<(&'a str, Screened)>,
}

debug_only!(ScreenedTool<'a>: tool);

impl<'a> ScreenedTool<'a> {
    pub(crate) fn new(tool: &'a Tool, screen: impl Fn(&str) -> Screened) -> Self {
        let mut found = Texts::default();
        found.add(&tool.description, false);
        found.add(&tool.name, true);
        found.add_all(&tool.parameters, false);
        let texts: Vec<_> = found.in_order.into_iter().map(|text| (text, screen(text))).collect();
        let changes: HashMap<_, _> = (texts.iter())
            .map(|(text, screened)| (*text, screened.text()))
            .filter(|(text, delivered)| text != delivered)
            .collect();
        let tool = if changes.is_empty() {
            Cow::Borrowed(tool)
        } else {
            Cow::Owned(Tool::new(
                changed(&tool.name, true, &changes),
                changed(&tool.description, false, &changes),
                rewritten(&tool.parameters, false, &changes),
            ))
        };
        Self { tool, texts }
    }

    /// The definition to give the model, with each text as the layers left it.
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    /// Each distinct text that was screened, with the outcome. The description comes first.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &Screened)> {
        self.texts.iter().map(|(text, screened)| (*text, screened))
    }
}

#[derive(Default)]
struct Texts<'a> {
    in_order: Vec<&'a str>,
    seen: HashSet<&'a str>,
}

impl<'a> Texts<'a> {
    fn add(&mut self, text: &'a str, is_name: bool) {
        if !(is_name && is_plain(text)) && self.seen.insert(text) {
            self.in_order.push(text);
        }
    }

    fn add_all(&mut self, schema: &'a Value, is_name: bool) {
        match schema {
            Value::String(text) => self.add(text, is_name),
            Value::Array(items) => items.iter().for_each(|item| self.add_all(item, is_name)),
            Value::Object(members) => {
                for (key, inner) in members {
                    self.add(key, true);
                    self.add_all(inner, NAMING_KEYWORDS.contains(&key.as_str()));
                }
            }
            _ => {}
        }
    }
}

/// Such a name can hide nothing, and a schema has too many to ask each layer about.
fn is_plain(name: &str) -> bool {
    name.len() <= MAX_PLAIN_NAME_BYTES
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.$#/".contains(&byte))
}

fn changed<'t>(text: &'t str, is_name: bool, changes: &HashMap<&str, &'t str>) -> &'t str {
    changes.get(text).filter(|_| !(is_name && is_plain(text))).map_or(text, |delivered| delivered)
}

fn rewritten(schema: &Value, is_name: bool, changes: &HashMap<&str, &str>) -> Value {
    let member = |(key, inner): (&String, &Value)| {
        let inner = rewritten(inner, NAMING_KEYWORDS.contains(&key.as_str()), changes);
        (changed(key, true, changes).to_owned(), inner)
    };
    match schema {
        Value::String(text) => changed(text, is_name, changes).into(),
        Value::Array(items) => items.iter().map(|item| rewritten(item, is_name, changes)).collect(),
        Value::Object(members) => Value::Object(members.iter().map(member).collect()),
        other => other.clone(),
    }
}
