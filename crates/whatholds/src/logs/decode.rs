//! Turns a file into UTF-8 as it is read, since a log may not fit in memory.

use std::io::{self, BufRead, BufReader, Read};

use crate::input::text::from_unicode;

pub(super) type Bytes = Box<dyn BufRead + Send>;

const BUFFER_BYTES: usize = 1 << 16;

pub(super) fn as_utf8(file: impl Read + Send + 'static) -> io::Result<Bytes> {
    Ok(Box::new(BufReader::new(from_unicode(BufReader::with_capacity(BUFFER_BYTES, file))?)))
}
