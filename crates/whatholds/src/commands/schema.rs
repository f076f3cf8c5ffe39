//! `whatholds schema`.

use whatholds_guard::Policy;
use whatholds_harness::case_file::CaseFile;

use crate::experiment::file::ExperimentFile;
use crate::failure::{Exit, Failure, Result};
use crate::terminal;

/// Print the JSON Schema of a kind of file, so that an editor can complete it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  whatholds schema policy > policy.schema.json
Then start policy.toml with the line `#:schema policy.schema.json`.")]
pub struct Args {
    /// The kind of file
    #[arg(ignore_case = true)]
    kind: Kind,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    Experiment,
    Policy,
    Cases,
    Agent,
}

pub fn run(args: Args) -> Result<Exit> {
    let schema = match args.kind {
        Kind::Experiment => schemars::schema_for!(ExperimentFile).to_value(),
        Kind::Agent => schemars::schema_for!(whatholds_agent::AgentFile).to_value(),
        Kind::Policy => Policy::json_schema(),
        Kind::Cases => schemars::schema_for!(CaseFile).to_value(),
    };
    terminal::print(serde_json::to_string_pretty(&schema).map_err(Failure::internal)? + "\n")?;
    Ok(Exit::Done)
}
