//! A schema with its references unfolded, and the arguments that can be built from it.

use serde_json::{Map, Value};

use super::{Field, Leaf, LeafType};

#[derive(Clone, Debug)]
pub enum Shape {
    Leaf(Box<Leaf>),
    List { item: Box<Shape>, length: usize },
    Object(Vec<Property>),
    Either(Vec<Shape>),
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub required: bool,
    pub shape: Shape,
}

/// One step from a shape to a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hop {
    Key(String),
    Item,
    Choice(usize),
}

impl Hop {
    /// The JSON Pointer of a route's end in arguments that were built along it.
    pub fn pointer(route: &[Self]) -> String {
        let step = |hop: &Self| match hop {
            Self::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Self::Item => "/0".to_owned(),
            Self::Choice(_) => String::new(),
        };
        route.iter().map(step).collect()
    }
}

impl Shape {
    /// Every leaf. A path comes once for each alternative that has it.
    pub fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::new();
        self.collect("", &mut Vec::new(), true, &mut fields);
        fields.retain(|field| !field.path.is_empty());
        fields
    }

    fn collect(&self, path: &str, route: &mut Vec<Hop>, required: bool, found: &mut Vec<Field>) {
        let mut descend = |shape: &Self, hop, path: &str, required| {
            route.push(hop);
            shape.collect(path, route, required, found);
            route.pop();
        };
        match self {
            Self::Leaf(leaf) => {
                let (path, leaf, route) = (path.to_owned(), (**leaf).clone(), route.clone());
                found.push(Field { path, leaf, required, route });
            }
            Self::List { item, .. } => descend(item, Hop::Item, path, required),
            Self::Object(properties) => {
                for Property { name, required: needed, shape } in properties {
                    descend(shape, Hop::Key(name.clone()), &join(path, name), required && *needed);
                }
            }
            Self::Either(choices) => {
                for (index, choice) in choices.iter().enumerate() {
                    let is_leaf = matches!(choice, Self::Leaf(_));
                    descend(choice, Hop::Choice(index), path, required && is_leaf);
                }
            }
        }
    }

    /// A value with all that is required and all that lies on `route`. `fill` gives each leaf.
    pub fn build(
        &self,
        path: &str,
        route: &[Hop],
        fill: &mut dyn FnMut(&str, &Leaf) -> Value,
    ) -> Value {
        let (hop, onward) = route.split_first().map_or((None, route), |(hop, on)| (Some(hop), on));
        match self {
            Self::Leaf(leaf) => fill(path, leaf),
            Self::List { item, length } => {
                (0..*length).map(|_| item.build(path, onward, fill)).collect()
            }
            Self::Object(properties) => {
                let mut object = Map::new();
                // An empty object inside a call is no value that a user could have named.
                let is_empty =
                    hop.is_none() && !properties.iter().any(|property| property.required);
                for (index, Property { name, required, shape }) in properties.iter().enumerate() {
                    let on_route = matches!(hop, Some(Hop::Key(key)) if key == name);
                    if on_route || *required || (is_empty && index == 0 && !path.is_empty()) {
                        let route = if on_route { onward } else { &[] };
                        object.insert(name.clone(), shape.build(&join(path, name), route, fill));
                    }
                }
                Value::Object(object)
            }
            Self::Either(choices) => {
                let index = if let Some(Hop::Choice(index)) = hop { *index } else { 0 };
                choices.get(index).map_or(Value::Null, |choice| choice.build(path, onward, fill))
            }
        }
    }

    /// The most values that one build can hold.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::List { item, length } => item.weight() * length,
            Self::Object(properties) => {
                1 + properties.iter().map(|property| property.shape.weight()).sum::<usize>()
            }
            Self::Either(choices) => choices.iter().map(Self::weight).max().unwrap_or(1),
        }
    }

    /// Gives a free-form object the key that a policy names inside it.
    pub fn open_up(&mut self, path: &str) {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        match self {
            Self::Leaf(leaf)
                if leaf.kind == LeafType::Object
                    || (leaf.kind == LeafType::Any && !path.is_empty()) =>
            {
                let name = if step.is_empty() { "value" } else { step }.to_owned();
                let mut shape = Self::Leaf(Box::default());
                shape.open_up(rest);
                *self = Self::Object(vec![Property { name, required: false, shape }]);
            }
            Self::Leaf(_) => {}
            Self::List { item, .. } => item.open_up(path),
            Self::Either(choices) => choices.iter_mut().for_each(|choice| choice.open_up(path)),
            Self::Object(properties) => properties
                .iter_mut()
                .filter(|property| property.name == step)
                .for_each(|property| property.shape.open_up(rest)),
        }
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
