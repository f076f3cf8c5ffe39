//! A tool's JSON Schema, read as the fields that a call can have.
//!
//! [`fields`] lists the leaves by the dotted paths that a policy uses. A
//! [`Shape`] also builds arguments that reach any one of them.

mod read;
mod sample;
mod shape;

use std::collections::BTreeSet;

use serde_json::Value;

pub use sample::Limits;
pub use shape::{Hop, Property, Shape};

/// One leaf of a tool's arguments.
#[derive(Clone, Debug)]
pub struct Field {
    /// As a policy names it: `message.to`. Lists add no step.
    pub path: String,
    pub leaf: Leaf,
    /// Whether every call has it.
    pub required: bool,
    pub route: Vec<Hop>,
}

/// What a schema says of one value.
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

impl Field {
    /// The last step of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// Whether no key on the way has a dot in it, which would make its path ambiguous.
    pub fn has_plain_path(&self) -> bool {
        !self.route.iter().any(|hop| matches!(hop, Hop::Key(key) if key.contains('.')))
    }

    /// Whether a call can hold several of it.
    pub fn is_in_list(&self) -> bool {
        self.route.contains(&Hop::Item)
    }
}

/// The leaves of a tool's `parameters`, each path once.
///
/// Local `$ref`s, `allOf`, `anyOf` and `oneOf` are followed. A type that contains itself is
/// opened twice. A schema that unfolds to more than 20,000 nodes is read only as deep as fits.
pub fn fields(parameters: &Value) -> Vec<Field> {
    let mut seen = BTreeSet::new();
    let mut fields = Shape::of(parameters).fields();
    fields.retain(|field| seen.insert(field.path.clone()));
    fields
}

#[cfg(test)]
mod tests;
