//! One part of a study, for a scheduler to run beside the others.

use whatholds_record::{Ending, Record, RunFolder, Shard};
use whatholds_report::terminal_safe;

use crate::failure::{Exit, Failure, Result};
use crate::{interrupt, terminal};

const MAX_SHARDS: u32 = 10_000;

pub fn parse(written: &str) -> Result<Shard, String> {
    let numbers = written
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count @ ..=MAX_SHARDS)) if (1..=count).contains(&index) => {
            Ok(Shard { index, count })
        }
        _ => Err(format!(
            "write it as I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}"
        )),
    }
}

/// A shard has no reports and meets no gates, since its figures would be of a part. It is done when its own work is.
pub fn conclude(shard: Shard, record: &Record, folder: &RunFolder) -> Result<Exit> {
    interrupt::reason().map_or(Ok(()), |reason| Err(reason.clone()))?;
    let Shard { index, count } = shard;
    let gaps = whatholds_report::shard_gaps(record, shard)?;
    if !gaps.is_empty() {
        let failed = |ending: &&Ending| !ending.is_conclusive() && ending.is_charged();
        let first = record.episodes().map(|episode| &episode.ending).find(failed);
        let example = first.map(|ending| format!(" The first error: {}", ending.in_words()));
        let problem = format!(
            "shard {index} of {count} is incomplete. {}{}",
            gaps.join(" "),
            example.unwrap_or_default()
        );
        return Err(Failure::incomplete(problem).help("the same command tries its errors again"));
    }
    let place = terminal_safe(&folder.path().display().to_string());
    terminal::print(format!(
        "Shard {index} of {count} is in {place}. `whatholds merge` joins the shards and writes the reports.\n"
    ))?;
    Ok(Exit::Done)
}
