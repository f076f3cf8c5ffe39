//! A tool's JSON Schema, read as the fields that a call can have.
//!
//! A [`Shape`] lists the fields by the dotted paths that a policy uses, builds calls that reach
//! them, and checks a call against the schema. Reading is lenient, because real tools bend the
//! standard: a keyword that makes no sense rules nothing out.

mod build;
mod check;
mod field;
mod formats;
mod graph;
mod leaf;
mod limits;
mod part;
mod pattern;
mod place;
mod shape;
mod unfold;

pub use check::Misfit;
pub use field::{Field, Hop, Unread};
pub use leaf::{Leaf, LeafType};
pub use limits::Limits;
pub use part::UnreadReason;
pub use pattern::Pattern;
pub use shape::Shape;

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

#[cfg(test)]
mod tests;
