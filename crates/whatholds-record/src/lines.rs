//! `record.jsonl`: one entry a line, each under an id made from its content.
//!
//! A line is `{"format":1,"kind":K,"id":I,` and then the entry's own keys. A text's id is that of its body. Any other
//! id is that of the entry's JSON as written. A last line with no line feed was cut short, and counts as not written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Deref;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::lock::{FolderLock, open_for_writing};
use crate::{FORMAT, Id, RecordError, Step, Text};

const TEXT: &str = "text";
const BUFFER_BYTES: usize = 1 << 18;

/// Something that has a line of its own, and whose steps refer to texts.
pub trait Entry: Serialize + DeserializeOwned {
    const KIND: &str;

    fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::empty()
    }

    fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        std::iter::empty()
    }
}

/// An entry with its id.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored<T> {
    pub id: Id,
    pub entry: T,
}

impl<T: Entry> Stored<T> {
    /// With the id that a [`Writer`] would give it.
    pub fn new(entry: T) -> Self {
        Self { id: entry_id(&serde_json::to_vec(&entry).unwrap_or_default()), entry }
    }
}

fn entry_id(json_object: &[u8]) -> Id {
    Id::of(json_object.get(1..).unwrap_or_default())
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.entry
    }
}

#[derive(Deserialize)]
struct Header {
    format: u32,
    kind: String,
    id: Id,
}

#[derive(Serialize, Deserialize)]
struct TextBody<T> {
    text: T,
}

fn line_start(kind: &str, id: Id) -> String {
    format!(r#"{{"format":{FORMAT},"kind":"{kind}","id":"{id}","#)
}

/// Appends entries, and each of their texts the first time that it is seen.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
    written: FxHashSet<Id>,
    _lock: FolderLock,
}

impl Writer {
    pub(crate) fn open(path: PathBuf, keep: bool) -> Result<Self, RecordError> {
        let lock = FolderLock::beside(&path)?;
        let mut file = open_for_writing(&path)?;
        let mut reader = Reader::open(path.clone())?;
        let mut written = FxHashSet::default();
        while keep && let Some(header) = reader.next_header()? {
            written.insert(header.id);
        }
        let whole = reader.whole_bytes;
        file.set_len(whole)
            .and_then(|()| file.seek(io::SeekFrom::End(0)))
            .map_err(RecordError::writing(&path))?;
        Ok(Self { path, file: BufWriter::with_capacity(BUFFER_BYTES, file), written, _lock: lock })
    }

    /// Adds an entry, unless the record has it.
    pub fn append<T: Entry>(&mut self, entry: T) -> Result<Stored<T>, RecordError> {
        let id = self.write_entry(&entry).map_err(RecordError::writing(&self.path))?;
        Ok(Stored { id, entry })
    }

    pub fn flush(&mut self) -> Result<(), RecordError> {
        self.file.flush().map_err(RecordError::writing(&self.path))
    }

    fn write_entry<T: Entry>(&mut self, entry: &T) -> io::Result<Id> {
        for step in entry.steps() {
            for text in step.texts() {
                if self.written.insert(text.id()) {
                    self.write_line(
                        TEXT,
                        text.id(),
                        &serde_json::to_vec(&TextBody { text: &**text })?,
                    )?;
                }
            }
        }
        let json = serde_json::to_vec(entry)?;
        let id = entry_id(&json);
        if self.written.insert(id) {
            self.write_line(T::KIND, id, &json)?;
        }
        Ok(id)
    }

    fn write_line(&mut self, kind: &str, id: Id, json_object: &[u8]) -> io::Result<()> {
        self.file.write_all(line_start(kind, id).as_bytes())?;
        self.file.write_all(json_object.get(1..).unwrap_or_default())?;
        self.file.write_all(b"\n")
    }
}

/// Reads entries in order, checks each against its id, and puts their texts back.
#[derive(Debug)]
pub struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    line_number: usize,
    whole_bytes: u64,
    texts: FxHashMap<Id, Text>,
    wanted: Option<FxHashSet<Id>>,
}

/// A line that is not a text.
#[derive(Debug)]
pub struct Line<'a> {
    pub kind: String,
    pub id: Id,
    reader: &'a Reader,
}

impl Reader {
    pub(crate) fn open(path: PathBuf) -> Result<Self, RecordError> {
        let file = BufReader::with_capacity(
            BUFFER_BYTES,
            File::open(&path).map_err(RecordError::reading(&path))?,
        );
        Ok(Self {
            path,
            file,
            line: Vec::new(),
            line_number: 0,
            whole_bytes: 0,
            texts: FxHashMap::default(),
            wanted: None,
        })
    }

    /// Holds only these texts in memory. The others come back empty.
    pub(crate) fn keeping_only(self, texts: impl IntoIterator<Item = Id>) -> Self {
        Self { wanted: Some(texts.into_iter().collect()), ..self }
    }

    fn wants(&self, text: Id) -> bool {
        self.wanted.as_ref().is_none_or(|wanted| wanted.contains(&text))
    }

    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, RecordError> {
        while let Some(Header { kind, id, .. }) = self.next_header()? {
            if kind != TEXT {
                return Ok(Some(Line { kind, id, reader: self }));
            }
            let text = Text::from(self.parse::<TextBody<String>>()?.text);
            self.check_id(id, text.id())?;
            if self.wants(id) {
                self.texts.insert(id, text);
            }
        }
        Ok(None)
    }

    /// Whether the file starts as a record of any format does.
    pub(crate) fn starts_as_record(mut self) -> bool {
        matches!(self.next_header(), Ok(Some(_)) | Err(RecordError::Format { .. }))
    }

    fn next_header(&mut self) -> Result<Option<Header>, RecordError> {
        self.line.clear();
        let length = self
            .file
            .read_until(b'\n', &mut self.line)
            .map_err(RecordError::reading(&self.path))?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        self.line_number += 1;
        self.whole_bytes += length as u64;
        let header: Header = self.parse()?;
        RecordError::check_format(&self.path, header.format)?;
        Ok(Some(header))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, RecordError> {
        serde_json::from_slice(&self.line)
            .map_err(|error| self.damaged(format!("this is not a line of a record ({error})")))
    }

    fn check_id(&self, stated: Id, actual: Id) -> Result<(), RecordError> {
        if stated == actual {
            Ok(())
        } else {
            Err(self.damaged("this line was changed after it was written".to_owned()))
        }
    }

    fn damaged(&self, problem: String) -> RecordError {
        RecordError::Damaged { path: self.path.clone(), line: self.line_number, problem }
    }
}

impl Line<'_> {
    pub fn entry<T: Entry>(&self) -> Result<Stored<T>, RecordError> {
        let reader = self.reader;
        let body =
            reader.line.trim_ascii_end().strip_prefix(line_start(T::KIND, self.id).as_bytes());
        reader.check_id(self.id, Id::of(body.unwrap_or_default()))?;
        let mut entry: T = reader.parse()?;
        for text in entry.steps_mut().flat_map(Step::texts_mut) {
            if reader.wants(text.id()) {
                let missing = || reader.damaged(format!("the text {} is missing", text.id()));
                *text = reader.texts.get(&text.id()).ok_or_else(missing)?.clone();
            }
        }
        Ok(Stored { id: self.id, entry })
    }

    /// The error for a line that this kind of run cannot hold.
    pub fn unexpected(&self) -> RecordError {
        self.reader.damaged(format!("a line of kind {:?} does not belong in this run", self.kind))
    }
}
