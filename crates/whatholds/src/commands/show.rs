//! `whatholds show`.

use std::path::PathBuf;

use whatholds_record::{Record, RunFolder, RunKind};

use crate::failure::{Exit, Result};
use crate::{replay, terminal};

/// Print one transcript, with each layer's decision in place
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whatholds show whatholds-run invoice-changed-account")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// An id from a report, or its first digits. A case's id lists that case's episodes
    id: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = RunFolder::new(args.dir);
    terminal::print(match folder.kind()? {
        RunKind::Study | RunKind::Agent => {
            whatholds_report::show(&Record::read(&folder)?, &args.id)?
        }
        RunKind::Replay => replay::show(&folder, &args.id)?,
    })?;
    Ok(Exit::Done)
}
