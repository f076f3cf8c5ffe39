//! Starts an MCP server on standard streams, and asks it for its tools. No tool is ever called.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::input::text::MAX_SETTINGS_BYTES;
use crate::interrupt;
use crate::plugin::safe_line;
use whatholds_process::{Group, Pipes, StderrTail};

/// The last revision with a handshake, and the first without one.
const WITH_HANDSHAKE: &str = "2025-11-25";
const STATELESS: &str = "2026-07-28";
/// For the whole exchange. A server that `npx` or `uvx` starts may first be downloaded.
const TIME_ALLOWED: Duration = Duration::from_secs(120);
const STOP_CHECK: Duration = Duration::from_millis(50);
const MAX_PAGES: usize = 2000;
const METHOD_NOT_FOUND: i32 = -32601;

/// The result of each `tools/list` request, a line for each.
pub fn tool_pages(program: &str, arguments: &[String]) -> Result<String> {
    let failed = |problem: String| {
        Failure::input(problem).at(program, None).help("after `--`, give the command of an MCP server that speaks on standard input and output")
    };
    let mut command = Command::new(program);
    command.args(arguments);
    interrupt::catch_signals();
    let started = Group::start(command).and_then(|(group, Pipes { input, output, errors })| {
        Ok((group, Server::new(input, output)?, StderrTail::of(errors)?))
    });
    let (group, mut server, errors) =
        started.map_err(|error| failed(format!("cannot start this: {error}")))?;
    let pages = server.pages();
    drop(server);
    errors.await_end();
    group.end();
    interrupt::reason().cloned().map_or(Ok(()), Err)?;
    pages.map_err(|problem| failed(problem + &errors.last_words(safe_line)))
}

/// Threads of its own do the blocking I/O, so that no wait outlasts the time allowed.
struct Server {
    to_send: Sender<Value>,
    heard: Receiver<Value>,
    deadline: Instant,
    last_id: u64,
}

impl Server {
    fn new(mut input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        let ((to_send, outgoing), (incoming, heard)) = (channel::<Value>(), channel());
        thread::Builder::new().spawn(move || {
            outgoing
                .iter()
                .try_for_each(|message| input.write_all(format!("{message}\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(output.take(MAX_SETTINGS_BYTES)).split(b'\n');
            // Many servers print a banner here, though the protocol forbids it.
            let mut messages = lines
                .map_while(io::Result::ok)
                .filter_map(|line| serde_json::from_slice(&line).ok());
            messages.try_for_each(|message| incoming.send(message))
        })?;
        Ok(Self { to_send, heard, deadline: Instant::now() + TIME_ALLOWED, last_id: 0 })
    }

    fn pages(&mut self) -> Result<String, String> {
        let client = json!({ "name": "whatholds", "version": env!("CARGO_PKG_VERSION") });
        let hello =
            json!({ "protocolVersion": WITH_HANDSHAKE, "capabilities": {}, "clientInfo": client });
        let mut params = if self.ask("initialize", hello)?.get("result").is_some() {
            self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
            json!({})
        } else {
            json!({ "_meta": {
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": client,
            } })
        };
        let mut pages = String::new();
        for _ in 0..MAX_PAGES {
            let reply = self.ask("tools/list", params.clone())?;
            let Some(page) = reply.get("result") else {
                return Err(format!("the server does not list its tools: {}", reply["error"]));
            };
            pages += &format!("{page}\n");
            match page.get("nextCursor").filter(|cursor| !cursor.is_null() && *cursor != "") {
                Some(cursor) => params["cursor"] = cursor.clone(),
                None => return Ok(pages),
            }
        }
        Err(format!("the server's list of tools has more than {MAX_PAGES} pages"))
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        while Instant::now() < self.deadline && interrupt::reason().is_none() {
            match self.heard.recv_timeout(STOP_CHECK) {
                Ok(message) if message.get("method").is_some() => self.answer(&message),
                Ok(message) if message["id"] == self.last_id => return Ok(message),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let most = MAX_SETTINGS_BYTES >> 20;
                    return Err(format!(
                        "the server ended, or wrote more than {most} MiB, before it answered `{method}`"
                    ));
                }
            }
        }
        Err(format!("the server did not answer `{method}` within {} s", TIME_ALLOWED.as_secs()))
    }

    /// A server may wait for the answer to a request of its own.
    fn answer(&self, request: &Value) {
        let Some(id) = request.get("id") else { return };
        let error = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
        let (key, value) =
            if request["method"] == "ping" { ("result", json!({})) } else { ("error", error) };
        self.send(json!({ "jsonrpc": "2.0", "id": id, key: value }));
    }

    fn send(&self, message: Value) {
        // If nobody listens, the wait for a reply finds that out.
        let _ = self.to_send.send(message);
    }
}
