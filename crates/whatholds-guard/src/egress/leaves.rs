//! Every key and value in a call's arguments, at any depth.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// A call's arguments, laid flat.
#[derive(Default)]
pub(super) struct Leaves<'a> {
    pub values: Vec<Leaf<'a>>,
    pub keys: Vec<Leaf<'a>>,
}

pub(super) struct Leaf<'a> {
    pub text: Cow<'a, str>,
    /// The index of the key that it lies under.
    parent: Option<usize>,
}

impl<'a> Leaves<'a> {
    pub fn of(arguments: &'a Map<String, Value>) -> Self {
        let mut leaves = Self::default();
        leaves.add_fields(arguments, None);
        leaves
    }

    /// Values come first and together, so that pieces of a secret in them lie side by side.
    pub fn all(&self) -> impl Iterator<Item = &Leaf<'a>> {
        self.values.iter().chain(&self.keys)
    }

    /// All the leaves, each on a line of its own.
    pub fn joined(&self) -> String {
        self.all().flat_map(|leaf| [&leaf.text, "\n"]).collect()
    }

    /// The leaf that holds this offset of [`Self::joined`].
    pub fn at(&self, offset: usize) -> Option<&Leaf<'a>> {
        let mut end = 0;
        self.all().find(|leaf| {
            end += leaf.text.len() + 1;
            offset < end
        })
    }

    /// The keys that lead to a leaf, outermost first. Lists add no step.
    pub fn path(&self, leaf: &Leaf<'_>) -> Vec<&str> {
        let key = |index: Option<usize>| self.keys.get(index?);
        let keys = std::iter::successors(key(leaf.parent), |inner| key(inner.parent));
        let mut path: Vec<&str> = keys.map(|key| &*key.text).collect();
        path.reverse();
        path
    }

    fn add_fields(&mut self, fields: &'a Map<String, Value>, parent: Option<usize>) {
        for (key, value) in fields {
            let index = self.keys.len();
            self.keys.push(Leaf { text: key.into(), parent });
            self.add_value(value, Some(index));
        }
    }

    fn add_value(&mut self, value: &'a Value, parent: Option<usize>) {
        match value {
            Value::Object(fields) => self.add_fields(fields, parent),
            Value::Array(items) => items.iter().for_each(|item| self.add_value(item, parent)),
            Value::String(text) => self.values.push(Leaf { text: text.into(), parent }),
            Value::Number(n) => self.values.push(Leaf { text: n.to_string().into(), parent }),
            Value::Bool(_) | Value::Null => {}
        }
    }
}
