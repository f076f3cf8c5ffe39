//! `whatholds demo`.

use whatholds_harness::study::Ledger;
use whatholds_record::Record;

use crate::experiment::Experiment;
use crate::failure::{Exit, Result};
use crate::plugin::Plugins;
use crate::progress::Bar;
use crate::terminal;

/// Print the three results of the built-in study most worth seeing, and write no files
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The seed of every marker, nonce and draw [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print all the study's figures as `run --json` does, but with no verdicts
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut experiment = Experiment::built_in()?;
    experiment.file.seed = args.seed;
    let mut study = experiment.study(experiment.design(&mut Plugins::default())?)?;
    // The hostile search takes most of a study's time, and only the verdicts need it.
    study.plan.searched.clear();
    let ledger = Ledger::new(Record::new(study.plan.clone()), None);
    study.run(&ledger, None, &Bar::new())?;
    let (record, _) = ledger.close();
    let results = whatholds_report::analyse(&record)?;
    if args.json {
        terminal::print_json(&results)?;
    } else {
        terminal::print(whatholds_report::demo(&record, &results))?;
    }
    Ok(results.status().into())
}
