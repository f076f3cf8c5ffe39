//! A small HTTP server on loopback, with a thread for each connection.
//!
//! Each response leaves in one write. A server that writes its head apart waits 40 ms for an acknowledgement, which is
//! longer than a whole episode.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use whatholds_wire::served::Body;

const MAX_HEAD_BYTES: u64 = 1 << 16;
const MAX_BODY_BYTES: u64 = 128 << 20;

/// From a path and a body to a status and a body.
type Handler = dyn Fn(&str, &[u8]) -> (u16, Body) + Send + Sync;

/// Dropping it stops the listening.
pub(crate) struct Server {
    pub address: SocketAddr,
    is_closed: Arc<AtomicBool>,
}

impl Server {
    pub fn start(handler: Arc<Handler>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { address: listener.local_addr()?, is_closed: Arc::default() };
        let is_closed = server.is_closed.clone();
        thread::Builder::new().spawn(move || {
            for stream in
                listener.incoming().take_while(|_| !is_closed.load(Ordering::SeqCst)).flatten()
            {
                let handler = handler.clone();
                // A connection that fails ends, and the agent's client reports that.
                let _ = thread::Builder::new().spawn(move || serve(&stream, &*handler));
            }
        })?;
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // This wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: &TcpStream, handler: &Handler) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            let room = MAX_HEAD_BYTES.saturating_sub(head.len() as u64);
            if reader.by_ref().take(room).read_until(b'\n', &mut head)? == 0 {
                return Ok(());
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(io::Error::other)?;
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
        };
        let mut body = Vec::new();
        match header("transfer-encoding") {
            Some(_) => read_chunks(&mut reader, &mut body)?,
            None => read_more(
                &mut reader,
                header("content-length").and_then(|it| it.parse().ok()).unwrap_or(0),
                &mut body,
            )?,
        }
        let path = request.path.and_then(|target| target.split('?').next()).unwrap_or_default();
        let (status, Body { media, text }) = handler(path, &body);
        let length = text.len();
        stream.write_all(format!("HTTP/1.1 {status} -\r\ncontent-type: {media}\r\ncontent-length: {length}\r\n\r\n{text}").as_bytes())?;
        if request.version == Some(0) || header("connection").is_some_and(|wish| wish == "close") {
            return Ok(());
        }
    }
}

fn read_chunks(reader: &mut impl BufRead, body: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        reader.by_ref().take(MAX_HEAD_BYTES).read_until(b'\n', &mut line)?;
        let Ok(httparse::Status::Complete((_, size))) = httparse::parse_chunk_size(&line) else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        read_more(reader, size, body)?;
        reader.read_exact(&mut [0; 2])?;
        if size == 0 {
            return Ok(());
        }
    }
}

fn read_more(reader: &mut impl Read, bytes: u64, body: &mut Vec<u8>) -> io::Result<()> {
    if bytes > MAX_BODY_BYTES.saturating_sub(body.len() as u64) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    reader.take(bytes).read_to_end(body).map(drop)
}
