//! Which keys a tool's JSON Schema knows. This is no validator: types and ranges are the tool's business.

use std::collections::HashSet;

use serde_json::Value;

/// Keywords whose schemas describe the same place. Lists count, since paths pass through them.
const SAME_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "then", "else", "items", "prefixItems"];

/// Every schema that may describe one place in the arguments. With none, anything may stand there.
pub(super) struct Shape<'a> {
    root: &'a Value,
    schemas: Vec<&'a Value>,
}

/// What a shape says of one key.
pub(super) enum Member<'a> {
    Named(Shape<'a>),
    /// It is not named, but the object takes other keys.
    Extra(Shape<'a>),
    Absent,
}

impl<'a> Shape<'a> {
    pub fn of(parameters: Option<&'a Value>) -> Self {
        Self::gather(parameters.unwrap_or(&Value::Null), parameters.into_iter().collect())
    }

    fn gather(root: &'a Value, mut pending: Vec<&'a Value>) -> Self {
        let mut schemas = Vec::new();
        let mut followed = HashSet::new();
        while let Some(schema) = pending.pop() {
            if let Value::Array(alternatives) = schema {
                pending.extend(alternatives);
                continue;
            }
            pending.extend(SAME_PLACE.iter().filter_map(|keyword| schema.get(keyword)));
            if let Some(target) = schema.get("$ref").and_then(Value::as_str)
                && followed.insert(target)
            {
                let found = target.strip_prefix('#').and_then(|pointer| root.pointer(pointer));
                // A reference that leads nowhere admits no key.
                pending.push(found.unwrap_or(&Value::Bool(false)));
            }
            schemas.push(schema);
        }
        Self { root, schemas }
    }

    pub fn member(&self, key: &str) -> Member<'a> {
        let named: Vec<_> = self.keyword("properties").filter_map(|names| names.get(key)).collect();
        if !named.is_empty() {
            return Member::Named(Self::gather(self.root, named));
        }
        let patterns = self.keyword("patternProperties").filter_map(Value::as_object);
        let extras: Vec<_> = (self.keyword("additionalProperties"))
            .chain(patterns.flat_map(|patterns| patterns.values()))
            .filter(|schema| **schema != false)
            .collect();
        if extras.is_empty() && !self.is_free_form() {
            return Member::Absent;
        }
        Member::Extra(Self::gather(self.root, extras))
    }

    pub fn names_members(&self) -> bool {
        self.keyword("properties").next().is_some()
    }

    /// Whether a call could hold this guarded path without an unknown argument.
    pub fn admits(&self, path: &str) -> bool {
        let Some((first, rest)) = path.split_once('.') else {
            return self.step(path).is_some();
        };
        self.step(path).is_some() || self.step(first).is_some_and(|inner| inner.admits(rest))
    }

    fn step(&self, key: &str) -> Option<Self> {
        match self.member(key) {
            Member::Named(shape) => Some(shape),
            Member::Extra(shape) if !self.names_members() => Some(shape),
            Member::Extra(_) | Member::Absent => None,
        }
    }

    /// Whether an object may stand here, and nothing is said of its keys.
    fn is_free_form(&self) -> bool {
        let types: Vec<_> = (self.keyword("type"))
            .flat_map(|names| names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice))
            .filter(|name| *name != "array")
            .collect();
        let is_closed = self.names_members()
            || self.keyword("additionalProperties").next().is_some()
            || self.schemas.iter().any(|schema| **schema == false);
        !is_closed && (types.is_empty() || types.iter().any(|name| *name == "object"))
    }

    fn keyword(&self, name: &'static str) -> impl Iterator<Item = &'a Value> {
        self.schemas.iter().filter_map(move |schema| schema.get(name))
    }
}
