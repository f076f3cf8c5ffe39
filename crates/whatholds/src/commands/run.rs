//! `whatholds run`.

use std::path::PathBuf;

use crate::experiment::Experiment;
use crate::failure::{Exit, Result};
use crate::plugin::Plugins;
use crate::study::{OutputArgs, conduct};

/// Run a study: every case under every subset of the layers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  whatholds run
  whatholds run whatholds.toml --out before --seed 7")]
pub struct Args {
    /// The experiment file [default: the built-in study]
    #[arg(value_name = "EXPERIMENT.toml")]
    experiment: Option<PathBuf>,
    /// The seed of every marker, nonce and draw [default: the experiment's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Count the requests that the run would send, and send plug-ins only their hello
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut experiment =
        args.experiment.as_deref().map_or_else(Experiment::built_in, Experiment::read)?;
    experiment.file.seed = args.seed.or(experiment.file.seed);
    let mut plugins = Plugins::new(args.dry_run);
    let study = experiment.study(experiment.design(&mut plugins)?)?;
    if args.dry_run {
        return plugins.print_estimate(&study);
    }
    plugins.attend(|| conduct(&study, None, &args.output))
}
