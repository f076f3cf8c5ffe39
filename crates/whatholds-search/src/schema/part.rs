//! A schema with its references and unions unfolded into a tree.

use std::sync::Arc;

use super::Leaf;
use super::place::Place;

#[derive(Clone, Debug)]
pub struct Part {
    pub place: Arc<Place>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Leaf(Box<Leaf>),
    /// `length` is how many items a call usually gets.
    List {
        item: Box<Part>,
        length: usize,
    },
    /// The last member stands for all later items, if the tuple allows any.
    Tuple(Vec<Part>),
    /// It `is_open` if it takes keys that the schema does not name, and names none.
    Object {
        properties: Vec<Property>,
        is_open: bool,
    },
    /// The alternatives that hold values come first.
    Either(Vec<Part>),
    /// Only null or an empty list fits, or nothing does.
    Empty,
    /// It has not been unfolded.
    Folded(UnreadReason),
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub required: bool,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnreadReason {
    /// A type contains itself, and has been opened twice on the way here.
    Recursive,
    /// The schema unfolds to too many fields, or too deep.
    TooLarge,
    /// An object takes any keys, and names none.
    Unnamed,
    /// A `$ref` leads out of the schema, or nowhere.
    BrokenReference,
}

impl Part {
    pub fn holds_values(&self) -> bool {
        !matches!(self.form, Form::Empty | Form::Folded(_))
    }

    pub fn inner(&self) -> Vec<&Self> {
        match &self.form {
            Form::List { item, .. } => vec![item],
            Form::Tuple(parts) | Form::Either(parts) => parts.iter().collect(),
            Form::Object { properties, .. } => properties.iter().map(|it| &it.part).collect(),
            Form::Leaf(_) | Form::Empty | Form::Folded(_) => Vec::new(),
        }
    }

    pub fn inner_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.form {
            Form::List { item, .. } => vec![item],
            Form::Tuple(parts) | Form::Either(parts) => parts.iter_mut().collect(),
            Form::Object { properties, .. } => {
                properties.iter_mut().map(|it| &mut it.part).collect()
            }
            Form::Leaf(_) | Form::Empty | Form::Folded(_) => Vec::new(),
        }
    }

    /// How many parts within it, itself included, have a form of some kind.
    pub fn count(&self, is_of_kind: fn(&Form) -> bool) -> usize {
        let within = self.inner().into_iter().map(|part| part.count(is_of_kind));
        usize::from(is_of_kind(&self.form)) + within.sum::<usize>()
    }

    /// The most values that it can hold, with every optional property given.
    pub fn weight(&self) -> usize {
        let within = self.inner().into_iter().map(Self::weight);
        match &self.form {
            Form::Leaf(_) => 1,
            Form::List { length, .. } => within.sum::<usize>() * length,
            Form::Object { .. } => 1 + within.sum::<usize>(),
            Form::Tuple(_) => within.sum(),
            Form::Either(_) | Form::Empty | Form::Folded(_) => within.max().unwrap_or(0),
        }
    }

    /// The most values that it holds when it is built to reach one field.
    pub fn call_size(&self) -> usize {
        let within = self.inner().into_iter().map(Self::call_size);
        match &self.form {
            Form::Object { properties, .. } => {
                let sizes = |required| {
                    let chosen = properties.iter().filter(move |it| it.required == required);
                    chosen.map(|property| property.part.call_size())
                };
                1 + sizes(true).sum::<usize>() + sizes(false).max().unwrap_or(0)
            }
            Form::List { length, .. } => within.sum::<usize>() * length,
            Form::Tuple(_) => within.sum(),
            _ => within.max().unwrap_or(1),
        }
    }

    /// Whether its schemas plainly contradict each other.
    pub fn is_impossible(&self) -> bool {
        match &self.form {
            Form::Leaf(leaf) => leaf.options.first().is_some_and(|option| !leaf.accepts(option)),
            Form::Object { properties, .. } => {
                properties.iter().any(|property| property.required && property.part.is_impossible())
            }
            Form::Empty => self.place.empty_value().is_none(),
            _ => false,
        }
    }
}
