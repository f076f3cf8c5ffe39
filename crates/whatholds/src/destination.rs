//! Where a run is written while it lasts. One that replaces another is kept apart until it has succeeded.

use std::fs;

use serde::Serialize;
use whatholds_record::{FolderLock, RunFolder, Writer};

use crate::failure::{Failure, Result};
use crate::terminal;

/// Inside the chosen folder, so that its files can be moved up by renaming them.
const APART: &str = ".whatholds-incomplete";

pub struct Destination {
    chosen: RunFolder,
    /// Set while the chosen folder holds an earlier run.
    apart: Option<(RunFolder, FolderLock)>,
}

impl Destination {
    /// Starts a new record, and writes the plan beside it.
    pub fn begin(chosen: RunFolder, plan: &impl Serialize) -> Result<(Self, Writer)> {
        let mut destination = Self::in_place(chosen);
        if destination.chosen.holds_run() {
            let lock = destination.chosen.lock()?;
            let apart = RunFolder::new(destination.chosen.path().join(APART));
            remove(&apart)?;
            destination.apart = Some((apart, lock));
        }
        let writer = destination.current().fresh_writer()?;
        destination.current().write_plan(plan)?;
        Ok((destination, writer))
    }

    /// For a run that only adds to what the folder holds.
    pub fn in_place(chosen: RunFolder) -> Self {
        Self { chosen, apart: None }
    }

    pub fn current(&self) -> &RunFolder {
        self.apart.as_ref().map_or(&self.chosen, |(apart, _)| apart)
    }

    /// Writes the reports, and returns the folder that the run is then in.
    pub fn finish(mut self, reports: &[(&str, String)], outcome: Outcome) -> Result<RunFolder> {
        let folder = self.current();
        let is_users = |name: &str| {
            name == "summary.md" && folder.path().join(name).exists() && !folder.owns(name)
        };
        for (name, content) in reports {
            if is_users(name) {
                terminal::warn(format!("{name} is left as it is, since no run wrote it"));
                continue;
            }
            self.current().write(name, content.as_bytes())?;
        }
        let replaces = match outcome {
            Outcome::Complete => true,
            Outcome::Incomplete => says_incomplete(&self.chosen),
            Outcome::Stopped | Outcome::Empty => false,
        };
        if let Some((apart, _lock)) = &self.apart
            && (replaces || outcome == Outcome::Empty)
        {
            if replaces {
                self.chosen.replace_with(apart)?;
            } else {
                terminal::note(format!(
                    "the earlier run in {} is unchanged",
                    self.chosen.path().display()
                ));
            }
            remove(apart)?;
            self.apart = None;
        }
        Ok(self.current().clone())
    }

    pub fn spares_earlier_run(&self) -> bool {
        self.apart.is_some()
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if let Some((apart, _)) = &self.apart {
            terminal::note(format!(
                "this run is incomplete, so the earlier one in {} is unchanged; this one is in {}",
                self.chosen.path().display(),
                apart.path().display()
            ));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Whether or not its gates passed.
    Complete,
    /// It reached its end, but with too many errors.
    Incomplete,
    /// By Ctrl-C, a cap or a provider's failure.
    Stopped,
    /// It has nothing that is worth keeping.
    Empty,
}

impl Outcome {
    pub fn of(is_complete: bool) -> Self {
        match (crate::interrupt::reason(), is_complete) {
            (Some(_), _) => Self::Stopped,
            (None, true) => Self::Complete,
            (None, false) => Self::Incomplete,
        }
    }
}

fn says_incomplete(folder: &RunFolder) -> bool {
    let results = fs::read(folder.path().join("results.json")).unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(&results)
        .is_ok_and(|results| results["status"] == "incomplete")
}

/// Removes a run's own files, and the folder if nothing else is in it. Of a link, it removes only the link.
fn remove(apart: &RunFolder) -> Result<()> {
    let own = RunFolder::FILES.into_iter().chain([".lock"]).map(|name| apart.path().join(name));
    let paths: Vec<_> =
        if apart.path().is_symlink() { vec![apart.path().to_owned()] } else { own.collect() };
    for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
        fs::remove_file(path).map_err(|error| {
            Failure::input(format!("cannot remove this: {error}")).at(path, None)
        })?;
    }
    // It may be absent, or hold a file of the user's.
    let _ = fs::remove_dir(apart.path());
    Ok(())
}
