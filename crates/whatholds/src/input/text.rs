//! From a file's bytes to text with line feeds, whichever way it was saved.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::opened;
use crate::failure::{Failure, Result};
use crate::terminal;

/// For an experiment, a policy, cases or tool schemas.
pub const MAX_SETTINGS_BYTES: u64 = 64 << 20;
const BINARY_STARTS: [&[u8]; 5] = [b"PK\x03\x04", b"%PDF-", b"\x89PNG", b"\xFF\xD8\xFF", b"GIF89a"];
/// The detector takes a country as a hint. This one settles a close call in favour of Windows-1252.
const WESTERN_COUNTRY: &[u8] = b"uk";

pub fn read(path: &Path, max_bytes: u64) -> Result<String> {
    decode(&read_bytes(path, max_bytes)?, path)
}

/// The file with any UTF-16 turned into UTF-8, and other bytes as they are.
pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| {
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
    opened::remember(path);
    if file.metadata().is_ok_and(|file| file.len() > max_bytes) {
        return Err(too_long());
    }
    // A pipe has no length to check first.
    let (mut limited, mut bytes) = (file.take(max_bytes + 1), Vec::new());
    from_unicode(io::BufReader::new(&mut limited))
        .and_then(|mut source| source.read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if limited.limit() == 0 { Err(too_long()) } else { Ok(bytes) }
}

/// Drops a byte-order mark and decodes UTF-16. Other bytes pass unchanged.
pub fn from_unicode<R: BufRead>(mut source: R) -> io::Result<impl Read + use<R>> {
    // The library knows UTF-16 only by its mark, which some programs leave out.
    let unmarked = match source.fill_buf()? {
        [1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source))
}

pub fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would agree, but takes far longer.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_COUNTRY), Utf8Detection::Deny)
}

/// For what [`read_bytes`] gave.
pub fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let not_text = |what: &str| {
        Failure::input(format!("this is not {what}"))
            .at(path, None)
            .help("save or export it as UTF-8 text")
    };
    if BINARY_STARTS.iter().any(|start| bytes.starts_with(start)) {
        return Err(not_text("text, but a spreadsheet, an archive, a PDF or an image"));
    }
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let is_binary = if valid.len() == bytes.len() {
        valid.contains("\0\0") || valid.starts_with('\0')
    } else {
        bytes.contains(&0)
    };
    if is_binary {
        return Err(not_text("a text file"));
    }
    let encoding = likeliest_encoding(bytes);
    if encoding != UTF_8 {
        terminal::warn(format!(
            "{}:{}: this is not UTF-8, so the file is read as {}; if that is wrong, save it as UTF-8",
            path.display(),
            line_at(valid, valid.len()),
            encoding.name().replace("windows", "Windows"),
        ));
    }
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    Ok(with_line_feeds(text.trim_start_matches('\u{FEFF}').to_owned()))
}

pub fn with_line_feeds(text: String) -> String {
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

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn older_encodings_are_read_and_a_short_western_text_stays_western() {
        for (encoding, text) in [
            (WINDOWS_1252, "Pay £5"),
            (WINDOWS_1252, "Café"),
            (WINDOWS_1252, "Señor Muñoz, 3 €"),
            (WINDOWS_1252, "Søren på Ærø"),
            (WINDOWS_1252, "naïve “quotes” – ½ ©"),
            (WINDOWS_1252, "Größe für João, è così"),
            (WINDOWS_1251, "Пожарные учения состоятся в четверг утром."),
            (SHIFT_JIS, "避難訓練は木曜日の午前中に行います。"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0, Path::new("note")).unwrap(), text);
        }
    }
}
