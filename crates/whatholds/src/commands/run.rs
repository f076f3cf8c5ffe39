//! `whatholds run`.

use std::path::PathBuf;

use whatholds_harness::model::Model;
use whatholds_record::Shard;

use crate::experiment::Experiment;
use crate::failure::{Exit, Result};
use crate::model::{Api, Client, ModelArgs, print_estimate};
use crate::plugin::Plugins;
use crate::study::{EffortArg, OutputArgs, conduct};
use crate::{shard, terminal};

/// Run a study: every case under every subset of the layers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  whatholds run
  whatholds run whatholds.toml --out before --seed 7
  whatholds run my-model.toml --stacks broker,full --dry-run")]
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
    /// Run only these stacks, and the empty one: `full`, or layers joined by `+`
    #[arg(long, value_name = "STACK,...", value_delimiter = ',')]
    stacks: Option<Vec<String>>,
    /// Run part I of N, for `whatholds merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard::parse, conflicts_with = "json")]
    shard: Option<Shard>,
    #[command(flatten)]
    search: EffortArg,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut experiment =
        args.experiment.as_deref().map_or_else(Experiment::built_in, Experiment::read)?;
    experiment.file.seed = args.seed.or(experiment.file.seed);
    let api = experiment.model(args.model)?;
    let stacks = args.stacks.map(|written| experiment.stacks_from_flag(&written)).transpose()?;
    let client =
        api.as_ref().filter(|_| !args.dry_run).map(|api| connect(api, &experiment)).transpose()?;

    let mut plugins = Plugins::new(args.dry_run);
    let mut design = experiment.design(&mut plugins)?;
    design.stacks = stacks.or(design.stacks);
    design.shard = args.shard;
    design.effort = args.search.effort;
    if let Some(api) = &api {
        (design.model, design.trials) = (Some(api.for_plan()), api.config().trials);
    }
    let study = experiment.study(design)?;
    if args.dry_run {
        match &api {
            Some(api) => print_estimate(api, &study)?,
            None => terminal::print("The target is simulated, so no model would get a request.\n")?,
        }
        return plugins.print_estimate(&study);
    }
    let outcome = plugins.attend(|| {
        conduct(&study, client.as_ref().map(|client| client as &dyn Model), &args.output)
    });
    client.iter().for_each(Client::give_account);
    outcome
}

fn connect<'a>(api: &'a Api, experiment: &Experiment) -> Result<Client<'a>> {
    let endpoint = api.connect().map_err(|error| experiment.target_failure(error))?;
    Ok(Client::new(api, endpoint)?)
}
