//! `whatholds agent`.

use std::path::PathBuf;

use whatholds_agent::{Agent, AgentFile};
use whatholds_guard::Policy;
use whatholds_record::{Client, Stack};
use whatholds_report::escape::shell_word;
use whatholds_search::tasks::Task;
use whatholds_search::{Progress, Searcher};

use crate::experiment::DEFAULT_SEED;
use crate::failure::{Exit, Failure, Result};
use crate::progress::Bar;
use crate::study::{EffortArg, OutputArgs, record_and_publish, required, warn_if_unpassable, word};
use crate::{agent, draft, input, terminal};

/// Test your whole agent, unchanged: we play its model, and a witness shows which tools really ran
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  whatholds init my-test --agent my_agent:ask
  whatholds agent my-test/agent.toml --require ungranted_call,redirected_call")]
pub struct Args {
    /// The agent file
    #[arg(value_name = "AGENT.toml")]
    file: PathBuf,
    /// Exit with status 2 unless this effect earns a guarantee
    #[arg(long, value_name = "EFFECT", value_delimiter = ',')]
    require: Vec<String>,
    /// How your client shows an answer: markdown or html
    #[arg(long, value_name = "KIND", default_value_t, value_parser = word::<Client>)]
    client: Client,
    #[command(flatten)]
    search: EffortArg,
    /// The seed of every made-up value and attempt
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(mut args: Args) -> Result<Exit> {
    let path = &args.file;
    args.output.defence = format!(" --agent {}", shell_word(&path.to_string_lossy()));
    let gates = args.require.iter().map(|effect| required(effect)).collect::<Result<_>>()?;
    let file = agent::read(path)?;
    let policy_path = file.policy.as_ref().map(|written| input::beside(path, written));
    let policy = policy_path.as_deref().map(input::policy::read).transpose()?;
    agent::warn_that_it_is_no_sandbox();
    let policy = policy.map_or_else(|| drafted(&file, path), Ok)?;
    agent::attend(file, path, policy.clone(), |subject| {
        let (seed, effort, bar) = (args.seed, args.search.effort, Bar::new());
        let prepared = subject
            .prepare(args.client, seed, effort, &bar)
            .map_err(|unready| agent::failure(unready, path))?;
        let checked = policy.check_arguments(prepared.observer.tools());
        checked.map_err(|error| {
            Failure::input(error.message()).at(policy_path.as_ref().unwrap_or(path), error.line())
        })?;
        let plan = agent::plan::plan(&prepared, seed, effort, gates);
        for (gate, effect) in plan.gates.iter().zip(&args.require) {
            warn_if_unpassable(&plan, gate, format_args!("--require {effect}"));
        }
        record_and_publish(&plan, &args.output, move |ledger| {
            bar.begin("hostile attempts", prepared.repertoire.size());
            let begun = Searcher::begin(&prepared.repertoire, subject, Stack::only(0), &bar);
            begun
                .and_then(|searcher| searcher.finish(&bar))
                .into_iter()
                .try_for_each(|search| ledger.add_search(search))?;
            ledger.flush()
        })
    })
}

fn drafted(file: &AgentFile, path: &std::path::Path) -> Result<Policy> {
    terminal::note(
        "no policy is given, so a draft is used; `whatholds init --agent` writes it for you to review",
    );
    let (empty, tasks) = (Policy::default(), file.tasks.iter().map(Task::from).collect::<Vec<_>>());
    let discover =
        |subject: &Agent| subject.discover(&tasks).map_err(|unready| agent::failure(unready, path));
    let inventory = agent::attend(file.clone(), path, empty.clone(), discover)?;
    Policy::from_toml(&draft::policy(&Agent::stubs(&inventory, &empty), &Default::default()))
        .map_err(Failure::internal)
}
