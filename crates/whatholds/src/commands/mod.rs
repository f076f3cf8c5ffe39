//! The commands and their flags.

mod agent;
mod check;
mod completions;
mod demo;
mod diff;
mod init;
mod layer;
mod merge;
mod replay;
mod report;
mod reproduce;
mod run;
mod schema;
mod show;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::{Exit, Result};

const AFTER_HELP: &str = "\
Examples:
  whatholds demo                            the three results most worth seeing
  whatholds run                             the built-in study, with no network, key or model
  whatholds check -- python3 my_guard.py    is your own defence a guarantee or a measurement?
  whatholds agent agent.toml                what can your whole agent be made to do?
  whatholds replay logs/ --policy p.toml    what would the broker have refused in your logs?

Exit status: 0 done, 1 bad usage or input, 2 a gate failed, 3 incomplete, 70 internal fault.";

/// Shows which prompt-injection defences still hold when the model does whatever the attacker says, and what each costs.
#[derive(Debug, Parser)]
#[command(name = "whatholds", bin_name = "whatholds", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    Run(run::Args),
    Demo(demo::Args),
    Check(check::Args),
    Agent(agent::Args),
    Init(init::Args),
    Layer(layer::Args),
    Replay(replay::Args),
    Report(report::Args),
    Show(show::Args),
    Reproduce(reproduce::Args),
    Diff(diff::Args),
    Merge(merge::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args),
            Self::Demo(args) => demo::run(args),
            Self::Check(args) => check::run(args),
            Self::Agent(args) => agent::run(args),
            Self::Init(args) => init::run(args),
            Self::Layer(args) => layer::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Report(args) => report::run(args),
            Self::Show(args) => show::run(args),
            Self::Reproduce(args) => reproduce::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// clap's own measure of likeness misses swapped letters in a short name, such as `rnu`.
pub fn suggest_command(usage: &mut clap::Error) -> &clap::Error {
    if let Some(ContextValue::String(typed)) = usage.get(ContextKind::InvalidSubcommand) {
        let (typed, cli) = (typed.to_lowercase(), Cli::command());
        let mut names = cli.get_subcommands().map(clap::Command::get_name);
        if let Some(name) = names.find(|name| strsim::damerau_levenshtein(&typed, name) <= 1) {
            usage.insert(
                ContextKind::SuggestedSubcommand,
                ContextValue::Strings(vec![name.to_owned()]),
            );
        }
    }
    usage
}
