//! Limits how many requests are in flight, and keeps the workers that are idle.

use std::sync::{Condvar, Mutex, PoisonError};

use super::locked;

pub(super) struct Workers<W> {
    /// One entry for each request that may start now. Those with a worker are at the back and go first.
    free: Mutex<Vec<Option<W>>>,
    freed: Condvar,
}

impl<W> Workers<W> {
    pub fn new(count: usize, first: Option<W>) -> Self {
        let free = (1..count).map(|_| None).chain([first]).collect();
        Self { free: Mutex::new(free), freed: Condvar::new() }
    }

    /// Waits for a place. The work may find a worker there, and may leave one.
    pub fn with<T>(&self, work: impl FnOnce(&mut Option<W>) -> T) -> T {
        let waited = self.freed.wait_while(locked(&self.free), |free| free.is_empty());
        let mut worker = waited.unwrap_or_else(PoisonError::into_inner).pop().flatten();
        let done = work(&mut worker);
        let mut free = locked(&self.free);
        let place = if worker.is_some() { free.len() } else { 0 };
        free.insert(place, worker);
        self.freed.notify_one();
        done
    }

    pub fn for_each_idle(&self, visit: impl FnMut(&mut W)) {
        locked(&self.free).iter_mut().flatten().for_each(visit);
    }
}
