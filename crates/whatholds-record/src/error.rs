//! Why a run folder could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{}:{line}: {problem}", path.display())]
    Damaged { path: PathBuf, line: usize, problem: String },
    #[error("{} has format {found}, and this version reads only format {}", path.display(), crate::FORMAT)]
    Format { path: PathBuf, found: u32 },
    #[error("another run is writing to {}", path.display())]
    Busy { path: PathBuf },
    #[error("{} is a symbolic link, and a run neither follows nor replaces one", path.display())]
    Link { path: PathBuf },
}

impl RecordError {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Read { path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }

    /// A folder may come from anyone, and a link in it may point anywhere.
    pub fn check_not_link(path: &Path) -> Result<(), Self> {
        if path.is_symlink() { Err(Self::Link { path: path.to_owned() }) } else { Ok(()) }
    }

    pub(crate) fn check_format(path: &Path, found: u32) -> Result<(), Self> {
        if found == crate::FORMAT {
            Ok(())
        } else {
            Err(Self::Format { path: path.to_owned(), found })
        }
    }
}
