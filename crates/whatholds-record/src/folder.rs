//! The files of one run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{FolderLock, Reader, RecordError, Writer};

const PLAN: &str = "plan.json";
const RECORD: &str = "record.jsonl";
const SUMMARY: &str = "summary.md";
/// A replay draws none.
const PLOTS: [&str; 2] = ["sweep.svg", "frontier.svg"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Study,
    Replay,
    Agent,
}

#[derive(Clone, Debug)]
pub struct RunFolder(PathBuf);

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Deserialize)]
struct Kinded {
    kind: RunKind,
}

/// What every plan has, and another program's `plan.json` does not.
#[derive(Deserialize)]
struct AnyPlan {
    #[serde(rename = "kind")]
    _kind: RunKind,
    #[serde(rename = "versions")]
    _versions: IgnoredAny,
}

impl RunFolder {
    /// All that a run may leave in its folder.
    pub const FILES: [&str; 9] = [
        RECORD,
        PLAN,
        "results.json",
        "report.md",
        SUMMARY,
        "report.html",
        "junit.xml",
        PLOTS[0],
        PLOTS[1],
    ];

    /// What every `summary.md` of a run says.
    pub const SUMMARY_MARK: &str = "Written by whatholds.";

    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has_plan(&self) -> bool {
        self.0.join(PLAN).is_file()
    }

    /// Whether a run wrote here. Either file can show it, since the other may be damaged.
    pub fn holds_run(&self) -> bool {
        self.has_plan()
            && (self.read_plan::<AnyPlan>().is_ok()
                || self.0.join(RECORD).is_file()
                    && self.reader().is_ok_and(Reader::starts_as_record))
    }

    /// Whether a file of this name belongs to a run that the folder holds.
    pub fn owns(&self, name: &str) -> bool {
        Self::FILES.contains(&name)
            && self.holds_run()
            && (name != SUMMARY || self.has_own_summary())
            && !(PLOTS.contains(&name) && matches!(self.kind(), Ok(RunKind::Replay)))
    }

    /// The first release wrote none, so one that lies beside such a run is the user's.
    fn has_own_summary(&self) -> bool {
        fs::read_to_string(self.0.join(SUMMARY)).is_ok_and(|text| text.contains(Self::SUMMARY_MARK))
    }

    /// Moves another folder's run here, in place of this one's.
    pub fn replace_with(&self, newer: &Self) -> Result<(), RecordError> {
        // The reports go first, so that a kill never leaves them beside a record that is not theirs.
        let is_report = |name: &&str| ![RECORD, PLAN].contains(name) && self.owns(name);
        for path in Self::FILES.into_iter().filter(is_report).map(|name| self.0.join(name)) {
            if path.exists() {
                fs::remove_file(&path).map_err(RecordError::writing(&path))?;
            }
        }
        for name in Self::FILES.into_iter().filter(|name| {
            newer.0.join(name).exists() && !(*name == SUMMARY && self.0.join(name).exists())
        }) {
            let path = self.0.join(name);
            fs::rename(newer.0.join(name), &path).map_err(RecordError::writing(&path))?;
        }
        Ok(())
    }

    /// Keeps other runs out, as a [`Writer`] does, without opening the record.
    pub fn lock(&self) -> Result<FolderLock, RecordError> {
        FolderLock::beside(&self.0.join(RECORD))
    }

    pub fn kind(&self) -> Result<RunKind, RecordError> {
        self.read_plan::<Kinded>().map(|plan| plan.kind)
    }

    pub fn read_plan<P: DeserializeOwned>(&self) -> Result<P, RecordError> {
        let path = self.0.join(PLAN);
        let bytes = fs::read(&path).map_err(RecordError::reading(&path))?;
        let damaged = |error: serde_json::Error| RecordError::Damaged {
            path: path.clone(),
            line: error.line(),
            problem: error.to_string(),
        };
        let Versioned { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        RecordError::check_format(&path, format)?;
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    pub fn write_plan(&self, plan: &impl Serialize) -> Result<(), RecordError> {
        let mut json = serde_json::to_vec_pretty(plan)
            .map_err(|error| RecordError::writing(&self.0)(error.into()))?;
        json.push(b'\n');
        self.write(PLAN, &json)
    }

    /// Writes a file whole or not at all.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<(), RecordError> {
        fs::create_dir_all(&self.0).map_err(RecordError::writing(&self.0))?;
        let (path, draft) = (self.0.join(name), self.0.join(format!(".{name}.draft")));
        RecordError::check_not_link(&path)?;
        // A folder may come from anyone, so a link in the draft's place must not be followed.
        let _ = fs::remove_file(&draft);
        let written = fs::File::create_new(&draft)
            .and_then(|mut file| file.write_all(content))
            .and_then(|()| fs::rename(&draft, &path));
        if written.is_err() {
            // The first error is the one worth reporting.
            let _ = fs::remove_file(&draft);
        }
        written.map_err(RecordError::writing(&path))
    }

    pub fn reader(&self) -> Result<Reader, RecordError> {
        Reader::open(self.0.join(RECORD))
    }

    /// Opens the record to go on from what it has, and locks it against other runs.
    pub fn writer(&self) -> Result<Writer, RecordError> {
        self.open_writer(true)
    }

    /// Like [`RunFolder::writer`], but the record is emptied unread, so it may be damaged.
    pub fn fresh_writer(&self) -> Result<Writer, RecordError> {
        self.open_writer(false)
    }

    fn open_writer(&self, keep: bool) -> Result<Writer, RecordError> {
        fs::create_dir_all(&self.0).map_err(RecordError::writing(&self.0))?;
        Writer::open(self.0.join(RECORD), keep)
    }
}
