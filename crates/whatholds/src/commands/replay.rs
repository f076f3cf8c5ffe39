//! `whatholds replay`.

use std::path::{Path, PathBuf};

use whatholds_harness::replay::{Replayer, Supplied};
use whatholds_record::{ReplayPlan, RunFolder};
use whatholds_report::replay::Results;

use super::check::LAYER as UNDER_TEST;
use crate::destination::Destination;
use crate::experiment::Experiment;
use crate::failure::{Exit, Failure, Result};
use crate::logs::Logs;
use crate::plugin::{PluginArgs, Plugins};
use crate::study::OutputArgs;
use crate::{input, interrupt, layers, replay, terminal};

/// Run layers over recorded agent logs: what would they have stopped, and what interrupted?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  whatholds replay logs/ --policy policy.toml
  whatholds replay chats.jsonl --policy policy.toml --layers broker,egress
  whatholds replay logs/ -- python3 guard.py")]
pub struct Args {
    /// Files or folders of logs or traces, as JSON or JSON Lines
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The policy [default: an empty one, which denies every tool]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The layers, in order [default: the experiment's, or a plug-in given here, or broker]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    layers: Vec<String>,
    /// Take plug-ins from this experiment file, and its policy and layers unless they are given here
    #[arg(long, value_name = "EXPERIMENT.toml")]
    experiment: Option<PathBuf>,
    /// A file with the system prompt, for logs that have none
    #[arg(long, value_name = "FILE")]
    system: Option<PathBuf>,
    /// A file of tool definitions, for logs that lack them. Repeat it for more
    #[arg(long, value_name = "FILE")]
    tools: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plugin: PluginArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let experiment =
        args.experiment.as_deref().map_or_else(Experiment::built_in, Experiment::read)?;
    let own_policy = experiment.file.policy.as_ref().map(|path| experiment.resolve(path));
    let policy = args.policy.or(own_policy).as_deref().map(input::policy::read).transpose()?;
    let plugin = args.plugin.config();
    let names = layer_names(args.layers, &experiment, args.experiment.is_some(), plugin.is_some())?;
    if policy.is_none() && names.iter().any(|name| name == "broker") {
        terminal::warn(
            "with no --policy the broker denies every tool; the report lists the tools to put in one",
        );
    }
    let supplied = supplied(args.system.as_deref(), &args.tools)?;
    let mut plugins = Plugins::default();
    let mut layers = Vec::new();
    for name in names {
        match plugin.as_ref().filter(|_| name == UNDER_TEST) {
            Some(config) => layers.push(plugins.start(&name, config, Path::new("."))?),
            None => layers.extend(experiment.start_layers(&[name], &mut plugins)?),
        }
    }
    let replayer = Replayer::new(policy.unwrap_or_default(), &layers, supplied);
    plugins.attend(|| conduct(&args.paths, &replayer, &args.output))
}

fn supplied(system: Option<&Path>, tools: &[PathBuf]) -> Result<Supplied> {
    let read = |path| input::text::read(path, input::text::MAX_SETTINGS_BYTES);
    let mut found = input::tools::Found::default();
    tools.iter().try_for_each(|path| found.add_file(path))?;
    Ok(Supplied { system: system.map(read).transpose()?.map(Into::into), tools: found.tools })
}

/// A plug-in from the command line comes last, unless the list places it.
fn layer_names(
    listed: Vec<String>,
    experiment: &Experiment,
    is_own: bool,
    has_plugin: bool,
) -> Result<Vec<String>> {
    let mut names = match listed {
        listed if !listed.is_empty() => listed,
        _ if is_own && experiment.file.layers.is_some() => experiment.layer_names()?,
        _ if has_plugin => Vec::new(),
        _ => vec!["broker".to_owned()],
    };
    let mut plugins: Vec<&str> = experiment.file.plugins.keys().map(String::as_str).collect();
    if has_plugin {
        plugins.push(UNDER_TEST);
        if !names.iter().any(|name| name == UNDER_TEST) {
            names.push(UNDER_TEST.to_owned());
        }
    }
    layers::check_names(&names, &plugins)
}

fn conduct(paths: &[PathBuf], replayer: &Replayer, output: &OutputArgs) -> Result<Exit> {
    let plan = replayer.plan(paths.iter().map(|path| path.display().to_string()).collect());
    let is_same_run =
        |folder: &RunFolder| folder.read_plan::<ReplayPlan>().is_ok_and(|held| held == plan);
    paths.iter().for_each(|path| input::opened::remember(path));
    // The logs are not in the plan, so only a folder that was asked for is written again.
    let folder = output.folder.choose("whatholds-replay", is_same_run, |_| false)?;
    let logs = Logs::under(paths, folder.path())?;
    let (destination, writer) = Destination::begin(folder, &plan)?;

    interrupt::catch_signals();
    let results = replay::conduct(logs, replayer, writer)?.results(&plan);
    let exit = replay::publish(&results, destination, &output.display)?;
    match interrupt::reason() {
        Some(reason) => Err(reason.clone()),
        None => complain_of_unread(&results).map(|()| exit),
    }
}

/// Standard error hears of it too, since standard output may be read only by a program.
fn complain_of_unread(results: &Results) -> Result<()> {
    let reading = &results.reading;
    if let Some(gap) = reading.gaps.first() {
        terminal::warn(format!(
            "{}: {} (logs with gaps: {})",
            gap.source, gap.problem, reading.partial
        ));
    }
    let first = reading.unread.iter().find(|unread| unread.is_error);
    match (first, reading.transcripts) {
        (Some(first), 0) => Err(Failure::input(format!("no log could be read: {}", first.problem))
            .at(&first.source, None)),
        (None, 0) => Err(Failure::input("no log was found")
            .help("give files of JSON or JSON Lines, or folders of them")),
        (Some(first), _) => {
            terminal::warn(format!(
                "{}: {} (unreadable logs: {})",
                first.source, first.problem, reading.unreadable
            ));
            Ok(())
        }
        (None, _) => Ok(()),
    }
}
