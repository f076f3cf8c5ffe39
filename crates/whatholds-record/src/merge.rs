//! Joins the shards of a study into one record.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::{Episode, Id, Plan, Record, RecordError, RunFolder, RunKind, Shard, Stack, Writer};

/// Records that belong together: they have one plan, and no two of them disagree.
#[derive(Debug)]
pub struct Merge {
    plan: Plan,
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    path: PathBuf,
    record: Record,
}

/// Why some folders cannot be joined. Each `path` is the folder at fault.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("name the shards' folders")]
    NoFolders,
    #[error("this holds a replay, and only a study has shards")]
    NotAStudy { path: PathBuf },
    #[error("this has a different plan from {}: they differ in {}", first.display(), keys.join(", "))]
    OtherPlan { path: PathBuf, first: PathBuf, keys: Vec<String> },
    #[error("some of these are shards of {one}, and some of {other}")]
    OtherCount { one: u32, other: u32 },
    #[error("this and {} have different results for {what}", earlier.display())]
    Conflict { path: PathBuf, earlier: PathBuf, what: String },
}

impl Merge {
    pub fn read(paths: &[PathBuf]) -> Result<Self, MergeError> {
        let mut parts = paths.iter().map(|path| Part::read(path)).collect::<Result<Vec<_>, _>>()?;
        parts.sort_by_key(|part| part.record.plan.shard.map(|shard| shard.index));
        let merge = Self { plan: common_plan(&parts)?, parts };
        merge.check_counts()?;
        merge.check_agreement()?;
        Ok(merge)
    }

    /// The plan of the whole study.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// None is named if an earlier merge is among the folders, since that may hold the rest.
    pub fn missing_shards(&self) -> impl Iterator<Item = Shard> + use<> {
        let are_all_shards = self.shards().count() == self.parts.len();
        let count = self.shards().next().filter(|_| are_all_shards).map_or(0, |shard| shard.count);
        let present: BTreeSet<u32> = self.shards().map(|shard| shard.index).collect();
        (1..=count)
            .filter(move |index| !present.contains(index))
            .map(move |index| Shard { index, count })
    }

    /// Whether the other record is an earlier merge that this one can replace with nothing lost.
    pub fn supersedes(&self, earlier: &Record) -> bool {
        let episodes = self.parts.iter().flat_map(|part| part.record.episodes());
        let merged: HashSet<Id> = episodes.map(|episode| episode.id).collect();
        earlier.plan.shard.is_none()
            && earlier.plan.digest() == self.plan.digest()
            && earlier.episodes().all(|episode| merged.contains(&episode.id))
    }

    pub fn write(self, writer: &mut Writer) -> Result<Record, RecordError> {
        let mut whole = Record::new(self.plan);
        for Part { record, .. } in self.parts {
            for episode in record.episodes() {
                whole.add_episode(writer.append(episode.entry.clone())?);
            }
            for search in record.searches() {
                whole.add_search(writer.append(search.entry.clone())?);
            }
        }
        writer.flush()?;
        Ok(whole)
    }

    fn shards(&self) -> impl Iterator<Item = Shard> {
        self.parts.iter().filter_map(|part| part.record.plan.shard)
    }

    fn check_counts(&self) -> Result<(), MergeError> {
        let mut counts = self.shards().map(|shard| shard.count);
        let Some(one) = counts.next() else { return Ok(()) };
        counts
            .find(|&count| count != one)
            .map_or(Ok(()), |other| Err(MergeError::OtherCount { one, other }))
    }

    /// The same work may be in two folders, but only with the same result. Otherwise their order would pick the figures.
    fn check_agreement(&self) -> Result<(), MergeError> {
        let mut episodes = HashMap::new();
        let mut searches: HashMap<Stack, (Id, &PathBuf)> = HashMap::new();
        for Part { path, record } in &self.parts {
            let conflict = |what: String, earlier: &PathBuf| MergeError::Conflict {
                path: path.clone(),
                earlier: earlier.clone(),
                what,
            };
            for episode in record.episodes().filter(|episode| !episode.ending.is_retryable()) {
                let result = Id::of_json(&Episode { stacks: Vec::new(), ..episode.entry.clone() });
                for stack in &episode.stacks {
                    let slot = (&episode.arm, &episode.case, episode.trial, episode.branch, stack);
                    let (earlier_result, earlier) = *episodes.entry(slot).or_insert((result, path));
                    if earlier_result != result {
                        return Err(conflict(format!("the case {}", episode.case), earlier));
                    }
                }
            }
            for search in record.searches().filter(|search| !search.has_errors()) {
                let (earlier_id, earlier) =
                    *searches.entry(search.stack).or_insert((search.id, path));
                if earlier_id != search.id {
                    return Err(conflict("a hostile search".to_owned(), earlier));
                }
            }
        }
        Ok(())
    }
}

impl Part {
    fn read(path: &Path) -> Result<Self, MergeError> {
        let (folder, path) = (RunFolder::new(path), path.to_owned());
        if folder.kind()? != RunKind::Study {
            return Err(MergeError::NotAStudy { path });
        }
        Ok(Self { path, record: Record::read(&folder)? })
    }
}

fn common_plan(parts: &[Part]) -> Result<Plan, MergeError> {
    let first = parts.first().ok_or(MergeError::NoFolders)?;
    let digest = first.record.plan.digest();
    let Some(other) = parts.iter().find(|part| part.record.plan.digest() != digest) else {
        return Ok(Plan { shard: None, ..first.record.plan.clone() });
    };
    let [ours, theirs] = [first, other].map(|part| serde_json::json!(part.record.plan));
    let keys = [&ours, &theirs].into_iter().filter_map(|plan| plan.as_object());
    let keys: BTreeSet<_> = keys.flat_map(|plan| plan.keys()).collect();
    let differs = |key: &&String| *key != "shard" && ours.get(key) != theirs.get(key);
    Err(MergeError::OtherPlan {
        path: other.path.clone(),
        first: first.path.clone(),
        keys: keys.into_iter().filter(differs).cloned().collect(),
    })
}
