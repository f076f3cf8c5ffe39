//! Cuts a file into documents, each of them one transcript, so that a file of any size streams.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whatholds_record::Unread;

use super::decode::{Bytes, as_utf8};
use super::json::{self, Strings};
use whatholds_wire::logged::{Extent, extent};

const MAX_DOCUMENT_BYTES: u64 = 256 << 20;

pub(super) struct LogFile {
    /// Absolute, so that the folders above the given path can be seen.
    pub path: PathBuf,
    /// As the user would write it, with `/` between folders.
    pub name: String,
    /// The given path that it was found under.
    pub root: Arc<str>,
    /// Whether it was named, or is called `.json` or the like. If so, failing to read it is an error.
    pub is_meant_as_log: bool,
    pub is_named_as_lines: bool,
}

/// How much of a file's start is looked at to tell its layout.
const HEAD_BYTES: u64 = 1 << 20;

pub struct Document {
    pub(super) file: Arc<LogFile>,
    place: Place,
    pub(super) bytes: Vec<u8>,
    /// What its first line is, if it is a whole file of lines that belong together.
    pub(super) joined_lines: Option<Extent>,
}

/// How a file is laid out, and how far it has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Whole,
    Line(usize),
    Item(usize),
}

impl Place {
    fn in_file(self, file: &LogFile) -> String {
        match self {
            Self::Whole => file.name.clone(),
            Self::Line(number) => format!("{}:{number}", file.name),
            Self::Item(number) => format!("{}#{number}", file.name),
        }
    }
}

impl Document {
    pub(super) fn source(&self) -> String {
        self.place.in_file(&self.file)
    }

    pub(super) fn is_whole_file(&self) -> bool {
        self.place == Place::Whole
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }
}

pub(super) struct Documents {
    file: Arc<LogFile>,
    /// What has been read of a file that is all one document.
    unsplit: Vec<u8>,
    /// `None` once all is read, or nothing more can be.
    rest: Option<Bytes>,
    place: Place,
    is_first: bool,
}

impl Documents {
    pub fn open(file: LogFile) -> Result<Self, Unread> {
        let unread = |problem: &str, is_error| Unread {
            source: file.name.clone(),
            problem: problem.to_owned(),
            is_error,
        };
        let (head, rest) = open(&file.path).map_err(|error| unread(&error.to_string(), true))?;
        let start = head.trim_ascii_start();
        let place = match start {
            [] => return Err(unread("it is empty", file.is_meant_as_log)),
            [b'P', b'K', 3, ..] if file.name.ends_with(".eval") => {
                let advice = "it is compressed; run `inspect log convert --to json` on it first";
                return Err(unread(advice, true));
            }
            [0x1F, 0x8B, ..] | [0x28, 0xB5, ..] | [0xFD, b'7', ..] | [b'P', b'K', 3, ..] => {
                return Err(unread("it is compressed; unpack it first", file.is_meant_as_log));
            }
            _ if has_lines(start, file.is_named_as_lines) => Place::Line(0),
            [b'[', ..] => Place::Item(0),
            [b'{', ..] => Place::Whole,
            _ => return Err(unread("it is not JSON", file.is_meant_as_log)),
        };
        // Most files are one small document, which need not be copied again.
        let (unsplit, rest) = match place {
            Place::Whole => (head, rest),
            _ => (Vec::new(), Box::new(Cursor::new(head).chain(rest)) as Bytes),
        };
        Ok(Self { file: Arc::new(file), unsplit, rest: Some(rest), place, is_first: true })
    }

    /// If the first piece goes on in later ones, the file is one document.
    fn next_document(&mut self, source: &mut Bytes) -> io::Result<Option<Document>> {
        let is_first = std::mem::take(&mut self.is_first);
        let Some(mut bytes) = self.next_piece(source)? else {
            return if is_first { Err(io::Error::other("it is an empty list")) } else { Ok(None) };
        };
        let mut joined_lines = None;
        let first =
            if is_first && self.place != Place::Whole { extent_of(&bytes) } else { Extent::Whole };
        // Each request is whole in itself, so a log of them that is too large to join can still stream.
        let is_too_large =
            || self.file.path.metadata().is_ok_and(|it| it.len() > MAX_DOCUMENT_BYTES);
        if first != Extent::Whole && !(first == Extent::Exchange && is_too_large()) {
            joined_lines = matches!(self.place, Place::Line(_)).then_some(first);
            // What came before is put back, so that an error has the file's own line.
            let before = match std::mem::replace(&mut self.place, Place::Whole) {
                Place::Line(number) => vec![b'\n'; number - 1],
                _ => b"[".to_vec(),
            };
            self.unsplit = [before, bytes].concat();
            bytes = self.next_piece(source)?.unwrap_or_default();
        }
        Ok(Some(Document { file: self.file.clone(), place: self.place, bytes, joined_lines }))
    }

    fn next_piece(&mut self, source: &mut Bytes) -> io::Result<Option<Vec<u8>>> {
        let mut piece = Vec::new();
        while piece.trim_ascii().is_empty() {
            let mut source = source.by_ref().take(MAX_DOCUMENT_BYTES + 1);
            piece.clear();
            match &mut self.place {
                Place::Whole => {
                    piece = std::mem::take(&mut self.unsplit);
                    source.read_to_end(&mut piece)?;
                }
                Place::Line(number) => {
                    *number += 1;
                    source.read_until(b'\n', &mut piece)?;
                }
                Place::Item(number) => {
                    *number += 1;
                    piece = next_item(&mut source, *number == 1)?;
                }
            }
            if piece.is_empty() {
                return Ok(None);
            }
        }
        check_size(&piece).map(|()| Some(piece))
    }
}

impl Iterator for Documents {
    type Item = Result<Document, Unread>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.rest.take()?;
        let document = self.next_document(&mut rest).transpose()?;
        self.rest = document.is_ok().then_some(rest);
        Some(document.map_err(|error| Unread {
            source: self.place.in_file(&self.file),
            problem: format!("{error}; the file is not read past here"),
            is_error: true,
        }))
    }
}

/// The start of a file, and the rest of it.
fn open(path: &Path) -> io::Result<(Vec<u8>, Bytes)> {
    let file = File::open(path)?;
    let length = Some(file.metadata()?).filter(|about| about.is_file()).map(|about| about.len());
    // A live log grows while it is read, and may never end. A pipe is read until it closes.
    let mut rest = as_utf8(file.take(length.unwrap_or(u64::MAX)))?;
    let mut head = Vec::with_capacity(length.unwrap_or_default().min(HEAD_BYTES) as usize);
    rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head, rest))
}

fn extent_of(piece: &[u8]) -> Extent {
    let values = json::values(&String::from_utf8_lossy(piece));
    values.ok().and_then(|values| values.first().map(extent)).unwrap_or(Extent::Whole)
}

/// Whether it is JSON Lines. The name decides only when the first line is broken or very long.
fn has_lines(start: &[u8], is_named_so: bool) -> bool {
    let mut lines =
        start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let is_value = || {
        matches!(first, [b'{' | b'[', .., b'}' | b']'])
            && json::values(&String::from_utf8_lossy(first)).is_ok()
    };
    (is_named_so && !matches!(first, b"{" | b"[")) || (lines.next().is_some() && is_value())
}

/// The next item of a list that fills a file, with the space before it, or nothing after the last. Only
/// brackets are matched here: the item is parsed later, by a worker.
fn next_item(source: impl BufRead, is_first: bool) -> io::Result<Vec<u8>> {
    let broken = || io::Error::other("it is not a whole JSON list of messages or transcripts");
    let mut bytes = source.bytes();
    let mut next_mark =
        || bytes.find(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace)).transpose();
    match next_mark()? {
        Some(b']') if next_mark()?.is_none() => return Ok(Vec::new()),
        Some(mark) if is_first || mark == b',' => {}
        _ => return Err(broken()),
    }
    let (mut item, mut strings, mut depth) = (Vec::new(), Strings::default(), 0_usize);
    for byte in bytes {
        let byte = byte?;
        item.push(byte);
        match (byte, depth) {
            (b']', 0) if is_first => return Ok(Vec::new()),
            _ if strings.take(byte) => {}
            (b'{' | b'[', _) => depth += 1,
            (b'}' | b']', 1) => return Ok(item),
            (b'}' | b']', 2..) => depth -= 1,
            (_, 0) if !byte.is_ascii_whitespace() => break,
            _ => {}
        }
    }
    check_size(&item).and(Err(broken()))
}

fn check_size(bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(io::Error::other(format!(
            "one transcript, or one file of spans, is larger than {} MiB",
            MAX_DOCUMENT_BYTES >> 20
        )));
    }
    Ok(())
}
