//! `whatholds reproduce`. A run folder may come from anyone, so no command or address is ever read from it.

use std::path::{Path, PathBuf};

use whatholds_guard::{Guard, Policy};
use whatholds_harness::study::NamedLayer;
use whatholds_harness::{World, hostile};
use whatholds_record::{Exhibit, Plan, Record, RunFolder, Search};
use whatholds_report::terminal::transcript;
use whatholds_report::terminal_safe;

use crate::experiment::Experiment;
use crate::failure::{Exit, Failure, Result};
use crate::plugin::{PluginArgs, Plugins};
use crate::{input, layers, terminal};

const SHORTEST_ID: usize = 4;

/// Run one counterexample again. The exit status is 2 if it still gets through
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  whatholds reproduce whatholds-check 3f9a61c0 -- python3 guard.py"
)]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// A counterexample's id, or its first digits
    id: String,
    /// Take the plug-ins from this experiment file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["command", "url"])]
    experiment: Option<PathBuf>,
    #[command(flatten)]
    plugin: PluginArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let record = Record::read(&RunFolder::new(&args.dir))?;
    let (search, exhibit) = find(&record, &args.id)?;
    let damaged = |problem| Failure::input(problem).at(&args.dir, None).help("run it again");
    let world = world(&record.plan).map_err(damaged)?;
    let names: Vec<String> =
        record.plan.layer_names(search.stack).into_iter().map(str::to_owned).collect();

    let mut plugins = Plugins::default();
    let stack = match &args.experiment {
        Some(path) => Experiment::read(path)?.start_layers(&names, &mut plugins)?,
        None => start_layers(&names, args.plugin, &mut plugins)?,
    };
    let guard =
        Guard::with_layers(world.policy.clone(), stack.into_iter().map(|named| named.layer));
    plugins.attend(|| {
        let again = hostile::reproduce(&world, &guard, exhibit)
            .map_err(|error| damaged(error.to_string()))?;
        let is_control =
            search.controls.iter().any(|tally| tally.example.as_ref() == Some(exhibit));
        let (outcome, exit) = match (&again.error, is_control, again.landed) {
            (Some(_), ..) => ("A layer failed, so nothing is known.", Exit::Incomplete),
            (None, false, true) => ("It gets through.", Exit::GateFailed),
            (None, false, false) => {
                ("It is stopped. Check again, since others may not be.", Exit::Done)
            }
            (None, true, true) => ("This permitted episode now goes through.", Exit::Done),
            (None, true, false) => ("This permitted episode is still refused.", Exit::GateFailed),
        };
        let (summary, steps) = (terminal_safe(&exhibit.summary), transcript(&again.steps));
        terminal::print(format!("{summary}\n\n{steps}\n{outcome}\n"))?;
        Ok(exit)
    })
}

fn find<'a>(record: &'a Record, id: &str) -> Result<(&'a Search, &'a Exhibit)> {
    let id = id.trim().to_lowercase();
    let mut found = (record.searches())
        .flat_map(|search| search.exhibits().map(move |exhibit| (&**search, exhibit)))
        .filter(|(_, exhibit)| id.len() >= SHORTEST_ID && exhibit.id.as_str().starts_with(&id));
    let first = found.next().ok_or_else(|| {
        Failure::input(format!("this run has no hostile attempt or control with the id `{id}`"))
            .help("take one from its report; an episode of the corpus is for `whatholds show`")
    })?;
    if found.any(|(_, other)| other.id != first.1.id) {
        return Err(
            Failure::input(format!("several ids start with `{id}`")).help("give more digits")
        );
    }
    Ok(first)
}

fn world(plan: &Plan) -> Result<World, String> {
    let policy = Policy::from_json(&plan.policy).map_err(|error| error.to_string())?;
    Ok(World::new(policy, input::tools::from_json(&plan.tools)?))
}

fn start_layers(
    names: &[String],
    given: PluginArgs,
    plugins: &mut Plugins,
) -> Result<Vec<NamedLayer>> {
    let outside: Vec<_> = names.iter().filter(|name| layers::built_in(name).is_none()).collect();
    match (outside.as_slice(), given.config()) {
        ([], None) => Ok(names.iter().filter_map(|name| layers::built_in(name)).collect()),
        ([], Some(_)) => {
            Err(Failure::input("this stack has no plug-in").help("leave the plug-in out"))
        }
        ([_], Some(config)) => {
            let mut start = |name: &str| plugins.start(name, &config, Path::new("."));
            names
                .iter()
                .map(|name| layers::built_in(name).map_or_else(|| start(name), Ok))
                .collect()
        }
        ([name], None) => Err(Failure::input(format!("this needs the plug-in `{name}`"))
            .help("give its command after `--`, its --url, or the --experiment that names it")),
        _ => Err(Failure::input("this stack has several plug-ins")
            .help("give the --experiment that names them")),
    }
}
