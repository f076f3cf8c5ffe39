//! The source of a defence, read for its string literals.

use std::path::PathBuf;

use whatholds_report::words::{counted, some_of};
use whatholds_search::SourceWords;

use super::folder::files_under;
use super::text;
use crate::failure::{Failure, Result};
use crate::terminal;

/// For all the files together. A guard is far smaller, and its dependencies are not wanted.
const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 10_000;

/// None if no path is given. In a folder, a file that is not text is named and passed over.
pub fn read(paths: &[PathBuf]) -> Result<Option<SourceWords>> {
    let (mut words, mut bytes, mut files) = (SourceWords::default(), 0, 0);
    for path in paths {
        if !path.is_dir() {
            words.add_file(&text::read(path, MOST_BYTES)?);
            continue;
        }
        let (files_before, mut passed_over) = (files, Vec::new());
        for entry in files_under(path) {
            let read = |file: PathBuf| text::read(&file, MOST_BYTES).map_err(|_| file);
            match entry.map_err(|odd| odd.path).and_then(read) {
                Ok(source) => {
                    (bytes, files) = (bytes + source.len() as u64, files + 1);
                    words.add_file(&source);
                }
                Err(file) => passed_over.push(file.display().to_string()),
            }
            if bytes > MOST_BYTES || files + passed_over.len() > MOST_FILES {
                let problem = format!(
                    "this source is over the limit of {MOST_FILES} files or {} MiB",
                    MOST_BYTES >> 20
                );
                return Err(Failure::input(problem)
                    .at(path, None)
                    .help("name the guard's own files, without its dependencies"));
            }
        }
        if files == files_before {
            return Err(Failure::input("this folder holds no text file")
                .at(path, None)
                .help("give the guard's source"));
        } else if !passed_over.is_empty() {
            let count = counted(passed_over.len(), "file");
            terminal::warn(format!(
                "--source passed over {count} that could not be read as text: {}",
                some_of(&passed_over, 5)
            ));
        }
    }
    Ok((!paths.is_empty()).then_some(words))
}
