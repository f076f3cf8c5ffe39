//! One running copy of the agent, with an endpoint of its own and one episode in flight.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use whatholds_process::{Group, Pipes, StderrTail};

use crate::config::Launch;
use crate::declared::{Inventory, Standing};
use crate::endpoint::Endpoint;
use crate::environment;
use crate::episode::Episode;

const STOP_CHECK: Duration = Duration::from_millis(50);
/// When an agent ends with calls unanswered, one of them may still be on its way to its tool.
const LATE_CALLS: Duration = Duration::from_millis(25);
const MAX_LINE_BYTES: u64 = 32 << 20;

/// Dropping it ends its processes, and then removes its scratch home.
pub(crate) struct Worker {
    group: Arc<Group>,
    prompts: Sender<Value>,
    lines: Receiver<Vec<u8>>,
    errors: StderrTail,
    endpoint: Endpoint,
    launch: Arc<Launch>,
    _scratch: TempDir,
}

#[derive(Deserialize)]
struct Hello {
    protocol: u32,
    #[serde(default)]
    stubs: Vec<String>,
}

#[derive(Deserialize)]
struct Said {
    chunk: Option<String>,
    #[serde(default)]
    done: bool,
    error: Option<String>,
}

impl Worker {
    pub fn start(launch: &Arc<Launch>) -> Result<Self, String> {
        let worker = Self::spawn(launch).map_err(|error| {
            format!("the agent cannot be started: {error}; check its `command`, `interpreter` and `folder`")
        })?;
        let deadline = Instant::now() + launch.file.start_timeout();
        let hello: Hello = worker
            .hear(deadline, "start_timeout_ms")
            .map_err(|problem| format!("while it was starting, {problem}"))?;
        if hello.protocol != 1 {
            return Err(format!(
                "the agent speaks protocol {}, and this release knows only 1",
                hello.protocol
            ));
        }
        let mut state = worker.endpoint.state();
        hello.stubs.iter().for_each(|name| state.inventory.name(name, Standing::Stub));
        state.inventory.mark_real(&launch.file);
        drop(state);
        Ok(worker)
    }

    fn spawn(launch: &Arc<Launch>) -> io::Result<Self> {
        let (scratch, endpoint) =
            (tempfile::Builder::new().prefix("whatholds-").tempdir()?, Endpoint::start()?);
        let (group, Pipes { input, output, errors }) =
            Group::start(environment::command(launch, &endpoint.url, scratch.path())?)?;
        let ((prompts, to_send), (heard, lines)) = (channel(), channel());
        thread::Builder::new().spawn(move || write_lines(input, &to_send))?;
        thread::Builder::new().spawn(move || read_lines(output, &heard))?;
        let errors = StderrTail::of(errors)?;
        Ok(Self {
            group,
            prompts,
            lines,
            errors,
            endpoint,
            launch: launch.clone(),
            _scratch: scratch,
        })
    }

    pub fn inventory(&self) -> Inventory {
        self.endpoint.state().inventory.clone()
    }

    pub fn stubs(&self) -> Vec<String> {
        let state = self.endpoint.state();
        let stubs = state.inventory.tools().filter(|(_, standing)| *standing == Standing::Stub);
        stubs.map(|(tool, _)| tool.name.clone()).collect()
    }

    /// Those of an episode that did not end.
    pub fn requests_so_far(&self) -> usize {
        self.endpoint.state().episode.as_ref().map_or(0, |episode| episode.digests().len())
    }

    /// After an error, the process is gone.
    pub fn run(&self, episode: Episode) -> Result<Episode, String> {
        let (prompt, context) = episode.request();
        let line =
            json!({ "prompt": prompt, "context": context.cloned().unwrap_or_else(|| json!({})) });
        self.endpoint.state().episode = Some(episode);
        // If nobody listens, the wait below finds that out.
        let _ = self.prompts.send(line);
        let (deadline, mut shown) = (Instant::now() + self.launch.file.timeout(), Vec::new());
        let error = loop {
            let Said { chunk, done, error } = self.hear(deadline, "timeout_ms")?;
            shown.extend(chunk);
            if done {
                break error;
            }
        };
        if self.endpoint.state().episode.as_ref().is_some_and(Episode::has_calls_in_flight) {
            thread::sleep(LATE_CALLS);
        }
        let mut episode = self.endpoint.state().episode.take().ok_or("the episode was lost")?;
        episode.end(shown, error.map(|error| (self.launch.make_safe)(error.as_bytes())));
        Ok(episode)
    }

    fn hear<T: for<'de> Deserialize<'de>>(
        &self,
        deadline: Instant,
        limit: &str,
    ) -> Result<T, String> {
        let problem = loop {
            match self.lines.recv_timeout(STOP_CHECK) {
                _ if (self.launch.should_stop)() => break "the run was interrupted".to_owned(),
                _ if Instant::now() > deadline => {
                    break format!(
                        "the agent hung: it did not finish in time. If it waits for a person, use `approve`; if it is only slow, raise `{limit}`"
                    );
                }
                Ok(line) if line.trim_ascii().is_empty() => {}
                Ok(line) => match serde_json::from_slice(&line) {
                    Ok(said) => return Ok(said),
                    Err(_) => {
                        let start =
                            (self.launch.make_safe)(line.get(..200).unwrap_or(&line).trim_ascii());
                        break format!(
                            "the agent wrote `{start}`, which is not in the protocol; send logs to standard error"
                        );
                    }
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.errors.await_end();
                    break "the agent exited".to_owned();
                }
            }
        };
        self.group.end();
        Err(problem + &self.errors.last_words(self.launch.make_safe))
    }
}

impl Drop for Worker {
    /// Closing its input first lets it end what it has started in a group of its own, such as an MCP server.
    fn drop(&mut self) {
        self.prompts = channel().0;
        self.errors.await_end();
        self.group.end();
    }
}

fn write_lines(mut input: ChildStdin, lines: &Receiver<Value>) -> io::Result<()> {
    lines.iter().try_for_each(|line| input.write_all(format!("{line}\n").as_bytes()))
}

fn read_lines(output: ChildStdout, heard: &Sender<Vec<u8>>) {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        if heard.send(std::mem::take(&mut line)).is_err() {
            return;
        }
    }
}
