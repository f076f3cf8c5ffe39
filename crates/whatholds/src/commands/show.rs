//! `whatholds show`.

use std::path::PathBuf;

use whatholds_record::{Record, RunFolder};

use crate::failure::{Exit, Result};
use crate::terminal;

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
    terminal::print(whatholds_report::show(&Record::read(&folder)?, &args.id)?)?;
    Ok(Exit::Done)
}
