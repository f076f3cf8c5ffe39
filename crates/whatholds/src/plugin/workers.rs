//! Limits how many requests are in flight, and keeps the workers that are idle.

use std::sync::{Condvar, Mutex, PoisonError};

use super::locked;

pub(super) struct Workers<W> {
    /// One for each request that may be in flight. It is `None` while in use, and may hold a worker when free.
    places: Mutex<Vec<Option<Option<W>>>>,
    freed: Condvar,
}

impl<W> Workers<W> {
    pub fn new(count: usize, first: Option<W>) -> Self {
        let places = [first].into_iter().chain((1..count).map(|_| None)).map(Some).collect();
        Self { places: Mutex::new(places), freed: Condvar::new() }
    }

    /// Waits for a place. The work may find a worker there, and may leave one.
    ///
    /// A thread of the search always gets the same place, since it tests what one process remembers
    /// from request to request. Any other thread takes the first that is free.
    pub fn with<T>(&self, work: impl FnOnce(&mut Option<W>) -> T) -> T {
        let mut places = locked(&self.places);
        let own = rayon::current_thread_index().map(|thread| thread % places.len());
        let (index, mut worker) = loop {
            let mut usable = places
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| own.is_none_or(|own| own == *index));
            match usable.find_map(|(index, place)| Some((index, place.take()?))) {
                Some(taken) => break taken,
                None => places = self.freed.wait(places).unwrap_or_else(PoisonError::into_inner),
            }
        };
        drop(places);
        let done = work(&mut worker);
        if let Some(place) = locked(&self.places).get_mut(index) {
            *place = Some(worker);
        }
        self.freed.notify_all();
        done
    }

    pub fn for_each_idle(&self, visit: impl FnMut(&mut W)) {
        locked(&self.places).iter_mut().flatten().flatten().for_each(visit);
    }
}
