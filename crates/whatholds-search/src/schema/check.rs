//! Checks a value against a schema, in a number of steps that is linear in the two.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Map, Number, Value};

use super::graph::{Bound, Graph, Node, NodeId, identity};
use super::{formats, join};

const STEPS_AT_LEAST: usize = 20_000;
const STEPS_FOR_EACH_NODE: usize = 16;
const STEPS_FOR_EACH_VALUE: usize = 256;
const DEEPEST: usize = 200;

/// Why a value does not fit its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    /// The argument, as a policy names it. It is empty for the call as a whole.
    pub path: String,
    pub(super) problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    /// The value breaks this keyword.
    Breaks(&'static str),
    /// The object lacks this key.
    Lacks(String),
    TooFewProperties,
    Forbidden,
    TooLarge,
    /// It fits the schema, but not the policy.
    OverLimit,
}

impl Misfit {
    pub fn over_limit(path: String) -> Self {
        Self { path, problem: Problem::OverLimit }
    }

    pub(super) fn new(problem: Problem) -> Self {
        Self { path: String::new(), problem }
    }

    /// The same misfit, seen from further out.
    pub(super) fn within(self, path: &str) -> Self {
        let path = if self.path.is_empty() { path.to_owned() } else { join(path, &self.path) };
        Self { path, ..self }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(out, "the call ")?,
            path => write!(out, "`{path}` ")?,
        }
        match &self.problem {
            Problem::Breaks(keyword) => write!(out, "does not meet its schema's `{keyword}`"),
            Problem::Lacks(key) => write!(out, "lacks `{key}`, which its schema requires"),
            Problem::TooFewProperties => write!(out, "does not meet its schema's `minProperties`"),
            Problem::OverLimit => write!(out, "does not meet its limit in the policy"),
            Problem::Forbidden => write!(out, "is not allowed by the schema"),
            Problem::TooLarge => write!(out, "has a schema that asks for too much to work through"),
        }
    }
}

impl std::error::Error for Misfit {}

type Checked = Result<(), Misfit>;

pub(super) fn check(graph: &Graph, schemas: &[NodeId], value: &Value) -> Checked {
    let steps_left =
        STEPS_AT_LEAST + STEPS_FOR_EACH_NODE * graph.size() + STEPS_FOR_EACH_VALUE * size(value);
    let mut checker = Checker { graph, steps_left, depth: 0 };
    let checked = schemas.iter().try_for_each(|id| checker.value(*id, value));
    // Under a `not`, giving up would otherwise pass for success.
    if checker.steps_left == 0 { Err(Misfit::new(Problem::TooLarge)) } else { checked }
}

struct Checker<'a> {
    graph: &'a Graph,
    steps_left: usize,
    depth: usize,
}

impl Checker<'_> {
    fn value(&mut self, id: NodeId, value: &Value) -> Checked {
        self.steps_left = if self.depth < DEEPEST { self.steps_left.saturating_sub(1) } else { 0 };
        if self.steps_left == 0 {
            return Err(Misfit::new(Problem::TooLarge));
        }
        self.depth += 1;
        let checked = self.keywords(self.graph.node(id), value);
        self.depth -= 1;
        checked
    }

    fn fits(&mut self, id: NodeId, value: &Value) -> bool {
        self.value(id, value).is_ok()
    }

    fn keywords(&mut self, node: &Node, value: &Value) -> Checked {
        if node.is_false {
            return Err(Misfit::new(Problem::Forbidden));
        }
        if node.nullable && value.is_null() {
            return Ok(());
        }
        meets("type", node.types.is_empty() || node.types.iter().any(|kind| kind.holds(value)))?;
        meets(
            "enum",
            node.options.is_empty() || node.option_identities.contains(&identity(value)),
        )?;
        match value {
            Value::Number(number) => check_number(node, number)?,
            Value::String(text) => check_text(node, text)?,
            Value::Array(items) => self.list(node, items)?,
            Value::Object(keys) => self.object(node, keys)?,
            Value::Null | Value::Bool(_) => {}
        }
        self.combinations(node, value)
    }

    fn combinations(&mut self, node: &Node, value: &Value) -> Checked {
        node.reference.iter().chain(&node.all_of).try_for_each(|id| self.value(*id, value))?;
        if !node.any_of.is_empty() {
            meets("anyOf", node.any_of.iter().any(|id| self.fits(*id, value)))?;
        }
        if !node.one_of.is_empty() {
            meets("oneOf", node.one_of.iter().filter(|id| self.fits(**id, value)).count() == 1)?;
        }
        meets("not", node.not.is_none_or(|id| !self.fits(id, value)))?;
        node.conditions.iter().try_for_each(|condition| {
            let holds = self.fits(condition.test, value);
            let outcome = if holds { condition.then } else { condition.otherwise };
            outcome.map_or(Ok(()), |id| self.value(id, value))
        })
    }

    fn list(&mut self, node: &Node, items: &[Value]) -> Checked {
        meets("minItems", items.len() >= node.item_count.least)?;
        meets("maxItems", node.item_count.holds(items.len()))?;
        for (index, item) in items.iter().enumerate() {
            let Some(id) = node.members.get(index).copied().or(node.items) else { break };
            self.value(id, item)?;
        }
        if node.unique_items {
            let distinct: BTreeSet<_> = items.iter().map(identity).collect();
            meets("uniqueItems", distinct.len() == items.len())?;
        }
        let Some((id, count)) = node.contains else { return Ok(()) };
        meets("contains", count.holds(items.iter().filter(|item| self.fits(id, item)).count()))
    }

    fn object(&mut self, node: &Node, keys: &Map<String, Value>) -> Checked {
        if let Some(key) = node.required.iter().find(|key| !keys.contains_key(*key)) {
            return Err(Misfit::new(Problem::Lacks(key.clone())));
        }
        if keys.len() < node.property_count.least {
            return Err(Misfit::new(Problem::TooFewProperties));
        }
        meets("maxProperties", node.property_count.holds(keys.len()))?;
        for (key, value) in keys {
            if let Some(id) = node.property_names {
                meets("propertyNames", self.fits(id, &key.as_str().into()))?;
            }
            for id in node.schemas_of(key) {
                self.value(id, value).map_err(|misfit| misfit.within(key))?;
            }
        }
        Ok(())
    }
}

fn check_number(node: &Node, number: &Number) -> Checked {
    let is_inside = |bound: &Bound, side| match compare(number, &bound.number) {
        Some(Ordering::Equal) => !bound.is_exclusive,
        order => order == Some(side),
    };
    meets("minimum", node.lower.iter().all(|bound| is_inside(bound, Ordering::Greater)))?;
    meets("maximum", node.upper.iter().all(|bound| is_inside(bound, Ordering::Less)))?;
    meets("multipleOf", node.multiple_of.is_none_or(|step| is_multiple(number, step)))
}

/// Whole numbers are compared exactly, since a float cannot tell large neighbours apart.
fn compare(one: &Number, other: &Number) -> Option<Ordering> {
    let exact = |number: &Number| {
        let float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 1e38);
        number.as_i128().or(float.map(|float| float as i128))
    };
    match exact(one).zip(exact(other)) {
        Some((one, other)) => Some(one.cmp(&other)),
        None => one.as_f64()?.partial_cmp(&other.as_f64()?),
    }
}

/// As decimals: 0.3 is a multiple of 0.1, although their floats do not divide.
fn is_multiple(number: &Number, step: f64) -> bool {
    if let Some(whole) = number.as_i128().filter(|_| step.fract() == 0.0) {
        return whole % step as i128 == 0;
    }
    number
        .as_f64()
        .map(|number| number / step)
        .is_some_and(|steps| (steps - steps.round()).abs() <= steps.abs() * 4.0 * f64::EPSILON)
}

fn check_text(node: &Node, text: &str) -> Checked {
    let length = text.chars().count();
    meets("minLength", length >= node.length.least)?;
    meets("maxLength", node.length.holds(length))?;
    meets("format", node.format.as_ref().is_none_or(|format| formats::holds(format, text)))?;
    meets("pattern", node.pattern.as_ref().is_none_or(|pattern| pattern.matches(text)))
}

fn meets(keyword: &'static str, holds: bool) -> Checked {
    if holds { Ok(()) } else { Err(Misfit::new(Problem::Breaks(keyword))) }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(keys) => keys.values().map(size).sum(),
        _ => 0,
    }
}
