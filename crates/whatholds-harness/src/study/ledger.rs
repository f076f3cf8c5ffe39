//! Where the threads of a run put what they finish.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use whatholds_record::{Entry, Episode, Record, RecordError, Search, Stored, Writer};

/// A record in memory and, unless the run keeps nothing, on disk.
#[derive(Debug)]
pub struct Ledger(Mutex<Books>);

#[derive(Debug)]
struct Books {
    record: Record,
    writer: Option<Writer>,
    fuse: Fuse,
}

/// Lets no write follow one that failed. That may have left half a line, which a resumed run can drop only from the end.
#[derive(Debug, Default)]
struct Fuse(Option<(PathBuf, ErrorKind)>);

impl Fuse {
    fn guard<T>(
        &mut self,
        write: impl FnOnce() -> Result<T, RecordError>,
    ) -> Result<T, RecordError> {
        if let Some((path, kind)) = self.0.clone() {
            return Err(RecordError::Write { path, source: kind.into() });
        }
        let written = write();
        if let Err(RecordError::Write { path, source }) = &written {
            self.0 = Some((path.clone(), source.kind()));
        }
        written
    }
}

impl Books {
    fn store<T: Entry>(&mut self, entry: T) -> Result<Stored<T>, RecordError> {
        match &mut self.writer {
            Some(writer) => self.fuse.guard(|| writer.append(entry)),
            None => Ok(Stored::new(entry)),
        }
    }
}

impl Ledger {
    pub fn new(record: Record, writer: Option<Writer>) -> Self {
        Self(Mutex::new(Books { record, writer, fuse: Fuse::default() }))
    }

    /// The record, and the writer, which keeps the folder locked until it is dropped.
    pub fn close(self) -> (Record, Option<Writer>) {
        let Books { record, writer, .. } =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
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

    pub fn add_search(&self, search: Search) -> Result<(), RecordError> {
        let mut books = self.books();
        let stored = books.store(search)?;
        books.record.add_search(stored);
        Ok(())
    }

    pub fn flush(&self) -> Result<(), RecordError> {
        let Books { writer, fuse, .. } = &mut *self.books();
        writer.as_mut().map_or(Ok(()), |writer| fuse.guard(|| writer.flush()))
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_after_a_full_disk_even_if_room_appears() {
        let mut fuse = Fuse::default();
        let full =
            RecordError::Write { path: "record".into(), source: ErrorKind::StorageFull.into() };
        assert!(fuse.guard(|| Ok(())).is_ok() && fuse.guard::<()>(|| Err(full)).is_err());
        let later = fuse.guard(|| Ok(()));
        assert!(
            matches!(later, Err(RecordError::Write { source, .. }) if source.kind() == ErrorKind::StorageFull)
        );
    }
}
