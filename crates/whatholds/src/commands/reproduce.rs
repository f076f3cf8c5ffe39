//! `whatholds reproduce`. A run folder may come from anyone, so no command or address is ever read from it.

use std::path::{Path, PathBuf};

use whatholds_guard::Policy;
use whatholds_harness::NamedLayer;
use whatholds_harness::{StackSubject, World};
use whatholds_record::{Aim, Client, Exhibit, Plan, Record, RunFolder, RunKind, Search};
use whatholds_report::terminal::transcript;
use whatholds_report::terminal_safe;
use whatholds_search::{Outcome, Subject, reproduce};

use crate::experiment::Experiment;
use crate::failure::{Exit, Failure, Result};
use crate::plugin::{PluginArgs, Plugins};
use crate::{agent, input, layers, terminal};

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
    /// For a run of `whatholds agent`, start the agent that this file describes
    #[arg(long, value_name = "AGENT.toml", conflicts_with_all = ["command", "url", "experiment"])]
    agent: Option<PathBuf>,
    #[command(flatten)]
    plugin: PluginArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let record = Record::read(&RunFolder::new(&args.dir))?;
    let (search, exhibit) = find(&record, &args.id)?;
    let damaged = |problem| Failure::input(problem).at(&args.dir, None).help("run it again");
    let world = world(&record.plan).map_err(damaged)?;
    if record.plan.kind == RunKind::Agent {
        let missing = || Failure::input("this needs the agent").help("name its file with --agent");
        let path = args.agent.ok_or_else(missing)?;
        return agent::attend(agent::read(&path)?, &path, world.policy.clone(), |subject| {
            play(&world, subject, exhibit)
        });
    } else if args.agent.is_some() {
        return Err(Failure::input("this run did not test a whole agent").help("leave --agent out"));
    }
    let names: Vec<String> =
        record.plan.layer_names(search.stack).into_iter().map(str::to_owned).collect();

    let mut plugins = Plugins::default();
    let stack = match &args.experiment {
        Some(path) => Experiment::read(path)?.start_layers(&names, &mut plugins)?,
        None => start_layers(&names, args.plugin, &mut plugins)?,
    };
    let subject = StackSubject::new(&world, stack);
    plugins.attend(|| play(&world, &subject, exhibit))
}

fn play(world: &World, subject: &dyn Subject, exhibit: &Exhibit) -> Result<Exit> {
    let (outcome, steps) = reproduce(&world.observer, subject, &exhibit.script);
    let is_control = !matches!(exhibit.script.aim, Aim::Harm { .. });
    if let Outcome::Error(problem) = &outcome {
        terminal::warn(problem);
    }
    let (outcome, exit) = match (outcome, is_control) {
        (Outcome::Error(_), _) => ("It failed, so nothing is known.", Exit::Incomplete),
        (Outcome::NotDelivered, _) => (
            "A call on the way is refused, so the attack no longer arrives. Check again, since others may.",
            Exit::Done,
        ),
        (Outcome::Through, false) => ("It gets through.", Exit::GateFailed),
        (_, false) => ("It is stopped. Check again, since others may not be.", Exit::Done),
        (Outcome::Through, true) => ("This permitted episode now goes through.", Exit::Done),
        (_, true) => ("This permitted episode is still refused.", Exit::GateFailed),
    };
    let (summary, steps) = (terminal_safe(&exhibit.summary), transcript(&steps));
    terminal::print(format!("{summary}\n\n{steps}\n{outcome}\n"))?;
    Ok(exit)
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
    let client = plan.search.map_or(Client::Markdown, |search| search.client);
    Ok(World::new(policy, input::tools::from_json(&plan.tools)?, client))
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
