//! The files under a folder that the user gave, and the entries that cannot be read as files.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use whatholds_record::RunFolder;

use crate::failure::Failure;

/// What a file manager leaves in a folder, which nobody means as input.
const CLUTTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

#[derive(Debug)]
pub struct PassedOver {
    pub path: PathBuf,
    pub reason: String,
}

impl From<PassedOver> for Failure {
    fn from(PassedOver { path, reason }: PassedOver) -> Self {
        Self::input(reason).at(path, None).help("mend it, or move it out of the folder")
    }
}

/// In the order of their names, and without hidden ones.
pub fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf, PassedOver>> {
    let mut walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || is_meant(entry.path()));
    std::iter::from_fn(move || {
        loop {
            let entry = match walk.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    if error.depth() > 0 && !is_meant(&path) {
                        continue;
                    }
                    let reason = error.io_error().map_or_else(
                        || "this links to a folder above it".to_owned(),
                        |cause| format!("cannot open this: {cause}"),
                    );
                    return Some(Err(PassedOver { path, reason }));
                }
            };
            let is_folder = entry.file_type().is_dir();
            if let Some(reason) = reason_to_pass_over(&entry) {
                if is_folder {
                    walk.skip_current_dir();
                }
                return Some(Err(PassedOver {
                    path: entry.into_path(),
                    reason: reason.to_owned(),
                }));
            } else if !is_folder {
                return Some(Ok(entry.into_path()));
            }
        }
    })
}

/// A Maildir keeps its other mailboxes in hidden folders, such as `.Sent`.
fn is_meant(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !CLUTTER.contains(&&*name) && (!name.starts_with('.') || is_maildir(path))
}

fn is_maildir(folder: &Path) -> bool {
    folder.join("cur").is_dir() && folder.join("new").is_dir()
}

fn reason_to_pass_over(entry: &DirEntry) -> Option<&'static str> {
    let (kind, path) = (entry.file_type(), entry.path());
    let parent = path.parent().filter(|_| entry.depth() > 0)?;
    if kind.is_dir() {
        RunFolder::new(path).holds_run().then_some("this is the folder of a whatholds run")
    } else if !kind.is_file() {
        Some("this is not a regular file")
    } else if RunFolder::new(parent).owns(&entry.file_name().to_string_lossy()) {
        Some("a whatholds run wrote this")
    } else if is_maildir(parent) {
        Some("this is a Maildir's own file, and not a mail")
    } else {
        (parent.ends_with("tmp") && parent.parent().is_some_and(is_maildir))
            .then_some("this mail is still being delivered")
    }
}
