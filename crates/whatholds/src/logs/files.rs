//! Finds the files under the given paths, in a fixed order and each of them once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};
use whatholds_record::{RunFolder, Unread};

use super::documents::{Document, Documents, LogFile};
use crate::failure::Failure;

const RECORD: &str = "record.jsonl";

/// Every document under some paths, and all that gave none.
pub struct Logs {
    files: Box<dyn Iterator<Item = Result<LogFile, Unread>> + Send>,
    current: Option<Documents>,
    opened: usize,
}

impl Logs {
    /// Leaves out the folder that the replay writes to.
    pub fn under(paths: &[PathBuf], out: &Path) -> Result<Self, Failure> {
        let out = resolved(out);
        let mut roots: Vec<(PathBuf, PathBuf)> = Vec::new();
        for given in paths {
            let refuse = |message: String, help| Failure::input(message).at(given, None).help(help);
            given
                .metadata()
                .map_err(|error| refuse(format!("cannot read this: {error}"), "check the path"))?;
            let real = resolved(given);
            if real == out || real == out.join(RECORD) {
                return Err(refuse(
                    "the replay would write here".to_owned(),
                    "choose another folder with --out",
                ));
            }
            if !roots.iter().any(|(_, earlier)| real.starts_with(earlier)) {
                roots.retain(|(_, earlier)| !earlier.starts_with(&real));
                roots.push((given.clone(), real));
            }
        }
        let files =
            roots.into_iter().flat_map(move |(given, real)| files_under(given, real, out.clone()));
        Ok(Self { files: Box::new(files), current: None, opened: 0 })
    }

    /// How many files have been taken for logs so far.
    pub fn opened(&self) -> usize {
        self.opened
    }
}

impl Iterator for Logs {
    type Item = Result<Document, Unread>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(found) = self.current.as_mut().and_then(Iterator::next) {
                return Some(found);
            }
            match self.files.next()?.and_then(Documents::open) {
                Ok(documents) => self.current = Some(documents),
                Err(unread) => {
                    self.opened += usize::from(unread.is_error);
                    return Some(Err(unread));
                }
            }
            self.opened += 1;
        }
    }
}

/// A pipe, or a folder that is still to be made, has no canonical path.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn files_under(
    given: PathBuf,
    real: PathBuf,
    out: PathBuf,
) -> impl Iterator<Item = Result<LogFile, Unread>> {
    let root: Arc<str> = portable(given.components().as_path()).into();
    let mut walk = WalkDir::new(&real).follow_links(true).sort_by_file_name().into_iter();
    let name_of = move |path: &Path| match path.strip_prefix(&real) {
        Ok(below) if below != Path::new("") => portable(&given.join(below)),
        _ => portable(&given),
    };
    std::iter::from_fn(move || {
        loop {
            let entry = match walk.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let source = name_of(error.path().unwrap_or(Path::new("")));
                    let problem = error
                        .io_error()
                        .map_or("it links to a folder above it".to_owned(), io::Error::to_string);
                    return Some(Err(Unread { source, problem, is_error: true }));
                }
            };
            let is_folder = entry.file_type().is_dir();
            if let Some(problem) = reason_to_pass_over(&entry) {
                if is_folder {
                    walk.skip_current_dir();
                }
                // Our own folder is no news.
                if entry.path() != out {
                    let (source, problem) = (name_of(entry.path()), problem.to_owned());
                    return Some(Err(Unread { source, problem, is_error: false }));
                }
            } else if !is_folder {
                return Some(Ok(log_file(name_of(entry.path()), root.clone(), entry)));
            }
        }
    })
}

fn reason_to_pass_over(entry: &DirEntry) -> Option<&'static str> {
    let kind = entry.file_type();
    match entry.depth() {
        0 => None,
        _ if kind.is_dir() && is_run_folder(entry.path()) => {
            Some("it is the folder of a whatholds run")
        }
        _ if entry.file_name().as_encoded_bytes().starts_with(b".") => Some("it is hidden"),
        _ if !kind.is_dir() && !kind.is_file() => Some("it is not a regular file"),
        _ => None,
    }
}

fn is_run_folder(folder: &Path) -> bool {
    RunFolder::new(folder).has_plan() && folder.join(RECORD).is_file()
}

fn log_file(name: String, root: Arc<str>, entry: DirEntry) -> LogFile {
    // Any of its extensions, so that `chats.jsonl.gz` is a log that cannot be read.
    let own = entry.file_name().to_string_lossy().to_ascii_lowercase();
    let is_called = |ending: &str| own.split('.').skip(1).any(|part| part == ending);
    let is_named_as_lines = is_called("jsonl") || is_called("ndjson");
    let is_meant_as_log = entry.depth() == 0 || is_named_as_lines || is_called("json");
    LogFile { path: entry.into_path(), name, root, is_meant_as_log, is_named_as_lines }
}

fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
