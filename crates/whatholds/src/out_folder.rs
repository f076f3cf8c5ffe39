//! Chooses the folder that a run writes, so that it never replaces another run by surprise, nor any file of the user's.

use std::path::{Path, PathBuf};

use whatholds_record::{RecordError, RunFolder};

use crate::failure::{Failure, Result};
use crate::input::opened;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OutArgs {
    /// The folder to write [default: a new one in this folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the run that the folder holds, once this one has succeeded
    #[arg(long)]
    pub overwrite: bool,
}

impl OutArgs {
    /// With no `--out`, the first of `NAME`, `NAME-2`, … that is free or that `goes_on_from` accepts. A folder that was
    /// asked for must be free, or hold what `is_same_run` accepts.
    pub fn choose(
        &self,
        default_name: &str,
        is_same_run: impl Fn(&RunFolder) -> bool,
        goes_on_from: impl Fn(&RunFolder) -> bool,
    ) -> Result<RunFolder> {
        let Some(path) = &self.out else {
            let numbered = (2..u32::MAX).map(|number| format!("{default_name}-{number}"));
            let mut folders =
                [default_name.to_owned()].into_iter().chain(numbered).map(RunFolder::new);
            let folder =
                folders.find(|folder| self.overwrite || is_free(folder) || goes_on_from(folder));
            let none_is_free =
                || Failure::input("no folder name is free").help("give one with --out");
            return with_nothing_to_lose(folder.ok_or_else(none_is_free)?);
        };
        let folder = with_nothing_to_lose(RunFolder::new(path))?;
        if self.overwrite || is_free(&folder) || is_same_run(&folder) {
            return Ok(folder);
        }
        let failure = Failure::input("this already holds a different run").at(path, None);
        Err(failure.help("choose another folder with --out, or add --overwrite"))
    }
}

fn is_free(folder: &RunFolder) -> bool {
    !folder.path().is_file() && !RunFolder::FILES.into_iter().any(|name| holds(folder, name))
}

/// An empty file is nothing to lose, and a run that could not write its plan leaves one.
/// A summary that no run wrote is left as it is, and so is in nobody's way.
fn holds(folder: &RunFolder, name: &str) -> bool {
    if name == "summary.md" && !folder.owns(name) {
        return false;
    }
    let found = folder.path().join(name).symlink_metadata();
    found.is_ok_and(|file| !file.is_file() || file.len() > 0)
}

/// Refuses a folder in which a run would replace anything but an earlier run's files, with `--overwrite` too.
fn with_nothing_to_lose(folder: RunFolder) -> Result<RunFolder> {
    let refusal = |path: &Path, problem: &str| {
        Err(Failure::input(problem)
            .at(path, None)
            .help("move it, or choose another folder with --out"))
    };
    if folder.path().is_file() {
        return refusal(folder.path(), "this is a file, and a run needs a folder");
    }
    for name in RunFolder::FILES {
        RecordError::check_not_link(&folder.path().join(name))?;
    }
    for name in RunFolder::FILES.into_iter().filter(|name| holds(&folder, name)) {
        let path = folder.path().join(name);
        if !path.is_file() || !folder.owns(name) {
            return refusal(&path, "the run would replace this, and no earlier run wrote it");
        } else if opened::includes(&path) {
            return refusal(&path, "the run would replace this, which is one of its own inputs");
        }
    }
    Ok(folder)
}
