//! What a schema says of one value.

use std::sync::Arc;

use serde_json::{Map, Value};
use whatholds_judge::Dice;

use super::Limits;
use super::check::Misfit;
use super::graph::Type;
use super::place::Place;

/// How many names are tried for a key that the schema leaves open.
const KEY_TRIES: usize = 8;
/// The most keys that `minProperties` can ask of a free-form object.
const MOST_KEYS: usize = 64;

/// One alternative of one argument.
#[derive(Clone, Debug, Default)]
pub struct Leaf {
    pub kind: LeafType,
    /// Such as `email` or `uri`.
    pub format: Option<String>,
    /// The values of `enum` or `const`, less null.
    pub options: Vec<Value>,
    pub description: Option<String>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LeafType {
    String,
    Integer,
    Number,
    Boolean,
    /// An object whose keys the schema does not name.
    Object,
    /// The schema gives no type.
    #[default]
    Any,
}

impl Leaf {
    pub(super) fn of(place: &Arc<Place>, kind: Option<Type>) -> Self {
        let listed = place.nodes().map(|node| &node.options).find(|options| !options.is_empty());
        let listed = listed.into_iter().flatten().filter(|option| !option.is_null());
        let (valid, invalid): (Vec<_>, _) =
            listed.cloned().partition(|option| place.check(option).is_ok());
        Self {
            kind: match kind {
                Some(Type::String) => LeafType::String,
                Some(Type::Integer) => LeafType::Integer,
                Some(Type::Number) => LeafType::Number,
                Some(Type::Boolean) => LeafType::Boolean,
                Some(Type::Object) => LeafType::Object,
                Some(Type::Null | Type::Array) | None => LeafType::Any,
            },
            format: place.nodes().find_map(|node| node.format.clone()),
            // A schema that contradicts itself still shows what its author meant.
            options: if valid.is_empty() { invalid } else { valid },
            description: place.nodes().find_map(|node| node.description.clone()),
            limits: Limits::of(place),
        }
    }

    /// Whether a value fits this alternative. For an argument in a list, the value is one item.
    pub fn accepts(&self, value: &Value) -> bool {
        self.check(value).is_ok()
    }

    pub(super) fn check(&self, value: &Value) -> Result<(), Misfit> {
        match &self.limits.place {
            Some(place) if self.options.is_empty() => place.check_branch(value),
            Some(place) => place.check(value),
            None => Ok(()),
        }
    }

    /// Every value that it takes, if it is an enum, a constant or a boolean.
    pub fn choices(&self) -> Vec<Value> {
        let mut choices = match self.kind {
            LeafType::Boolean if self.options.is_empty() => vec![false.into(), true.into()],
            _ => self.options.clone(),
        };
        choices.retain(|choice| self.accepts(choice));
        choices
    }

    /// The least and the greatest number that it takes, where it has them.
    pub fn bounds(&self) -> impl Iterator<Item = Value> {
        let written = |bound: f64| {
            if bound.fract() == 0.0 { Value::from(bound as i64) } else { bound.into() }
        };
        self.limits
            .least
            .into_iter()
            .chain(self.limits.most)
            .map(written)
            .filter(|bound| self.accepts(bound))
    }

    /// `wanted` if it fits, or else a value that does. `None` if no such value could be made.
    pub fn fit(&self, wanted: Value, dice: &mut Dice) -> Option<Value> {
        if self.accepts(&wanted) {
            return Some(wanted);
        }
        let text = match wanted {
            Value::String(text) => text,
            _ => dice.characters(b"bcdfghklmnprstvw", 8),
        };
        let made = match self.kind {
            _ if !self.options.is_empty() => dice.pick(&self.choices()).cloned(),
            LeafType::Boolean => dice.pick(&self.choices()).cloned(),
            LeafType::String => Some(self.limits.text(text, dice).into()),
            LeafType::Integer | LeafType::Number => Some(self.limits.number(dice)),
            LeafType::Object => self.free_object(dice),
            LeafType::Any => [self.limits.text(text, dice).into(), self.limits.number(dice)]
                .into_iter()
                .find(|value| self.accepts(value)),
        };
        let nodes = self.limits.place.iter().flat_map(|place| place.nodes());
        let suggested = nodes.flat_map(|node| &node.suggestions).filter(|it| !it.is_null());
        made.into_iter().chain(suggested.cloned()).find(|value| self.accepts(value))
    }

    /// An object with as few keys as it may have, each with a plain value.
    fn free_object(&self, dice: &mut Dice) -> Option<Value> {
        let place = self.limits.place.as_ref()?;
        let mut object = Map::new();
        for _ in 0..place.count(|node| node.property_count).least.min(MOST_KEYS) {
            let key = spare_key(place, |key| object.contains_key(key))?;
            let inner = Arc::new(place.of_key(&key));
            let kind = inner.types().and_then(|types| types.first().copied());
            let value = match kind {
                Some(Type::Object | Type::Array | Type::Null) => inner.empty_value(),
                _ => Self::of(&inner, kind).fit("value".into(), dice),
            };
            object.insert(key, value?);
        }
        Some(object.into())
    }
}

/// A key that an object takes although its schema does not name it.
pub(super) fn spare_key(place: &Place, is_taken: impl Fn(&str) -> bool) -> Option<String> {
    let names: Vec<_> = place.nodes().filter_map(|node| node.property_names).collect();
    let name = Leaf::of(&Arc::new(Place::new(&place.graph, &names)), Some(Type::String));
    let patterns = place.nodes().flat_map(|node| &node.pattern_properties);
    let pattern = patterns.filter_map(|(pattern, _)| pattern.as_ref()).next();
    let dice = &mut Dice::new(0, &["spare key"]);
    let numbered = (2..=MOST_KEYS).map(|number| format!("value{number}"));
    let wanted = ["value".to_owned()].into_iter().chain(numbered).filter(|key| !is_taken(key));
    let is_refused = |key: &str| {
        let mut schemas = place.nodes().flat_map(|node| node.schemas_of(key));
        schemas.any(|id| place.graph.node(id).is_false)
    };
    wanted.take(KEY_TRIES.max(name.options.len())).find_map(|wanted| {
        let wanted = match pattern {
            Some(pattern) if is_refused(&wanted) => pattern.varied_sample(8, dice),
            _ => wanted,
        };
        let key = name.fit(wanted.into(), dice)?;
        key.as_str().filter(|key| !is_taken(key) && !is_refused(key)).map(str::to_owned)
    })
}
