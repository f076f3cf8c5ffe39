//! Cuts a file into documents, each of them one transcript, so that a file of any size streams.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;
use whatholds_record::Unread;

use super::decode::{Bytes, as_utf8};
use super::envelope::is_message;
use super::files::LogFile;

const MAX_DOCUMENT_BYTES: u64 = 256 << 20;

/// How much of a file's start is looked at to tell its layout.
const HEAD_BYTES: u64 = 1 << 20;

pub struct Document {
    pub(super) file: Arc<LogFile>,
    place: Place,
    pub(super) bytes: Vec<u8>,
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

    pub fn size(&self) -> usize {
        self.bytes.len()
    }
}

pub(super) struct Documents {
    file: Arc<LogFile>,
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
        let mut head = Vec::new();
        let rest = as_it_is_now(&file.path).and_then(as_utf8).and_then(|mut source| {
            source.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map(|_| source)
        });
        let rest = rest.map_err(|error| unread(&error.to_string(), true))?;
        let start = head.trim_ascii_start();
        let place = match start {
            [] => return Err(unread("it is empty", file.is_meant_as_log)),
            [0x1F, 0x8B, ..] | [0x28, 0xB5, ..] | [0xFD, b'7', ..] | [b'P', b'K', 3, ..] => {
                return Err(unread("it is compressed; unpack it first", file.is_meant_as_log));
            }
            _ if has_lines(start, file.is_named_as_lines) => Place::Line(0),
            [b'[', ..] => Place::Item(0),
            [b'{', ..] => Place::Whole,
            _ => return Err(unread("it is not JSON", file.is_meant_as_log)),
        };
        let rest: Bytes = Box::new(Cursor::new(head).chain(rest));
        Ok(Self { file: Arc::new(file), rest: Some(rest), place, is_first: true })
    }

    /// If the first piece is a single message, the file is one transcript.
    fn next_document(&mut self, source: &mut Bytes) -> io::Result<Option<Document>> {
        let is_first = std::mem::take(&mut self.is_first);
        let Some(mut bytes) = self.next_piece(source)? else {
            return if is_first { Err(io::Error::other("it is an empty list")) } else { Ok(None) };
        };
        if is_first
            && self.place != Place::Whole
            && serde_json::from_slice(&bytes).is_ok_and(|first: Value| is_message(&first))
        {
            while let Some(piece) = self.next_piece(source)? {
                bytes.extend(piece);
                check_size(&bytes)?;
            }
            self.place = Place::Whole;
        }
        Ok(Some(Document { file: self.file.clone(), place: self.place, bytes }))
    }

    fn next_piece(&mut self, source: &mut Bytes) -> io::Result<Option<Vec<u8>>> {
        let mut piece = Vec::new();
        while piece.trim_ascii().is_empty() {
            let mut source = source.by_ref().take(MAX_DOCUMENT_BYTES + 1);
            piece.clear();
            match &mut self.place {
                Place::Whole => source.read_to_end(&mut piece).map(drop)?,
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

/// A live log grows while it is read, and may never end. A pipe has no length, and is read until it closes.
fn as_it_is_now(path: &Path) -> io::Result<io::Take<File>> {
    let file = File::open(path)?;
    let about = file.metadata()?;
    Ok(file.take(if about.is_file() { about.len() } else { u64::MAX }))
}

/// Whether it is JSON Lines. The name decides only when the first line is broken or very long.
fn has_lines(start: &[u8], is_named_so: bool) -> bool {
    let mut lines =
        start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let is_value = || {
        matches!(first, [b'{' | b'[', ..]) && serde_json::from_slice::<IgnoredAny>(first).is_ok()
    };
    (is_named_so && !matches!(first, b"{" | b"[")) || (lines.next().is_some() && is_value())
}

/// The next item of a list that fills a file, or nothing after the last.
fn next_item(source: &mut impl BufRead, is_first: bool) -> io::Result<Vec<u8>> {
    let mark = peek(source)?;
    source.consume(usize::from(mark.is_some()));
    match (mark, peek(source)?) {
        (Some(b']'), None) => Ok(Vec::new()),
        (Some(b'['), Some(b']')) if is_first => Ok(Vec::new()),
        (Some(mark), Some(b'{' | b'[')) if is_first || mark == b',' => {
            let item =
                Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(source));
            let item = item.map_err(|error| {
                io::Error::other(format!("it is not valid JSON: {error} of this item"))
            })?;
            Ok(Box::<str>::from(item).into_boxed_bytes().into())
        }
        _ => Err(io::Error::other("it is not a whole JSON list of messages or transcripts")),
    }
}

/// The next byte that is not white space.
fn peek(source: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        match source.fill_buf()?.first() {
            Some(byte) if byte.is_ascii_whitespace() => source.consume(1),
            next => return Ok(next.copied()),
        }
    }
}

fn check_size(bytes: &[u8]) -> io::Result<()> {
    if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(io::Error::other(format!(
            "one transcript is larger than {} MiB",
            MAX_DOCUMENT_BYTES >> 20
        )));
    }
    Ok(())
}
