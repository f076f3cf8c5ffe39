//! Turns a file into UTF-8 as it is read, since a log may not fit in memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::input::text::sniff;

pub(super) type Bytes = Box<dyn BufRead + Send>;

const BUFFER_BYTES: usize = 1 << 16;

/// Drops a byte order mark, and decodes UTF-16 with or without one.
pub(super) fn as_utf8(file: impl Read + Send + 'static) -> io::Result<Bytes> {
    let mut source = BufReader::with_capacity(BUFFER_BYTES, file);
    let (encoding, mark) = sniff(source.fill_buf()?);
    source.consume(mark);
    if encoding == UTF_8 {
        return Ok(Box::new(source));
    }
    let decoder = encoding.new_decoder_without_bom_handling();
    Ok(Box::new(BufReader::new(Utf16 { source, decoder, decoded: Cursor::default() })))
}

struct Utf16<R> {
    source: R,
    decoder: Decoder,
    decoded: Cursor<String>,
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.decoded.read(into)?;
            let input = self.source.fill_buf()?;
            if length > 0 || input.is_empty() {
                return Ok(length);
            }
            let mut text = String::with_capacity(BUFFER_BYTES);
            let (result, read) =
                self.decoder.decode_to_string_without_replacement(input, &mut text, false);
            if let DecoderResult::Malformed(..) = result {
                return Err(io::Error::other("it is not valid UTF-16"));
            }
            self.source.consume(read);
            self.decoded = Cursor::new(text);
        }
    }
}
