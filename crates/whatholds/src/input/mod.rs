//! Reads the files that users bring, as they really save them.

mod csv_documents;
mod csv_header;
mod document_row;
pub mod documents;
mod folder;
mod json_documents;
mod mail;
mod mail_documents;
mod mbox;
mod misfits;
mod no_arguments;
pub mod opened;
pub mod policy;
pub mod source;
pub mod suite;
pub mod text;
pub mod tools;
pub mod world;

use std::path::{Path, PathBuf};

/// A file's extension in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path that a file gives, relative to that file. One written on Windows works elsewhere too.
pub fn beside(file: &Path, written: &str) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(written);
    if as_written.exists() { as_written } else { folder.join(written.replace('\\', "/")) }
}
