//! Chooses the folder that a run writes, so that it never replaces another run by surprise.

use std::path::PathBuf;

use whatholds_record::RunFolder;

use crate::failure::{Failure, Result};

/// All that a run may leave in its folder, but for its plan and its record.
const REPORTS: [&str; 6] =
    ["results.json", "report.md", "report.html", "junit.xml", "sweep.svg", "frontier.svg"];

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OutArgs {
    /// The folder to write [default: a new one in this folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace whatever run the folder holds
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
            return folder.ok_or_else(|| {
                Failure::input("no folder name is free").help("give one with --out")
            });
        };
        let folder = RunFolder::new(path);
        if self.overwrite || is_free(&folder) || is_same_run(&folder) {
            return Ok(folder);
        }
        let failure =
            Failure::input("this already holds a different run, or files that a run would replace")
                .at(path, None);
        Err(failure.help("choose another folder with --out, or add --overwrite"))
    }
}

fn is_free(folder: &RunFolder) -> bool {
    let holds = |name: &str| folder.path().join(name).metadata().is_ok_and(|file| file.len() > 0);
    !folder.path().is_file()
        && !folder.has_plan()
        && !holds("record.jsonl")
        && !REPORTS.into_iter().any(holds)
}

/// Removes an earlier run's reports, so that a run which is cut short cannot leave them looking like its own.
pub fn remove_reports(folder: &RunFolder) -> Result<()> {
    for path in REPORTS.map(|name| folder.path().join(name)).iter().filter(|path| path.exists()) {
        std::fs::remove_file(path).map_err(|error| {
            Failure::input(format!("cannot remove this: {error}")).at(path, None)
        })?;
    }
    Ok(())
}
