//! What a tool's JSON Schema says of each place in its arguments. This is no validator: types and ranges
//! are the tool's business.
//!
//! Every branch of a union counts. Working out one place reads each part of the schema at most once,
//! however its references loop or branch, and a place is worked out once, when it is first entered.

mod room;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

/// Keywords whose schemas describe the same place. Lists count, since paths pass through them.
const SAME_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "then", "else", "items", "prefixItems"];

/// Keywords for the items of a list that the others leave out. `false` there says nothing of the others.
const OTHER_ITEMS: [&str; 2] = ["additionalItems", "unevaluatedItems"];

/// Every schema that may describe one place in the arguments. With none, anything may stand there.
pub(crate) struct Shape<'a> {
    document: Rc<Document<'a>>,
    schemas: Vec<&'a Value>,
    /// Those of them that the enclosing object gives it, which bring in the others.
    entered_by: Vec<&'a Value>,
    named: OnceCell<BTreeMap<&'a str, OnceCell<Shape<'a>>>>,
    extra: OnceCell<Option<Box<Shape<'a>>>>,
    formats: OnceCell<BTreeSet<&'a str>>,
    names_members: bool,
}

/// What a shape says of one key.
pub(crate) enum Member<'s, 'a> {
    Named(&'s Shape<'a>),
    /// It is not named, but the object takes other keys.
    Extra(&'s Shape<'a>),
    Absent,
}

impl<'a> Shape<'a> {
    pub fn of(parameters: Option<&'a Value>) -> Self {
        let root = parameters.unwrap_or(&Value::Null);
        let document = Rc::new(Document { root, anchors: OnceCell::new() });
        Self::gather(&document, parameters.into_iter().collect())
    }

    fn gather(document: &Rc<Document<'a>>, mut pending: Vec<&'a Value>) -> Self {
        let (entered_by, mut schemas) = (pending.clone(), Vec::new());
        let mut seen = FxHashSet::default();
        while let Some(schema) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(schema)) {
                continue;
            }
            if let Value::Array(alternatives) = schema {
                pending.extend(alternatives);
                continue;
            }
            for (keyword, inner) in schema.as_object().into_iter().flatten() {
                match (keyword.as_str(), inner) {
                    // A reference that leads nowhere admits no key.
                    ("$ref" | "$dynamicRef", Value::String(target)) => {
                        pending.push(document.resolve(target).unwrap_or(&Value::Bool(false)));
                    }
                    ("dependentSchemas" | "dependencies", Value::Object(cases)) => {
                        pending.extend(cases.values().filter(|case| case.is_object()));
                    }
                    (keyword, Value::Object(_)) if OTHER_ITEMS.contains(&keyword) => {
                        pending.push(inner);
                    }
                    (keyword, _) if SAME_PLACE.contains(&keyword) => pending.push(inner),
                    _ => {}
                }
            }
            schemas.push(schema);
        }
        Self {
            document: document.clone(),
            names_members: schemas.iter().any(|schema| schema.get("properties").is_some()),
            schemas,
            entered_by,
            named: OnceCell::new(),
            extra: OnceCell::new(),
            formats: OnceCell::new(),
        }
    }

    pub fn member(&self, key: &str) -> Member<'_, 'a> {
        match self.named().get(key) {
            Some(shape) => Member::Named(shape.get_or_init(|| self.named_member(key))),
            None => match self.extra.get_or_init(|| self.extra_member()) {
                Some(shape) => Member::Extra(shape),
                None => Member::Absent,
            },
        }
    }

    /// Each key that some branch names.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.named().keys().copied()
    }

    fn named(&self) -> &BTreeMap<&'a str, OnceCell<Self>> {
        self.named.get_or_init(|| {
            let names = self.keyword("properties").filter_map(Value::as_object).flat_map(Map::keys);
            names.map(|name| (name.as_str(), OnceCell::new())).collect()
        })
    }

    pub fn schemas(&self) -> &[&'a Value] {
        &self.schemas
    }

    /// Whether some branch takes more than listed values, booleans and objects with named members.
    pub fn takes_unlisted_values(&self) -> bool {
        room::is_in_any(&self.document, &self.entered_by)
    }

    /// The place that these keys lead to, if the schema has it.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |shape, key| match shape.member(key) {
            Member::Named(inner) | Member::Extra(inner) => Some(inner),
            Member::Absent => None,
        })
    }

    /// Each `format` that some branch gives this place.
    pub fn formats(&self) -> impl Iterator<Item = &'a str> {
        let gather = || self.keyword("format").filter_map(Value::as_str).collect();
        self.formats.get_or_init(gather).iter().copied()
    }

    pub fn names_members(&self) -> bool {
        self.names_members
    }

    /// Whether a call could hold this guarded path without an unknown argument.
    pub fn admits(&self, path: &str) -> bool {
        // Every call checks every guard, so the last place is not worked out.
        self.named().contains_key(path)
            || self.step(path).is_some()
            || (path.split_once('.'))
                .is_some_and(|(first, rest)| self.step(first).is_some_and(|it| it.admits(rest)))
    }

    fn step(&self, key: &str) -> Option<&Self> {
        match self.member(key) {
            Member::Named(shape) => Some(shape),
            Member::Extra(shape) if !self.names_members => Some(shape),
            Member::Extra(_) | Member::Absent => None,
        }
    }

    /// A branch that does not name the key may still take it as an extra.
    fn named_member(&self, key: &str) -> Self {
        let mut found = Vec::new();
        for schema in &self.schemas {
            match schema.get("properties").and_then(|names| names.get(key)) {
                Some(named) => found.push(named),
                None => found.extend(extras(schema)),
            }
        }
        Self::gather(&self.document, found)
    }

    fn extra_member(&self) -> Option<Box<Self>> {
        let found: Vec<_> = self.schemas.iter().flat_map(|schema| extras(schema)).collect();
        (!found.is_empty() || self.is_free_form())
            .then(|| Box::new(Self::gather(&self.document, found)))
    }

    /// Whether an object may stand here, and nothing is said of its keys.
    fn is_free_form(&self) -> bool {
        let types = self.schemas.iter().flat_map(|schema| type_names(schema));
        let types: Vec<_> = types.filter(|name| !is_type(name, "array")).collect();
        let is_closed = self.names_members
            || self.keyword("additionalProperties").next().is_some()
            || self.schemas.iter().any(|schema| **schema == false);
        !is_closed && (types.is_empty() || types.iter().any(|name| is_type(name, "object")))
    }

    fn keyword(&self, name: &'static str) -> impl Iterator<Item = &'a Value> {
        self.schemas.iter().filter_map(move |schema| schema.get(name))
    }
}

fn type_names(schema: &Value) -> &[Value] {
    match schema.get("type") {
        Some(Value::Array(names)) => names,
        name => name.map_or(&[], std::slice::from_ref),
    }
}

/// Gemini writes types in capitals.
fn is_type(name: &Value, wanted: &str) -> bool {
    name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
}

/// The schemas of the keys that an object takes without naming them.
fn extras(schema: &Value) -> impl Iterator<Item = &Value> {
    let patterns = schema.get("patternProperties").and_then(Value::as_object);
    (schema.get("additionalProperties").or(schema.get("unevaluatedProperties")).into_iter())
        .chain(patterns.into_iter().flat_map(Map::values))
        .filter(|extra| **extra != false)
}

/// One tool's whole schema, in which references are looked up.
struct Document<'a> {
    root: &'a Value,
    anchors: OnceCell<BTreeMap<String, &'a Value>>,
}

impl<'a> Document<'a> {
    fn resolve(&self, target: &str) -> Option<&'a Value> {
        let pointer = target.strip_prefix('#').and_then(|pointer| {
            (self.root.pointer(pointer))
                .or_else(|| self.root.pointer(&percent_decode_str(pointer).decode_utf8_lossy()))
        });
        pointer.or_else(|| self.anchors.get_or_init(|| anchors(self.root)).get(target).copied())
    }
}

/// The schemas that have a name of their own, by the reference that leads to each.
fn anchors(root: &Value) -> BTreeMap<String, &Value> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![root]);
    while let Some(value) = pending.pop() {
        for (keyword, prefix) in [("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")] {
            if let Some(name) = value.get(keyword).and_then(Value::as_str) {
                found.insert(format!("{prefix}{name}"), value);
            }
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(Map::values));
    }
    found
}
