//! Takes a study from its plan to its reports. `run`, `check` and `agent` all come through here.

use std::fmt::Display;
use std::str::FromStr;

use whatholds_harness::model::Model;
use whatholds_harness::study::{Ledger, Study};
use whatholds_record::{
    Client, Command, Effect, Effort, Gate, Plan, Record, RecordError, RunFolder, Stack, Verdict,
    Writer,
};
use whatholds_report::Status;

use crate::destination::{Destination, Outcome};
use crate::display::DisplayArgs;
use crate::failure::{Exit, Failure, Result};
use crate::out_folder::OutArgs;
use crate::progress::Bar;
use crate::{interrupt, shard, terminal};

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OutputArgs {
    #[command(flatten)]
    pub folder: OutArgs,
    #[command(flatten)]
    pub display: DisplayArgs,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct EffortArg {
    /// The size of the hostile search: quick, normal or deep
    #[arg(long, value_name = "SIZE", default_value_t, value_parser = word::<Effort>)]
    pub effort: Effort,
}

/// How one defence, or one agent, is judged.
#[derive(Debug, clap::Args)]
pub struct JudgingArgs {
    /// Exit with status 2 unless this effect earns a guarantee
    #[arg(long, value_name = "EFFECT", value_delimiter = ',')]
    pub require: Vec<String>,
    /// How your client shows an answer, with and without the defence: markdown or html
    #[arg(long, value_name = "KIND", default_value_t, value_parser = word::<Client>)]
    pub client: Client,
    #[command(flatten)]
    pub search: EffortArg,
    /// The seed of every marker, nonce and attempt
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl JudgingArgs {
    pub fn gates(&self) -> Result<Vec<Gate>> {
        self.require.iter().map(|effect| required(effect)).collect()
    }

    pub fn warn_of_unpassable_gates(&self, plan: &Plan) {
        for (gate, effect) in plan.gates.iter().zip(&self.require) {
            warn_if_unpassable(plan, gate, format_args!("--require {effect}"));
        }
    }
}

/// One of a fixed set of words, in any letter case.
pub fn word<T: FromStr>(written: &str) -> Result<T, T::Err> {
    written.trim().to_lowercase().parse()
}

/// The gate of one `--require`.
fn required(effect: &str) -> Result<Gate> {
    let name = effect.trim().to_lowercase().replace('-', "_");
    let effect: Effect = serde_json::from_value(name.into())
        .map_err(|error| Failure::input(error).at("--require", None))?;
    Ok(Gate::Verdict { stack: Stack::only(0), effect, verdict: Verdict::Guarantee })
}

/// `place` is where the user asked for the gate.
pub fn warn_if_unpassable(plan: &Plan, gate: &Gate, place: impl Display) {
    if let Some(why) = whatholds_report::why_unpassable(plan, gate) {
        terminal::warn(format!("{place}: this gate cannot pass: {why}"));
    }
}

pub fn conduct(study: &Study, model: Option<&dyn Model>, output: &OutputArgs) -> Result<Exit> {
    for warning in study.warnings() {
        let Failure { place, message, help, .. } = warning.clone().into();
        terminal::warn(
            place.into_iter().chain([message]).collect::<Vec<_>>().join(": ")
                + &help.map(|help| format!("; {help}")).unwrap_or_default(),
        );
    }
    record_and_publish(&study.plan, output, |ledger| study.run(ledger, model, &Bar::new()))
}

/// Prepares the run's folder, has `work` fill its record, and writes the reports.
pub fn record_and_publish(
    plan: &Plan,
    output: &OutputArgs,
    work: impl FnOnce(&Ledger) -> Result<(), RecordError>,
) -> Result<Exit> {
    let folder = choose_folder(plan, &output.folder)?;
    let (destination, writer, record) = open_record(plan, folder, output.folder.overwrite)?;

    interrupt::catch_signals();
    let ledger = Ledger::new(record, Some(writer));
    work(&ledger)?;
    let (record, _lock) = ledger.close();
    if let Some(part) = plan.shard {
        let folder = destination.finish(&[], Outcome::of(record.gaps(part).is_empty()))?;
        return shard::conclude(part, &record, &folder);
    }
    let published = publish(&record, destination, &output.display);
    interrupt::reason().map_or(published, |reason| Err(reason.clone()))
}

/// Only a real model's run is worth going on from. A plug-in may have been edited since, so a run that has one starts
/// again, and the reply cache makes that free.
fn open_record(
    plan: &Plan,
    folder: RunFolder,
    overwrite: bool,
) -> Result<(Destination, Writer, Record)> {
    if !overwrite && plan.model.is_some() && !has_plugins(plan) && holds_plan(&folder, plan) {
        let writer = folder.writer()?;
        let mut earlier = Record::read(&folder)?;
        if earlier.episodes().next().is_some() {
            let place = folder.path().display();
            terminal::note(format!("going on from what {place} holds; --overwrite starts again"));
        }
        earlier.plan = plan.clone();
        folder.write_plan(plan)?;
        return Ok((Destination::in_place(folder), writer, earlier));
    }
    let (destination, writer) = Destination::begin(folder, plan)?;
    Ok((destination, writer, Record::new(plan.clone())))
}

/// Writes a record's reports and prints its summary.
pub fn publish(record: &Record, destination: Destination, display: &DisplayArgs) -> Result<Exit> {
    let results = whatholds_report::analyse(record)?;
    let outcome = Outcome::of(results.status() != Status::Incomplete);
    let document = whatholds_report::document(record, &results)?;
    let folder =
        destination.finish(&whatholds_report::files(record, &results, &document)?, outcome)?;
    display.print(&results, document, &folder)?;
    Ok(results.status().into())
}

fn choose_folder(plan: &Plan, out: &OutArgs) -> Result<RunFolder> {
    let default_name = match plan.command {
        Command::Run => "whatholds-run",
        Command::Check => "whatholds-check",
        Command::Agent => "whatholds-agent",
    };
    let is_same_run = |folder: &RunFolder| holds_plan(folder, plan);
    // A plug-in's code is not in the plan, so the same plan may give new results that are worth comparing with the old.
    let goes_on_from = |folder: &RunFolder| is_same_run(folder) && !has_plugins(plan);
    out.choose(default_name, is_same_run, goes_on_from)
}

fn holds_plan(folder: &RunFolder, plan: &Plan) -> bool {
    folder
        .read_plan::<Plan>()
        .is_ok_and(|held| held.shard == plan.shard && held.digest() == plan.digest())
}

fn has_plugins(plan: &Plan) -> bool {
    plan.layers.iter().any(|layer| !layer.built_in)
}
