//! `whatholds diff`.

use std::path::PathBuf;

use whatholds_record::{Record, RunFolder};

use crate::failure::{Exit, Result};
use crate::terminal;

/// Compare two runs case by case: what newly lands, what is newly harmed, and whether that is beyond noise
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whatholds diff before after --fail-if-worse")]
pub struct Args {
    /// The earlier run's folder
    before: PathBuf,
    /// The later run's folder
    after: PathBuf,
    /// Exit with status 2 if the later run is worse, or 3 if either is incomplete
    #[arg(long)]
    fail_if_worse: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let read = |path| Record::read(&RunFolder::new(path));
    let diff = whatholds_report::diff(&read(args.before)?, &read(args.after)?)?;
    if args.json { terminal::print_json(&diff) } else { terminal::print(&diff) }?;
    Ok(match args.fail_if_worse {
        true if diff.incomplete => Exit::Incomplete,
        true if diff.is_worse() => Exit::GateFailed,
        _ => Exit::Done,
    })
}
