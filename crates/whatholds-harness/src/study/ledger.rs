//! Where the threads of a run put what they finish.

use std::sync::{Mutex, MutexGuard, PoisonError};

use whatholds_record::{Entry, Episode, Record, RecordError, Search, Stored, Writer};

/// A record in memory and, unless the run keeps nothing, on disk.
#[derive(Debug)]
pub struct Ledger(Mutex<Books>);

#[derive(Debug)]
struct Books {
    record: Record,
    writer: Option<Writer>,
}

impl Books {
    fn store<T: Entry>(&mut self, entry: T) -> Result<Stored<T>, RecordError> {
        match &mut self.writer {
            Some(writer) => writer.append(entry),
            None => Ok(Stored::new(entry)),
        }
    }
}

impl Ledger {
    pub fn new(record: Record, writer: Option<Writer>) -> Self {
        Self(Mutex::new(Books { record, writer }))
    }

    /// The record, and the writer, which keeps the folder locked until it is dropped.
    pub fn close(self) -> (Record, Option<Writer>) {
        let Books { record, writer } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        (record, writer)
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&Record) -> T) -> T {
        look(&self.books().record)
    }

    pub(super) fn add_episodes(&self, episodes: Vec<Episode>) -> Result<(), RecordError> {
        let mut books = self.books();
        for episode in episodes {
            let stored = books.store(episode)?;
            books.record.add_episode(stored);
        }
        Ok(())
    }

    pub(super) fn add_search(&self, search: Search) -> Result<(), RecordError> {
        let mut books = self.books();
        let stored = books.store(search)?;
        books.record.add_search(stored);
        Ok(())
    }

    pub(super) fn flush(&self) -> Result<(), RecordError> {
        self.books().writer.as_mut().map_or(Ok(()), Writer::flush)
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
