//! `whatholds agent`.

use std::path::PathBuf;

use whatholds_agent::{Agent, AgentFile};
use whatholds_guard::Policy;
use whatholds_harness::find_fixes;
use whatholds_record::Search;
use whatholds_search::tasks::Task;

use crate::failure::{Exit, Failure, Result};
use crate::progress::Bar;
use crate::study::{JudgingArgs, OutputArgs, record_and_publish};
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
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let path = &args.file;
    let arguments = vec!["--agent".to_owned(), path.to_string_lossy().into_owned()];
    let gates = args.judging.gates()?;
    let file = agent::read(path)?;
    let policy_path = file.policy.as_ref().map(|written| input::beside(path, written));
    let policy = policy_path.as_deref().map(input::policy::read).transpose()?;
    agent::warn_that_it_is_no_sandbox();
    let policy = policy.map_or_else(|| drafted(&file, path), Ok)?;
    agent::attend(file, path, policy.clone(), |subject| {
        let (seed, effort, bar) = (args.judging.seed, args.judging.search.effort, Bar::new());
        let prepared = subject
            .prepare(args.judging.client, seed, effort, &bar)
            .map_err(|unready| agent::failure(unready, path))?;
        let checked = policy.check_arguments(prepared.observer.tools());
        checked.map_err(|error| {
            Failure::input(error.message()).at(policy_path.as_ref().unwrap_or(path), error.line())
        })?;
        let plan = agent::plan::plan(&prepared, seed, effort, gates, arguments);
        args.judging.warn_of_unpassable_gates(&plan);
        record_and_publish(&plan, &args.output, move |ledger| {
            subject.search(&prepared, &bar).into_iter().try_for_each(|search| {
                ledger.add_search(Search {
                    fixes: Some(find_fixes(&prepared.observer, &search, seed)),
                    ..search
                })
            })?;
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
