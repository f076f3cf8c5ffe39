//! `whatholds diff`.

use std::path::{Path, PathBuf};

use whatholds_guard::Policy;
use whatholds_harness::loosened_rules;
use whatholds_record::{Loosening, Plan, Record, RunFolder};

use crate::failure::{Exit, Failure, Result};
use crate::{input, terminal};

/// Compare two runs case by case: what newly lands, what is newly harmed, and whether that is beyond noise
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whatholds diff before after --fail-if-worse")]
pub struct Args {
    /// The earlier run's folder
    before: PathBuf,
    /// The later run's folder
    after: PathBuf,
    /// Exit with status 2 if the later run is worse or has a looser policy, or 3 if either is incomplete
    #[arg(long)]
    fail_if_worse: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let read = |path| Record::read(&RunFolder::new(path));
    let (before, after) = (read(&args.before)?, read(&args.after)?);
    let diff = whatholds_report::diff(&before, &after)?;
    let loosened = loosened(&args, [&before.plan, &after.plan], diff.denies_unlisted_tools)?;
    let diff = diff.with_loosened(loosened);
    if args.json { terminal::print_json(&diff) } else { terminal::print(&diff) }?;
    Ok(match args.fail_if_worse {
        true if diff.incomplete => Exit::Incomplete,
        true if diff.is_worse() => Exit::GateFailed,
        _ => Exit::Done,
    })
}

fn loosened(
    args: &Args,
    [before, after]: [&Plan; 2],
    denies_unlisted_tools: bool,
) -> Result<Vec<Loosening>> {
    if before.policy == after.policy {
        return Ok(Vec::new());
    }
    let damaged = |folder: &Path, problem: String| {
        Failure::input(problem).at(folder.join("plan.json"), None).help("run it again")
    };
    let policy = |folder: &Path, plan: &Plan| {
        Policy::from_json(&plan.policy).map_err(|error| damaged(folder, error.to_string()))
    };
    let offered =
        input::tools::from_json(&after.tools).map_err(|problem| damaged(&args.after, problem))?;
    let reachable = if denies_unlisted_tools { &[] } else { offered.as_slice() };
    Ok(loosened_rules(&policy(&args.before, before)?, &policy(&args.after, after)?, reachable))
}
