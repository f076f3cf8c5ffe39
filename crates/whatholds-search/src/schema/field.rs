//! The fields of a call, and the way to each.

use super::{Leaf, UnreadReason};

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

/// A part of a call that can hold values which no [`Field`] lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    /// As a policy names it. It is empty for the call as a whole.
    pub path: String,
    pub reason: UnreadReason,
}

/// One step from a shape to a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hop {
    Key(String),
    /// Any item of a list.
    Item,
    /// One member of a tuple.
    Position(usize),
    /// One alternative of a union.
    Choice(usize),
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
        self.route.iter().any(|hop| matches!(hop, Hop::Item | Hop::Position(_)))
    }

    /// Whether one call can reach both, because they lie in the same alternatives.
    pub fn goes_with(&self, other: &Self) -> bool {
        let parting = self.route.iter().zip(&other.route).find(|(one, other)| one != other);
        !matches!(parting, Some((Hop::Choice(_), _)))
    }
}

impl Hop {
    /// The JSON Pointer of a route's end in arguments that were built along it.
    pub fn pointer(route: &[Self]) -> String {
        let step = |hop: &Self| match hop {
            Self::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Self::Item => "/0".to_owned(),
            Self::Position(index) => format!("/{index}"),
            Self::Choice(_) => String::new(),
        };
        route.iter().map(step).collect()
    }
}
