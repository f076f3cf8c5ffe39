//! Unfolds a JSON Schema into a [`Shape`].

use serde_json::{Map, Value};

use super::sample::Limits;
use super::shape::Property;
use super::{Leaf, LeafType, Shape};

const MOST_NODES: usize = 20_000;
/// The most values that `minItems` can ask for, in one list and all the lists inside it.
const LARGEST_LIST: usize = 64;
const DEEPEST: usize = 24;
/// How often one definition is opened on the way to a leaf.
const MOST_REPEATS: usize = 2;

type Keywords = Map<String, Value>;

impl Shape {
    pub fn of(parameters: &Value) -> Self {
        let within = |depth| {
            let mut reader = Reader { root: parameters, open: Vec::new(), nodes: 0 };
            let shape = reader.shape(parameters, depth);
            (reader.nodes <= MOST_NODES).then_some(shape)
        };
        (1..=DEEPEST).rev().find_map(within).flatten().unwrap_or(Self::Object(Vec::new()))
    }
}

struct Reader<'a> {
    root: &'a Value,
    /// The references that are being followed.
    open: Vec<String>,
    nodes: usize,
}

impl Reader<'_> {
    /// `None` for a schema that allows no value but null, or lies past a limit.
    fn shape(&mut self, schema: &Value, depth: usize) -> Option<Shape> {
        let depth = depth.checked_sub(1)?;
        let open = self.open.len();
        let mut keywords = Keywords::new();
        let shape = self
            .gather(schema, &mut keywords, DEEPEST)
            .and_then(|()| self.choices(keywords, depth));
        self.open.truncate(open);
        shape
    }

    /// Adds a schema's keywords, with those of its `$ref` and `allOf`.
    fn gather(&mut self, schema: &Value, into: &mut Keywords, depth: usize) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        self.nodes += 1;
        if self.nodes > MOST_NODES || *schema == false {
            return None;
        }
        let Some(keywords) = schema.as_object() else { return Some(()) };
        merge(into, keywords);
        if let Some(reference) = keywords.get("$ref").and_then(Value::as_str) {
            if self.open.iter().filter(|open| *open == reference).count() >= MOST_REPEATS {
                return None;
            }
            self.open.push(reference.to_owned());
            if let Some(target) = reference.strip_prefix('#').and_then(|at| self.root.pointer(at)) {
                self.gather(target, into, depth)?;
            }
        }
        items(keywords, "allOf").iter().try_for_each(|part| self.gather(part, into, depth))
    }

    fn choices(&mut self, mut keywords: Keywords, depth: usize) -> Option<Shape> {
        let alternatives = match keywords.remove("anyOf").or_else(|| keywords.remove("oneOf")) {
            Some(Value::Array(alternatives)) => alternatives,
            _ => match keywords.remove("type") {
                Some(Value::Array(names)) => {
                    names.into_iter().map(|name| serde_json::json!({ "type": name })).collect()
                }
                name => return self.typed(name.as_ref().and_then(Value::as_str), &keywords, depth),
            },
        };
        let with_shared = |alternative| serde_json::json!({ "allOf": [alternative, keywords] });
        let mut shapes: Vec<Shape> = alternatives
            .into_iter()
            .filter_map(|alternative| self.shape(&with_shared(alternative), depth))
            .collect();
        if shapes.len() > 1 { Some(Shape::Either(shapes)) } else { shapes.pop() }
    }

    fn typed(&mut self, name: Option<&str>, keywords: &Keywords, depth: usize) -> Option<Shape> {
        let name = name.map(str::to_ascii_lowercase);
        let properties = keywords.get("properties").and_then(Value::as_object);
        match (name.as_deref(), properties) {
            (Some("null"), _) => None,
            (Some("object") | None, Some(properties)) => {
                Some(self.object(properties, items(keywords, "required"), depth))
            }
            (Some("array"), _) => self.list(keywords, depth),
            (None, _) if keywords.contains_key("items") => self.list(keywords, depth),
            (name, _) => Some(Shape::Leaf(Box::new(leaf(name, keywords)))),
        }
    }

    fn object(&mut self, properties: &Keywords, required: &[Value], depth: usize) -> Shape {
        let property = |(name, schema): (&String, &Value)| {
            let required = required.iter().any(|needed| needed == name);
            Some(Property { name: name.clone(), required, shape: self.shape(schema, depth)? })
        };
        Shape::Object(properties.iter().filter_map(property).collect())
    }

    /// A tuple is read as a list of any of its members.
    fn list(&mut self, keywords: &Keywords, depth: usize) -> Option<Shape> {
        let item = match keywords.get("prefixItems").or(keywords.get("items")) {
            Some(members @ Value::Array(_)) => &serde_json::json!({ "anyOf": members }),
            Some(item) => item,
            None => &Value::Bool(true),
        };
        let fewest = keywords.get("minItems").and_then(Value::as_u64).unwrap_or(0) as usize;
        let item = self.shape(item, depth)?;
        let length = fewest.min(LARGEST_LIST / item.weight()).max(1);
        Some(Shape::List { item: Box::new(item), length })
    }
}

/// The first schema to give a keyword wins, but properties and their requirements add up.
fn merge(into: &mut Keywords, keywords: &Keywords) {
    let followed = ["$ref", "allOf", "$defs", "definitions"];
    for (key, value) in keywords.iter().filter(|(key, _)| !followed.contains(&key.as_str())) {
        match (key.as_str(), into.get_mut(key), value) {
            ("required", Some(Value::Array(held)), Value::Array(more)) => held.extend(more.clone()),
            ("properties", Some(Value::Object(held)), Value::Object(more)) => {
                for (name, schema) in more {
                    let both = held
                        .remove(name)
                        .map(|first| serde_json::json!({ "allOf": [first, schema] }));
                    held.insert(name.clone(), both.unwrap_or_else(|| schema.clone()));
                }
            }
            (_, Some(_), _) => {}
            (_, None, _) => drop(into.insert(key.clone(), value.clone())),
        }
    }
}

fn items<'a>(keywords: &'a Keywords, key: &str) -> &'a [Value] {
    keywords.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn leaf(type_name: Option<&str>, keywords: &Keywords) -> Leaf {
    let text = |key: &str| keywords.get(key).and_then(Value::as_str).map(str::to_owned);
    let listed = keywords.get("const").map_or(items(keywords, "enum"), std::slice::from_ref);
    let kind = match type_name {
        Some("string") => LeafType::String,
        Some("integer") => LeafType::Integer,
        Some("number") => LeafType::Number,
        Some("boolean") => LeafType::Boolean,
        Some("object") => LeafType::Object,
        _ => LeafType::Any,
    };
    Leaf {
        kind,
        format: text("format"),
        options: listed.iter().filter(|option| !option.is_null()).cloned().collect(),
        description: text("description"),
        limits: Limits::of(keywords),
    }
}
