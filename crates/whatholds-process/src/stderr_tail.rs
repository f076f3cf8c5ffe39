//! The end of what a child wrote to standard error.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::ChildStderr;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::sync::locked;

/// How long a child gets to end by itself, and its last words to arrive.
const GRACE: Duration = Duration::from_secs(1);
const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 12;

pub struct StderrTail {
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when standard error closes.
    open: Receiver<()>,
}

impl StderrTail {
    pub fn of(errors: ChildStderr) -> io::Result<Self> {
        let (while_open, open) = channel();
        let tail = Arc::<Mutex<_>>::default();
        let kept = tail.clone();
        thread::Builder::new().spawn(move || {
            keep_tail(errors, &kept);
            drop(while_open);
        })?;
        Ok(Self { tail, open })
    }

    pub fn await_end(&self) {
        let _ = self.open.recv_timeout(GRACE);
    }

    /// Lines to follow a message, once the child has been ended. The caller makes them safe to print.
    pub fn last_words(&self, make_safe: impl Fn(&[u8]) -> String) -> String {
        self.await_end();
        let mut tail = locked(&self.tail);
        let lines = tail.make_contiguous().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        if lines.is_empty() {
            return "\nit wrote nothing to standard error".to_owned();
        }
        let last = lines.iter().skip(lines.len().saturating_sub(TAIL_LINES));
        last.fold("\nthe end of its standard error:".to_owned(), |all, line| {
            all + "\n  | " + &make_safe(line)
        })
    }
}

fn keep_tail(mut errors: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; TAIL_BYTES];
    while let Ok(length @ 1..) = errors.read(&mut chunk) {
        let mut tail = locked(tail);
        tail.extend(chunk.get(..length).unwrap_or_default());
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
