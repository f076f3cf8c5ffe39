//! The files of one run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Reader, RecordError, Writer};

const PLAN: &str = "plan.json";
const RECORD: &str = "record.jsonl";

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

impl RunFolder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has_plan(&self) -> bool {
        self.0.join(PLAN).is_file()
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
