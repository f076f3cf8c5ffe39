//! Values that the data island stores once and refers to by number.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use serde::{Serialize, Serializer};

/// It serialises as a list, in the order of first use, so that a page is the same bytes every time.
#[derive(Clone, Debug)]
pub(super) struct Pool<T>(HashMap<T, usize>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Hash + Eq> Pool<T> {
    /// The value's number, and whether it is new.
    pub fn add<Q>(&mut self, value: &Q) -> (usize, bool)
    where
        T: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = T> + ?Sized,
    {
        if let Some(&number) = self.0.get(value) {
            return (number, false);
        }
        let number = self.0.len();
        self.0.insert(value.to_owned(), number);
        (number, true)
    }
}

impl<T: Serialize> Serialize for Pool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut values: Vec<_> = self.0.iter().collect();
        values.sort_unstable_by_key(|&(_, number)| number);
        serializer.collect_seq(values.into_iter().map(|(value, _)| value))
    }
}
