//! Reads the files that users bring, as they really save them.

mod csv_documents;
mod document_row;
pub mod documents;
mod misfits;
mod no_arguments;
pub mod policy;
pub mod source;
pub mod suite;
pub mod text;
pub mod tools;
pub mod world;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::failure::{Failure, Result};

/// What a file manager leaves in a folder, which nobody means as input.
const CLUTTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

/// The files under a folder in the order of their names, without hidden ones.
pub fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let is_meant = |name: &str| !name.starts_with('.') && !CLUTTER.contains(&name);
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| {
        entry.depth() == 0 || is_meant(&entry.file_name().to_string_lossy())
    })
    .filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            Some(Err(Failure::input(format!("cannot list this folder: {error}")).at(folder, None)))
        }
    })
}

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
