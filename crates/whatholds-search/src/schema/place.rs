//! Every schema that applies to one value of a call.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::check::{Misfit, Problem, check};
use super::graph::{Count, Graph, Node, NodeId, Type};

#[derive(Clone)]
pub struct Place {
    pub graph: Arc<Graph>,
    /// The schemas that a value must meet, with the alternatives that were taken first.
    schemas: Vec<NodeId>,
    /// Those, with all that their `$ref`s and `allOf`s bring in.
    nodes: Vec<NodeId>,
    /// The unions in which no alternative has been taken yet.
    pub unions: Vec<Arc<[NodeId]>>,
    /// The type that was taken from a list of them.
    taken_type: Option<Type>,
    /// The definitions that the latest schemas refer to.
    pub references: Vec<NodeId>,
}

impl Place {
    pub fn new(graph: &Arc<Graph>, schemas: &[NodeId]) -> Self {
        let anything = Self {
            graph: Arc::clone(graph),
            schemas: Vec::new(),
            nodes: Vec::new(),
            unions: Vec::new(),
            taken_type: None,
            references: Vec::new(),
        };
        anything.taking(schemas, 0)
    }

    /// This place with further schemas, which settle its first `settled` unions.
    pub fn taking(&self, schemas: &[NodeId], settled: usize) -> Self {
        let (mut nodes, mut references) = (Vec::new(), Vec::new());
        let mut seen: BTreeSet<_> = self.nodes.iter().copied().collect();
        let mut pending: Vec<_> = schemas.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let node = self.graph.node(id);
                nodes.push(id);
                references.extend(node.reference);
                pending.extend(node.reference.iter().chain(&node.all_of).rev());
            }
        }
        let added = nodes.iter().flat_map(|id| &self.graph.node(*id).unions);
        Self {
            graph: Arc::clone(&self.graph),
            schemas: [schemas, &self.schemas].concat(),
            unions: added.chain(self.unions.iter().skip(settled)).cloned().collect(),
            nodes: [nodes.as_slice(), &self.nodes].concat(),
            taken_type: self.taken_type,
            references,
        }
    }

    pub fn taking_type(&self, kind: Type) -> Self {
        Self { taken_type: Some(kind), references: Vec::new(), ..self.clone() }
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.nodes.iter().map(|id| self.graph.node(*id))
    }

    pub fn count(&self, of: impl Fn(&Node) -> Count) -> Count {
        self.nodes().map(of).fold(Count::default(), Count::and)
    }

    /// The types that all of its schemas allow, or `None` if none of them names any.
    pub fn types(&self) -> Option<Vec<Type>> {
        let shared = |one: Type, other: &Type| match (one, *other) {
            (Type::Integer, Type::Number) | (Type::Number, Type::Integer) => Some(Type::Integer),
            (one, other) => (one == other).then_some(one),
        };
        let named = self.nodes().map(|node| node.types.clone()).filter(|types| !types.is_empty());
        self.taken_type.map(|kind| vec![kind]).or_else(|| {
            named.reduce(|kept, others| {
                let keep = |kind| match others.contains(&kind) {
                    true => Some(kind),
                    false => others.iter().find_map(|other| shared(kind, other)),
                };
                kept.into_iter().filter_map(keep).collect()
            })
        })
    }

    /// The place of a key's value. A schema that closes the object does not hide a key that another
    /// names, since such a tool usually takes it all the same.
    pub fn of_key(&self, key: &str) -> Self {
        let is_closing = |node: &Node, id| node.other_properties == Some(id) && self.is_false(id);
        let schemas = self.nodes().flat_map(|node| {
            node.schemas_of(key).into_iter().filter(move |id| !is_closing(node, *id))
        });
        Self::new(&self.graph, &schemas.collect::<Vec<_>>())
    }

    /// The place of a list's item.
    pub fn of_item(&self, index: usize) -> Self {
        let schemas =
            self.nodes().filter_map(|node| node.members.get(index).copied().or(node.items));
        Self::new(&self.graph, &schemas.collect::<Vec<_>>())
    }

    /// Whether a schema says that the object takes keys beyond those that it names.
    pub fn offers_other_keys(&self) -> bool {
        self.nodes().any(|node| {
            let by_pattern = node.pattern_properties.iter().map(|(_, id)| *id);
            by_pattern.chain(node.other_properties).any(|id| !self.is_false(id))
        })
    }

    fn is_false(&self, id: NodeId) -> bool {
        self.graph.node(id).is_false
    }

    pub fn check(&self, value: &Value) -> Result<(), Misfit> {
        check(&self.graph, &self.schemas, value)
    }

    /// The same, but a value of another type in the schema's list belongs to another place.
    pub fn check_branch(&self, value: &Value) -> Result<(), Misfit> {
        match self.taken_type {
            Some(kind) if !kind.holds(value) => Err(Misfit::new(Problem::Breaks("type"))),
            _ => self.check(value),
        }
    }

    /// A value that holds nothing, if one fits.
    pub fn empty_value(&self) -> Option<Value> {
        let empty = [Value::Null, Value::Array(Vec::new()), Value::Object(Default::default())];
        empty.into_iter().find(|value| self.check(value).is_ok())
    }
}

/// Every place shares the graph, which would drown the rest.
impl fmt::Debug for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Place").field(&self.schemas).finish()
    }
}
