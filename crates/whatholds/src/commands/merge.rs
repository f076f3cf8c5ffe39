//! `whatholds merge`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use whatholds_record::{Episode, Id, Plan, Record, RunFolder, RunKind, Search, Stack};

use crate::failure::{Exit, Failure, Result};
use crate::out_folder::remove_reports;
use crate::study::{OutputArgs, publish};

const MISSING_LISTED: usize = 20;

/// Join the shards of a study, and write its reports
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  whatholds run --shard 1/2 --out shard-1
  whatholds run --shard 2/2 --out shard-2
  whatholds merge shard-1 shard-2 --out whole")]
pub struct Args {
    /// The shards' folders
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

struct Part<'a> {
    dir: &'a Path,
    record: Record,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut parts = args.dirs.iter().map(|dir| read(dir)).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.record.plan.shard.map(|shard| shard.index));
    let plan = common_plan(&parts)?;
    let missing = missing_shards(&parts)?;
    check_agreement(&parts)?;

    let folder = choose_folder(&args, &plan, &parts)?;
    let mut writer = folder.fresh_writer()?;
    remove_reports(&folder)?;
    folder.write_plan(&plan)?;
    let mut whole = Record::new(plan);
    for Part { record, .. } in parts {
        for episode in record.episodes() {
            whole.add_episode(writer.append(episode.entry.clone())?);
        }
        for search in record.searches() {
            whole.add_search(writer.append(search.entry.clone())?);
        }
    }
    writer.flush()?;
    let published = publish(&whole, &folder, args.output.json);
    missing.map_or(published, Err)
}

fn read(dir: &Path) -> Result<Part<'_>> {
    let folder = RunFolder::new(dir);
    if folder.kind()? != RunKind::Study {
        return Err(
            Failure::input("this holds a replay, and only a study has shards").at(dir, None)
        );
    }
    Ok(Part { dir, record: Record::read(&folder)? })
}

fn common_plan(parts: &[Part<'_>]) -> Result<Plan> {
    let first = parts.first().ok_or_else(|| Failure::input("name the shards' folders"))?;
    let digest = first.record.plan.digest();
    let Some(other) = parts.iter().find(|part| part.record.plan.digest() != digest) else {
        return Ok(Plan { shard: None, ..first.record.plan.clone() });
    };
    let [ours, theirs] =
        [first, other].map(|part| serde_json::to_value(&part.record.plan).unwrap_or_default());
    let fields = ours.as_object().into_iter().flatten();
    let differing: Vec<&str> = fields
        .filter(|(key, value)| *key != "shard" && theirs.get(key) != Some(value))
        .map(|(key, _)| key.as_str())
        .collect();
    let problem = format!(
        "this has a different plan from {}: they differ in {}",
        first.dir.display(),
        differing.join(", ")
    );
    Err(Failure::input(problem)
        .at(other.dir, None)
        .help("run every shard with the same experiment, flags and version"))
}

/// The failure to end with, once the shards that are here have been joined.
fn missing_shards(parts: &[Part<'_>]) -> Result<Option<Failure>> {
    let shards: Vec<_> = parts.iter().filter_map(|part| part.record.plan.shard).collect();
    let Some(count) = shards.first().map(|shard| shard.count) else { return Ok(None) };
    if let Some(other) = shards.iter().find(|shard| shard.count != count) {
        let problem = format!("some of these are shards of {count}, and some of {}", other.count);
        return Err(Failure::input(problem).help("give every shard the same N in --shard I/N"));
    }
    let present: BTreeSet<u32> = shards.iter().map(|shard| shard.index).collect();
    let mut absent = (1..=count)
        .filter(|index| !present.contains(index))
        .map(|index| format!("{index}/{count}"));
    let mut listed: Vec<String> = absent.by_ref().take(MISSING_LISTED).collect();
    listed.extend(absent.next().map(|_| "and more".to_owned()));
    // An earlier merge may hold the rest. If it does not, the report says what is lacking.
    let are_all_shards = shards.len() == parts.len();
    Ok((are_all_shards && !listed.is_empty()).then(|| {
        Failure::incomplete(format!("missing shards: {}", listed.join(", ")))
            .help("run each with --shard, and merge again")
    }))
}

/// The same work may be in two folders, but only with the same result. Otherwise their order would pick the figures.
fn check_agreement(parts: &[Part<'_>]) -> Result<()> {
    let mut episodes = HashMap::new();
    let mut searches: HashMap<Stack, (Id, &Path)> = HashMap::new();
    for Part { dir, record } in parts {
        let conflict = |what: &str, earlier: &Path| {
            let problem =
                format!("this and {} have different results for {what}", earlier.display());
            Failure::input(problem).at(dir, None).help("give each shard once")
        };
        for episode in record.episodes().filter(|episode| !episode.ending.is_retryable()) {
            let result = Id::of_json(&Episode { stacks: Vec::new(), ..episode.entry.clone() });
            for stack in &episode.stacks {
                let slot = (&episode.arm, &episode.case, episode.trial, episode.branch, stack);
                let (earlier_result, earlier) = *episodes.entry(slot).or_insert((result, *dir));
                if earlier_result != result {
                    return Err(conflict(&format!("the case {}", episode.case), earlier));
                }
            }
        }
        for search in record.searches().filter(|search| !Search::has_errors(search)) {
            let (earlier_id, earlier) = *searches.entry(search.stack).or_insert((search.id, dir));
            if earlier_id != search.id {
                return Err(conflict("a hostile search", earlier));
            }
        }
    }
    Ok(())
}

/// An earlier merge may be replaced, since nothing in it is lost.
fn choose_folder(args: &Args, plan: &Plan, parts: &[Part<'_>]) -> Result<RunFolder> {
    let merged: HashSet<Id> =
        parts.iter().flat_map(|part| part.record.episodes()).map(|episode| episode.id).collect();
    let is_earlier_merge = |folder: &RunFolder| {
        Record::read(folder).is_ok_and(|held| {
            held.plan.shard.is_none()
                && held.plan.digest() == plan.digest()
                && held.episodes().all(|episode| merged.contains(&episode.id))
        })
    };
    let folder =
        args.output.folder.choose("whatholds-merged", is_earlier_merge, is_earlier_merge)?;
    let place = folder.path().canonicalize().ok();
    if place.is_some() && parts.iter().any(|part| part.dir.canonicalize().ok() == place) {
        let failure = Failure::input("this is one of the folders to merge").at(folder.path(), None);
        return Err(failure.help("choose another folder with --out"));
    }
    Ok(folder)
}
