//! Opens a run's files for writing, and keeps other runs out of its folder.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::Path;

use crate::RecordError;

/// A file of its own, since on Windows a lock on the record itself would keep readers out.
#[derive(Debug)]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    pub(crate) fn beside(record: &Path) -> Result<Self, RecordError> {
        let file = open_for_writing(&record.with_file_name(".lock"))?;
        // Some network file systems cannot lock at all, which is no reason to refuse to run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(RecordError::Busy { path: record.to_owned() });
        }
        Ok(Self { _file: file })
    }
}

pub(crate) fn open_for_writing(path: &Path) -> Result<File, RecordError> {
    RecordError::check_not_link(path)?;
    let opened = OpenOptions::new().create(true).truncate(false).write(true).open(path);
    opened.map_err(RecordError::writing(path))
}
