//! An HTTP server on loopback that does what a script says, down to dropping the connection.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Value,
    /// How many requests came before it, and how many of those had the same body.
    pub number: usize,
    pub repeats: usize,
}

pub enum Answer {
    Json(u16, Value),
    Raw {
        status: u16,
        headers: String,
        body: String,
    },
    Reset,
    /// Says nothing until the client gives up.
    Stall,
}

type Script = Arc<dyn Fn(&Request) -> Answer + Send + Sync>;

#[derive(Clone)]
pub struct Provider {
    pub address: String,
    script: Arc<Mutex<Script>>,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Provider {
    pub fn start(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        Self::start_at("127.0.0.1:0", script)
    }

    pub fn start_at(
        address: &str,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind(address).expect("the mock's port is free");
        let address = listener.local_addr().unwrap().to_string();
        let provider =
            Self { address, script: Arc::new(Mutex::new(Arc::new(script))), log: Arc::default() };
        let shared = provider.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || shared.serve(stream));
            }
        });
        provider
    }

    /// Swaps the script, and forgets the requests so far.
    pub fn now(&self, script: impl Fn(&Request) -> Answer + Send + Sync + 'static) {
        *self.script.lock().unwrap() = Arc::new(script);
        self.log.lock().unwrap().clear();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    fn serve(&self, mut stream: TcpStream) -> Option<()> {
        stream.set_nodelay(true).ok()?;
        let mut reader = BufReader::new(stream.try_clone().ok()?);
        loop {
            let request = self.receive(&mut reader)?;
            let script = self.script.lock().unwrap().clone();
            let (status, headers, body) = match script(&request) {
                Answer::Json(status, body) => (status, String::new(), body.to_string()),
                Answer::Raw { status, headers, body } => (status, headers, body),
                Answer::Reset => return None,
                Answer::Stall => return reader.read_to_end(&mut Vec::new()).ok().map(drop),
            };
            let reply = format!(
                "HTTP/1.1 {status} Scripted\r\n{headers}Content-Length: {}\r\n\r\n{body}",
                body.len()
            );
            stream.write_all(reply.as_bytes()).ok()?;
        }
    }

    fn receive(&self, reader: &mut impl BufRead) -> Option<Request> {
        let mut head = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let path = head.next()?.split(' ').nth(1)?.to_owned();
        let header = |line: String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let headers: HashMap<_, _> = head.filter_map(header).collect();
        let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
        reader.read_exact(&mut body).ok()?;
        let body: Value = serde_json::from_slice(&body).unwrap();
        let mut log = self.log.lock().unwrap();
        let repeats = log.iter().filter(|earlier| earlier.body == body).count();
        let request = Request { path, headers, body, number: log.len(), repeats };
        log.push(request.clone());
        Some(request)
    }
}
