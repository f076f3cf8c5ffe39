//! A schema's keywords as typed nodes, with its references resolved. It is linear in the schema.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Number, Value};

use super::pattern::Pattern;

#[derive(Debug)]
pub struct Graph {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// One schema object. An empty list or `None` stands for a keyword that is absent.
#[derive(Debug, Default)]
pub struct Node {
    pub is_false: bool,
    pub types: Vec<Type>,
    /// OpenAPI's way to allow null.
    pub nullable: bool,
    pub options: Vec<Value>,
    /// The [`identity`] of each option.
    pub option_identities: BTreeSet<String>,
    /// Its `default` and `examples`.
    pub suggestions: Vec<Value>,
    pub description: Option<String>,

    pub lower: Vec<Bound>,
    pub upper: Vec<Bound>,
    pub multiple_of: Option<f64>,

    pub length: Count,
    pub format: Option<String>,
    pub pattern: Option<Arc<Pattern>>,

    pub members: Vec<NodeId>,
    /// Whether a tuple's members are all written alike.
    pub has_like_members: bool,
    pub items: Option<NodeId>,
    pub item_count: Count,
    pub unique_items: bool,
    pub contains: Option<(NodeId, Count)>,

    pub properties: Option<BTreeMap<String, NodeId>>,
    /// `None` for a pattern that cannot be read.
    pub pattern_properties: Vec<(Option<Arc<Pattern>>, NodeId)>,
    pub other_properties: Option<NodeId>,
    pub property_names: Option<NodeId>,
    pub required: Vec<String>,
    pub property_count: Count,

    pub reference: Option<NodeId>,
    pub has_broken_reference: bool,
    pub all_of: Vec<NodeId>,
    pub any_of: Vec<NodeId>,
    pub one_of: Vec<NodeId>,
    pub not: Option<NodeId>,
    pub conditions: Vec<Condition>,
    /// The alternatives of its `anyOf`, its `oneOf`, and each condition that describes values.
    pub unions: Vec<Arc<[NodeId]>>,
}

#[derive(Debug)]
pub struct Bound {
    pub number: Number,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub least: usize,
    pub most: Option<usize>,
}

/// An `if`, or a dependency on a key.
#[derive(Debug)]
pub struct Condition {
    pub test: NodeId,
    pub then: Option<NodeId>,
    pub otherwise: Option<NodeId>,
}

impl Graph {
    pub const ROOT: NodeId = NodeId(0);

    pub fn of(root: &Value) -> Self {
        let mut reader = Reader {
            root,
            named: named_schemas(root),
            nodes: Vec::new(),
            ids: HashMap::new(),
            pending: Vec::new(),
            patterns: HashMap::new(),
        };
        reader.id(root);
        while let Some((id, keywords)) = reader.pending.pop() {
            reader.nodes[id.0] = reader.node(keywords);
        }
        Self { nodes: reader.nodes }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }
}

impl Node {
    /// The schemas that it gives to the value of this key.
    pub fn schemas_of(&self, key: &str) -> Vec<NodeId> {
        let named = self.properties.as_ref().and_then(|properties| properties.get(key));
        let matched = (self.pattern_properties.iter())
            .filter(|(pattern, _)| pattern.as_ref().is_some_and(|pattern| pattern.matches(key)));
        let mut found: Vec<_> = named.copied().into_iter().chain(matched.map(|by| by.1)).collect();
        if found.is_empty() && self.pattern_properties.iter().all(|by| by.0.is_some()) {
            found.extend(self.other_properties);
        }
        found
    }
}

impl Type {
    /// Gemini writes these in capitals.
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => return None,
        })
    }

    pub fn holds(self, value: &Value) -> bool {
        match self {
            Self::Null => value.is_null(),
            Self::Boolean => value.is_boolean(),
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Number => value.is_number(),
            Self::String => value.is_string(),
            Self::Array => value.is_array(),
            Self::Object => value.is_object(),
        }
    }
}

impl Count {
    pub fn holds(self, count: usize) -> bool {
        count >= self.least && self.most.is_none_or(|most| count <= most)
    }

    pub fn and(self, other: Self) -> Self {
        let most = self.most.into_iter().chain(other.most).min();
        Self { least: self.least.max(other.least), most }
    }
}

/// The same text for values that JSON Schema holds equal, such as `1` and `1.0`.
pub fn identity(value: &Value) -> String {
    match value {
        // Adding zero turns -0 into 0.
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map_or_else(|| number.to_string(), |float| (float + 0.0).to_string())
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(identity).collect::<Vec<_>>().join(","))
        }
        Value::Object(keys) => {
            let entries = keys.iter().map(|(key, value)| format!("{key:?}:{}", identity(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        other => other.to_string(),
    }
}

type Keywords = Map<String, Value>;

struct Reader<'a> {
    root: &'a Value,
    named: HashMap<String, &'a Value>,
    nodes: Vec<Node>,
    /// By address, so that a definition is read once however often it is used.
    ids: HashMap<*const Value, NodeId>,
    pending: Vec<(NodeId, &'a Keywords)>,
    patterns: HashMap<&'a str, Option<Arc<Pattern>>>,
}

impl<'a> Reader<'a> {
    fn id(&mut self, schema: &'a Value) -> NodeId {
        if let Some(id) = self.ids.get(&std::ptr::from_ref(schema)) {
            return *id;
        }
        let id = self.add(Node { is_false: *schema == false, ..Node::default() });
        self.ids.insert(schema, id);
        self.pending.extend(schema.as_object().map(|keywords| (id, keywords)));
        id
    }

    fn ids(&mut self, schemas: &'a [Value]) -> Vec<NodeId> {
        schemas.iter().map(|schema| self.id(schema)).collect()
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    fn pattern(&mut self, source: &'a str) -> Option<Arc<Pattern>> {
        self.patterns.entry(source).or_insert_with(|| Pattern::new(source).map(Arc::new)).clone()
    }

    fn node(&mut self, keywords: &'a Keywords) -> Node {
        let mut node = plain_keywords(keywords);
        node.pattern = text(keywords, "pattern").and_then(|source| self.pattern(source));
        self.list_keywords(keywords, &mut node);
        self.object_keywords(keywords, &mut node);
        self.combining_keywords(keywords, &mut node);
        node
    }

    fn list_keywords(&mut self, keywords: &'a Keywords, node: &mut Node) {
        let (members, rest) = match keywords.get("items") {
            Some(Value::Array(members)) => (members.as_slice(), keywords.get("additionalItems")),
            rest => (list(keywords, "prefixItems"), rest),
        };
        node.members = self.ids(members);
        node.has_like_members = (members.iter().chain(rest.filter(|rest| **rest != false)))
            .all(|member| Some(member) == members.first());
        node.items = rest.map(|schema| self.id(schema));
        let least = size(keywords, "minContains").unwrap_or(1);
        let count = Count { least, most: size(keywords, "maxContains") };
        node.contains = keywords.get("contains").map(|schema| (self.id(schema), count));
    }

    fn object_keywords(&mut self, keywords: &'a Keywords, node: &mut Node) {
        node.properties = keywords.get("properties").and_then(Value::as_object).map(|named| {
            named.iter().map(|(name, schema)| (name.clone(), self.id(schema))).collect()
        });
        node.pattern_properties = entries(keywords, "patternProperties")
            .map(|(source, schema)| (self.pattern(source), self.id(schema)))
            .collect();
        node.other_properties = keywords.get("additionalProperties").map(|schema| self.id(schema));
        node.property_names = keywords.get("propertyNames").map(|schema| self.id(schema));
    }

    fn combining_keywords(&mut self, keywords: &'a Keywords, node: &mut Node) {
        let references = ["$ref", "$dynamicRef", "$recursiveRef"];
        if let Some(reference) = references.iter().find_map(|key| text(keywords, key)) {
            node.reference = self.resolve(reference).map(|target| self.id(target));
            node.has_broken_reference = node.reference.is_none();
        }
        node.all_of = self.ids(list(keywords, "allOf"));
        node.any_of = self.ids(list(keywords, "anyOf"));
        node.one_of = self.ids(list(keywords, "oneOf"));
        node.not = keywords.get("not").map(|schema| self.id(schema));
        let unions = [&node.any_of, &node.one_of].into_iter().filter(|union| !union.is_empty());
        node.unions = unions.map(|union| union.as_slice().into()).collect();

        if let Some(test) = keywords.get("if") {
            let outcomes = [keywords.get("then"), keywords.get("else")];
            let [then, otherwise] = outcomes.map(|schema| schema.map(|schema| self.id(schema)));
            let condition = Condition { test: self.id(test), then, otherwise };
            if outcomes.into_iter().flatten().any(describes_values) {
                let opposite = self.opposite(test);
                node.unions.push(self.branches(&condition, opposite));
            }
            node.conditions.push(condition);
        }
        let dependencies = ["dependentRequired", "dependentSchemas", "dependencies"];
        for (key, needs) in dependencies.iter().flat_map(|keyword| entries(keywords, keyword)) {
            let then = match needs {
                Value::Array(names) => self.add(Node { required: texts(names), ..Node::default() }),
                schema => self.id(schema),
            };
            let (required, types) = (vec![key.clone()], vec![Type::Object]);
            let test = self.add(Node { required, types, ..Node::default() });
            let condition = Condition { test, then: Some(then), otherwise: None };
            if describes_values(needs) {
                node.unions.push(self.branches(&condition, None));
            }
            node.conditions.push(condition);
        }
    }

    /// A condition as a union, with the case in which it does not hold first.
    fn branches(&mut self, condition: &Condition, opposite: Option<NodeId>) -> Arc<[NodeId]> {
        let cases = [[condition.otherwise, opposite], [condition.then, Some(condition.test)]];
        let both = |case: [Option<NodeId>; 2]| case.into_iter().flatten().collect();
        cases.map(|case| self.add(Node { all_of: both(case), ..Node::default() })).into()
    }

    /// For the usual test, which is about one property: that property with any other value.
    fn opposite(&mut self, test: &'a Value) -> Option<NodeId> {
        let properties = test.get("properties")?.as_object().filter(|named| named.len() == 1)?;
        let (name, schema) = properties.iter().next()?;
        let other = Node { not: Some(self.id(schema)), ..Node::default() };
        let properties = Some([(name.clone(), self.add(other))].into());
        let holds_when_absent = test.get("required").is_none();
        let required = holds_when_absent.then(|| name.clone()).into_iter().collect();
        Some(self.add(Node { properties, required, ..Node::default() }))
    }

    /// Only within the schema: nothing is ever fetched.
    fn resolve(&self, reference: &str) -> Option<&'a Value> {
        let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let document = if document.is_empty() { self.root } else { self.named.get(document)? };
        (document.pointer(fragment))
            .or_else(|| document.pointer(&percent_decode_str(fragment).decode_utf8_lossy()))
            .or_else(|| self.named.get(&format!("#{fragment}")).copied())
    }
}

/// The keywords that hold no further schema.
fn plain_keywords(keywords: &Keywords) -> Node {
    let count = |least, most| Count {
        least: size(keywords, least).unwrap_or(0),
        most: size(keywords, most),
    };
    let is_set = |key| keywords.get(key) == Some(&Value::Bool(true));
    let bounds = |inclusive, exclusive| {
        let bound = |key, is_exclusive| {
            Some(Bound { number: keywords.get(key)?.as_number()?.clone(), is_exclusive })
        };
        // Draft 4 has a flag where later drafts have a number.
        bound(inclusive, is_set(exclusive)).into_iter().chain(bound(exclusive, true)).collect()
    };
    let type_names = match keywords.get("type") {
        Some(Value::Array(names)) => names.as_slice(),
        name => name.map_or(&[][..], std::slice::from_ref),
    };
    let types = type_names.iter().map(|name| Type::named(name.as_str().unwrap_or("null")));
    let options = keywords.get("const").map_or(list(keywords, "enum"), std::slice::from_ref);
    let suggestions = list(keywords, "examples").iter().chain(keywords.get("default"));
    Node {
        types: types.collect::<Option<_>>().unwrap_or(Vec::new()),
        nullable: is_set("nullable"),
        options: options.to_vec(),
        option_identities: options.iter().map(identity).collect(),
        suggestions: suggestions.cloned().collect(),
        description: text(keywords, "description").map(str::to_owned),
        lower: bounds("minimum", "exclusiveMinimum"),
        upper: bounds("maximum", "exclusiveMaximum"),
        multiple_of: keywords.get("multipleOf").and_then(Value::as_f64).filter(|step| *step > 0.0),
        length: count("minLength", "maxLength"),
        format: text(keywords, "format").map(str::to_owned),
        item_count: count("minItems", "maxItems"),
        unique_items: is_set("uniqueItems"),
        required: texts(list(keywords, "required")),
        property_count: count("minProperties", "maxProperties"),
        ..Node::default()
    }
}

/// Whether it does more than ask for keys, which a call can gain after it is built.
fn describes_values(schema: &Value) -> bool {
    schema.as_object().is_some_and(|keywords| keywords.keys().any(|key| key != "required"))
}

/// The schemas that have an `$id` or an anchor, by the text that refers to them.
fn named_schemas(root: &Value) -> HashMap<String, &Value> {
    let mut named = HashMap::new();
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        let Some(keywords) = value.as_object() else { continue };
        pending.extend(keywords.values());
        for (key, mark) in [("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")] {
            if let Some(name) = text(keywords, key) {
                named.entry(format!("{mark}{}", name.trim_end_matches('#'))).or_insert(value);
            }
        }
    }
    named
}

fn text<'a>(keywords: &'a Keywords, key: &str) -> Option<&'a str> {
    keywords.get(key)?.as_str()
}

fn size(keywords: &Keywords, key: &str) -> Option<usize> {
    keywords.get(key)?.as_f64().filter(|size| *size >= 0.0).map(|size| size as usize)
}

fn list<'a>(keywords: &'a Keywords, key: &str) -> &'a [Value] {
    keywords.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn entries<'a>(
    keywords: &'a Keywords,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    keywords.get(key).and_then(Value::as_object).into_iter().flatten()
}

fn texts(values: &[Value]) -> Vec<String> {
    values.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
