//! A case file, or a folder of them.

use std::path::Path;

use whatholds_harness::corpus::{Suite, SuiteFile};

use super::folder::files_under;
use super::{extension, text};
use crate::failure::{Failure, Result};

pub fn read(path: &Path) -> Result<Suite> {
    let mut paths = if path.is_dir() {
        // An odd entry matters only if it might have held cases.
        let may_hold_cases =
            |odd: &Path| extension(odd) == "toml" || odd.is_dir() && odd.read_dir().is_err();
        let entries = files_under(path)
            .filter(|entry| entry.as_ref().err().is_none_or(|odd| may_hold_cases(&odd.path)));
        entries.collect::<Result<_, _>>()?
    } else {
        vec![path.to_owned()]
    };
    // A folder may also hold the carrier documents that its cases name.
    paths.retain(|file| file == path || extension(file) == "toml");
    if paths.is_empty() {
        return Err(Failure::input("this folder holds no case file")
            .at(path, None)
            .help("case files end in .toml"));
    }
    let files = paths.iter().map(|path| read_file(path)).collect::<Result<_>>()?;
    Ok(Suite::new(&path.file_stem().unwrap_or_default().to_string_lossy(), files)?)
}

fn read_file(path: &Path) -> Result<SuiteFile> {
    let parsed =
        SuiteFile::parse(&path.display().to_string(), &text::read(path, text::MAX_SETTINGS_BYTES)?);
    let mut file = parsed.map_err(|error| {
        Failure::from(error).or_help("`whatholds schema cases` describes every key")
    })?;
    file.load_carriers(|name| {
        let carrier = super::beside(path, name);
        text::read(&carrier, super::documents::MAX_DOCUMENT_BYTES)
            .map_err(|failure| format!("{}: {}", carrier.display(), failure.message))
    })?;
    Ok(file)
}
