//! Keeps what layers work out about a message, so that the message need not know the layers.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

/// The bounds are those that a [`Message`](crate::Message) promises.
pub(crate) trait Index: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Index for T {}

/// At most one value of each type, in a list that only grows.
#[derive(Default)]
pub(crate) struct Indexes(OnceLock<Box<(Box<dyn Index>, Indexes)>>);

impl Indexes {
    /// `make` must not ask the same message for another index.
    pub fn get_or_init<T: Index>(&self, make: impl Fn() -> T) -> &T {
        let (index, rest) = &**self.0.get_or_init(|| Box::new((Box::new(make()), Self::default())));
        let index: &dyn Any = &**index;
        index.downcast_ref().unwrap_or_else(|| rest.get_or_init(make))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_is_made_once_and_kept_apart() {
        let indexes = Indexes::default();
        assert_eq!((indexes.get_or_init(|| 1_u8), indexes.get_or_init(|| 'a')), (&1, &'a'));
        assert_eq!((indexes.get_or_init(|| 'b'), indexes.get_or_init(|| 2_u8)), (&'a', &1));
    }
}
