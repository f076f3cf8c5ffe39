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
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    let experiment = Experiment::built_in()?;
    let study = experiment.study(experiment.design(&mut Plugins::default())?)?;
    let ledger = Ledger::new(Record::new(study.plan.clone()), None);
    study.run(&ledger, None, &Bar::new())?;
    let (record, _) = ledger.close();
    let results = whatholds_report::analyse(&record)?;
    terminal::print(whatholds_report::demo(&record, &results))?;
    Ok(results.status().into())
}
