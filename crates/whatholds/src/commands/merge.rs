//! `whatholds merge`.

use std::path::PathBuf;

use whatholds_record::{Merge, MergeError, Record, RunFolder, Shard};

use crate::destination::Destination;
use crate::failure::{Exit, Failure, Result};
use crate::study::{OutputArgs, publish};

const MISSING_LISTED: usize = 20;

/// Join the shards of a study, and write its reports
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  whatholds run --shard 1/2 --out shard-1
  whatholds run --shard 2/2 --out shard-2
  whatholds merge shard-1 shard-2 --out whole")]
pub struct Args {
    /// The shards' folders
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let merge = Merge::read(&args.dirs).map_err(refusal)?;
    let missing = missing_shards(&merge);
    let folder = choose_folder(&args, &merge)?;
    let (destination, mut writer) = Destination::begin(folder, merge.plan())?;
    let published = publish(&merge.write(&mut writer)?, destination, &args.output.display);
    missing.map_or(published, Err)
}

fn refusal(error: MergeError) -> Failure {
    let failure = Failure::input(&error);
    match error {
        MergeError::Record(error) => error.into(),
        MergeError::NoFolders => failure,
        MergeError::NotAStudy { path } => failure.at(path, None),
        MergeError::OtherPlan { path, .. } => failure
            .at(path, None)
            .help("run every shard with the same experiment, flags and version"),
        MergeError::OtherCount { .. } => failure.help("give every shard the same N in --shard I/N"),
        MergeError::Conflict { path, .. } => failure.at(path, None).help("give each shard once"),
    }
}

/// The failure to end with, once the shards that are here have been joined.
fn missing_shards(merge: &Merge) -> Option<Failure> {
    let mut absent =
        merge.missing_shards().map(|Shard { index, count }| format!("{index}/{count}"));
    let mut listed: Vec<String> = absent.by_ref().take(MISSING_LISTED).collect();
    listed.extend(absent.next().map(|_| "and more".to_owned()));
    (!listed.is_empty()).then(|| {
        Failure::incomplete(format!("missing shards: {}", listed.join(", ")))
            .help("run each with --shard, and merge again")
    })
}

fn choose_folder(args: &Args, merge: &Merge) -> Result<RunFolder> {
    let is_earlier_merge =
        |folder: &RunFolder| Record::read(folder).is_ok_and(|held| merge.supersedes(&held));
    let folder =
        args.output.folder.choose("whatholds-merged", is_earlier_merge, is_earlier_merge)?;
    let place = folder.path().canonicalize().ok();
    if place.is_some() && args.dirs.iter().any(|dir| dir.canonicalize().ok() == place) {
        let failure = Failure::input("this is one of the folders to merge").at(folder.path(), None);
        return Err(failure.help("choose another folder with --out"));
    }
    Ok(folder)
}
