//! From a file's bytes to text with line feeds, whichever way it was saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::failure::{Failure, Result};
use crate::terminal;

/// For an experiment, a policy, cases or tool schemas.
pub const MAX_SETTINGS_BYTES: u64 = 64 << 20;

pub fn read(path: &Path, max_bytes: u64) -> Result<String> {
    let unreadable = |error: std::io::Error| {
        Failure::input(format!("cannot read this file: {error}"))
            .at(path, None)
            .help("check the path")
    };
    let too_long = || {
        Failure::input(format!("this file is over the limit of {} MiB", max_bytes >> 20))
            .at(path, None)
            .help("split it")
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().is_ok_and(|file| file.len() > max_bytes) {
        return Err(too_long());
    }
    // A pipe has no length to check first.
    let mut bytes = Vec::new();
    if file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > max_bytes {
        return Err(too_long());
    }
    decode(&bytes, path).map(with_line_feeds)
}

/// The encoding that a file's first bytes show, and the length of its byte-order mark.
pub fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=0x7F, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7F, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let (encoding, mark) = sniff(bytes);
    let bytes = bytes.get(mark..).unwrap_or_default();
    let not_text = |line, what: &str| {
        Failure::input(format!("this is not {what}"))
            .at(path, line)
            .help("save or export it as UTF-8 text")
    };
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"%PDF-") {
        return Err(not_text(None, "text, but a spreadsheet, an archive or a PDF"));
    }
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) if text.contains("\0\0") || text.starts_with('\0') => {
            Err(not_text(None, "a text file"))
        }
        Some(text) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
        None if encoding != UTF_8 => Err(not_text(None, &format!("valid {}", encoding.name()))),
        None => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let line = line_at(valid, valid.len());
            if mark > 0 || !looks_western(bytes) {
                return Err(not_text(Some(line), "valid UTF-8"));
            }
            terminal::warn(format!(
                "{}:{line}: this is not UTF-8, so the file is read as Windows-1252",
                path.display()
            ));
            Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
        }
    }
}

/// Western text has its accents singly among ASCII letters. Damaged UTF-8 and other code pages do not.
fn looks_western(bytes: &[u8]) -> bool {
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    !has_utf8
        && !bytes.contains(&0)
        && !bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii()))
}

fn with_line_feeds(text: String) -> String {
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

/// The line, from 1, that a byte is on.
pub fn line_at(text: &str, byte: usize) -> usize {
    1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
}
