//! Takes a replay from its logs to its reports, a batch at a time, so that memory does not grow with the logs.

use rayon::prelude::*;
use whatholds_harness::replay::Replayer;
use whatholds_record::{Finished, ReplayLine, ReplayPlan, Replayed, RunFolder, Unread, Writer};
use whatholds_report::replay::{self as report, Results, Tally};
use whatholds_report::{ReportError, Status};

use crate::destination::{Destination, Outcome};
use crate::display::DisplayArgs;
use crate::failure::{Exit, Failure, Result};
use crate::interrupt;
use crate::logs::{Document, Logs};
use crate::progress::Counter;

const BATCH_DOCUMENTS: usize = 128;
const BATCH_BYTES: usize = 4 << 20;

/// How many of the ids that fit a short one are kept to say so.
const MAX_MATCHES: usize = 100;

type Batch<T> = Vec<Result<T, Unread>>;

/// Reads one batch and stores another while a third is replayed. Lines keep the logs' order.
pub fn conduct(mut logs: Logs, replayer: &Replayer, writer: Writer) -> Result<Tally> {
    let mut store = Store { writer, tally: Tally::default(), counter: Counter::new("logs") };
    let (mut unplayed, mut played) = (next_batch(&mut logs), Vec::new());
    while !unplayed.is_empty() && interrupt::reason().is_none() {
        let ((next, stored), results) = rayon::join(
            || rayon::join(|| next_batch(&mut logs), || store.add(played)),
            || unplayed.into_par_iter().flat_map(|document| play(document, replayer)).collect(),
        );
        stored?;
        (unplayed, played) = (next, results);
    }
    store.add(played)?;
    if interrupt::reason().is_none() {
        let finished = store.writer.append(Finished { files: logs.opened() })?;
        store.tally.add(&ReplayLine::Finished(finished.entry));
    }
    store.writer.flush()?;
    Ok(store.tally)
}

fn next_batch(logs: &mut Logs) -> Batch<Document> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while batch.len() < BATCH_DOCUMENTS
        && bytes < BATCH_BYTES
        && let Some(document) = logs.next()
    {
        bytes += document.as_ref().map_or(0, Document::size);
        batch.push(document);
    }
    batch
}

fn play(document: Result<Document, Unread>, replayer: &Replayer) -> Batch<Replayed> {
    let found = document.map_or_else(|unread| vec![Err(unread)], Document::transcripts);
    (found.into_par_iter().filter(|_| interrupt::reason().is_none()))
        .map(|found| found.map(|log| replayer.replay(log.source, log.group, log.transcript)))
        .collect()
}

struct Store {
    writer: Writer,
    tally: Tally,
    counter: Counter,
}

impl Store {
    fn add(&mut self, batch: Batch<Replayed>) -> Result<()> {
        self.counter.advance(batch.len());
        for outcome in batch {
            self.tally.add(&match outcome {
                Ok(replayed) => ReplayLine::Replayed(self.writer.append(replayed)?),
                Err(unread) => ReplayLine::Unread(self.writer.append(unread)?.entry),
            });
        }
        Ok(())
    }
}

/// Writes a replay's reports and prints its summary.
pub fn publish(results: &Results, destination: Destination, display: &DisplayArgs) -> Result<Exit> {
    let is_discarded = results.reading.transcripts == 0 && destination.spares_earlier_run();
    // Another try would not make an unreadable log readable, so such a replay is as complete as it can be.
    let is_complete = results.status != Status::Incomplete || results.reading.unreadable > 0;
    let outcome = if is_discarded { Outcome::Empty } else { Outcome::of(is_complete) };
    let (files, document) = report::files(results)?;
    let folder = destination.finish(&files, outcome)?;
    if display.json || !is_discarded {
        display.print(results, document, &folder)?;
    }
    Ok(results.status.into())
}

pub fn results_of(folder: &RunFolder) -> Result<Results> {
    let plan: ReplayPlan = folder.read_plan()?;
    let (mut bare, mut tally) = (Tally::default(), Tally::default());
    folder.scan_replay(|line| bare.add(&line))?;
    folder.scan_replay_with(bare.texts_shown(), |line| tally.add(&line))?;
    Ok(tally.results(&plan))
}

/// The transcript with this id, this start of an id, or this source.
pub fn show(folder: &RunFolder, id: &str) -> Result<String> {
    let start = id.to_ascii_lowercase();
    let mut found = Vec::new();
    folder.scan_replay(|line| {
        if let ReplayLine::Replayed(run) = line
            && (run.id.as_str().starts_with(&start) || run.source == id)
            && found.len() < MAX_MATCHES
        {
            found.push(run);
        }
    })?;
    let id = id.to_owned();
    match <[_; 1]>::try_from(found) {
        Ok([run]) => Ok(report::show(&folder.with_texts(run)?)),
        Err(found) if found.is_empty() => {
            let failure = Failure::input(ReportError::UnknownId { id, near: Vec::new() });
            Err(failure.help("give an id or a file's name as the report prints it"))
        }
        Err(found) => {
            let matches = found.iter().map(|run| run.id.to_string()).collect();
            Err(ReportError::AmbiguousId { id, matches }.into())
        }
    }
}
