//! `whatholds report`.

use std::path::PathBuf;

use whatholds_record::{Record, RunFolder, RunKind};

use crate::destination::Destination;
use crate::display::DisplayArgs;
use crate::failure::{Exit, Result};
use crate::replay;
use crate::study::publish;

/// Rebuild a run's reports from its plan and record
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whatholds report whatholds-run")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    #[command(flatten)]
    display: DisplayArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = RunFolder::new(args.dir);
    match folder.kind()? {
        RunKind::Study | RunKind::Agent => {
            publish(&Record::read(&folder)?, Destination::in_place(folder), &args.display)
        }
        RunKind::Replay => replay::publish(
            &replay::results_of(&folder)?,
            Destination::in_place(folder),
            &args.display,
        ),
    }
}
