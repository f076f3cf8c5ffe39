//! One running plug-in. Threads of its own do the blocking I/O, so that no wait outlasts its time-out.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use super::fault::{Fault, quoted, safe_line};
use super::{Reader, ShouldStop};
use crate::http::MAX_BODY_BYTES;
use whatholds_process::{Group, Pipes, StderrTail};

const STOP_CHECK: Duration = Duration::from_millis(50);
const LOG_ADVICE: &str = "; standard output is for replies alone, so send logs to standard error";

pub(super) struct Process {
    group: Arc<Group>,
    requests: Option<Sender<Vec<u8>>>,
    replies: Receiver<Heard>,
    errors: StderrTail,
}

enum Heard {
    /// A line, and any output that had already followed it.
    Line(Vec<u8>, Vec<u8>),
    Flood,
    End,
}

impl Process {
    pub fn start(command: Command) -> io::Result<Self> {
        let (group, Pipes { input, output, errors }) = Group::start(command)?;
        let (requests, to_send) = channel();
        let (heard, replies) = channel();
        thread::Builder::new().spawn(move || converse(input, output, &to_send, &heard))?;
        Ok(Self { group, requests: Some(requests), replies, errors: StderrTail::of(errors)? })
    }

    /// After a fault the process is gone.
    pub fn ask<T>(
        &mut self,
        request: &str,
        read: Reader<'_, T>,
        timeout: Duration,
        should_stop: ShouldStop,
    ) -> Result<T, Fault> {
        if let Some(requests) = &self.requests {
            // If nobody listens, the wait below finds that out.
            let _ = requests.send([request.as_bytes(), b"\n"].concat());
        }
        let reply = self.hear(timeout, should_stop).and_then(|heard| match heard {
            Heard::Line(line, surplus) => understand(&line, &surplus, read),
            Heard::Flood => Err(Fault::new(format!(
                "it wrote more than {} MiB to standard output with no line break",
                MAX_BODY_BYTES >> 20
            ))),
            Heard::End => Err(self.death()),
        });
        reply.map_err(|fault| fault.followed_by(&self.last_words()))
    }

    /// Closes its input, which tells it to end.
    pub fn hang_up(&mut self) {
        self.requests = None;
    }

    fn hear(&self, timeout: Duration, should_stop: ShouldStop) -> Result<Heard, Fault> {
        let start = Instant::now();
        while !should_stop() {
            let left = timeout.saturating_sub(start.elapsed());
            match self.replies.recv_timeout(left.min(STOP_CHECK)) {
                Ok(heard) => return Ok(heard),
                Err(RecvTimeoutError::Disconnected) => return Ok(Heard::End),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => {
                    return Err(Fault::new(format!(
                        "it timed out: no reply within {} ms; end each reply with a line break and flush it, or raise the time-out",
                        timeout.as_millis()
                    )));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Fault::interrupted())
    }

    fn death(&self) -> Fault {
        self.errors.await_end();
        let status = self.group.end().map(|status| format!(" ({status})")).unwrap_or_default();
        Fault::new(format!("it exited without a reply{status}"))
    }

    fn last_words(&self) -> String {
        self.group.end();
        self.errors.last_words(safe_line)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.hang_up();
        self.errors.await_end();
    }
}

fn understand<T>(line: &[u8], surplus: &[u8], read: Reader<'_, T>) -> Result<T, Fault> {
    let reply = read(line).map_err(|why| Fault::unreadable(line, why).followed_by(LOG_ADVICE))?;
    let Some(next) = surplus.split_inclusive(|&byte| byte == b'\n').next() else {
        return Ok(reply);
    };
    let fault = Fault::new(format!("it followed its reply with {}{LOG_ADVICE}", quoted(next)));
    // A spare object may have put its replies out of step for some time, so none can be relied on.
    Err(if next.starts_with(b"{") { fault.made_final() } else { fault })
}

fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    requests: &Receiver<Vec<u8>>,
    replies: &Sender<Heard>,
) {
    let mut output = BufReader::new(output);
    for request in requests {
        // If it no longer reads, what it wrote or how it ended says more than the broken pipe.
        let _ = input.write_all(&request);
        let mut line = Vec::new();
        let heard = match output.by_ref().take(MAX_BODY_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => Heard::End,
            Ok(length) if length as u64 > MAX_BODY_BYTES => Heard::Flood,
            Ok(_) => Heard::Line(line, output.buffer().to_vec()),
        };
        if replies.send(heard).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_too_long_for_the_pipe_of_a_child_that_never_reads_times_out() {
        let mut command = Command::new(if cfg!(windows) { "python" } else { "python3" });
        command.args(["-c", "import time; time.sleep(600)"]);
        let (request, timeout) = ("x".repeat(4 << 20), Duration::from_millis(100));
        let reply = Process::start(command).unwrap().ask(&request, &|_| Ok(()), timeout, || false);
        assert!(reply.unwrap_err().message.starts_with("it timed out"));
    }
}
