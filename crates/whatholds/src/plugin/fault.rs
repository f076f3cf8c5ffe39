//! A request that got no reply, in words for the plug-in's author.

use std::sync::{LazyLock, Mutex};

use whatholds_process::locked;
use whatholds_report::escape::{shortened, terminal_safe};

use crate::http::Secrets;

static SECRETS: LazyLock<Mutex<Secrets>> = LazyLock::new(|| Secrets::of_environment().into());

const QUOTED_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub message: String,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FaultKind {
    /// Another request may go better.
    Passing,
    /// The plug-in is asked nothing more.
    Final,
    /// The run was interrupted, which is not the plug-in's fault.
    Interrupted,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), kind: FaultKind::Passing }
    }

    pub fn interrupted() -> Self {
        Self { message: "the run was interrupted".to_owned(), kind: FaultKind::Interrupted }
    }

    pub fn unreadable(line: &[u8], why: impl std::fmt::Display) -> Self {
        let why = terminal_safe(&shortened(&scrubbed(why.to_string().as_bytes()), QUOTED_CHARS));
        Self::new(format!("it answered {}, which is no reply: {why}", quoted(line)))
    }

    pub fn made_final(self) -> Self {
        let kind = if self.kind == FaultKind::Passing { FaultKind::Final } else { self.kind };
        Self { kind, ..self }
    }

    pub fn followed_by(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }
}

/// The start of a line that the plug-in wrote.
pub(super) fn quoted(line: &[u8]) -> String {
    let start = line.get(..QUOTED_CHARS * 8).unwrap_or(line);
    format!("`{}`", terminal_safe(&shortened(scrubbed(start).trim(), QUOTED_CHARS)))
}

/// What a plug-in wrote, fit for the record: a traceback may hold a key from its environment or its command.
pub(super) fn scrubbed(written: &[u8]) -> String {
    locked(&SECRETS).scrub(&String::from_utf8_lossy(written))
}

pub(super) fn keep_out_credentials_of(command: &[String]) {
    locked(&SECRETS).add_from_command(command);
}

/// One line of a child's standard error, fit for a terminal too.
pub fn safe_line(written: &[u8]) -> String {
    terminal_safe(&scrubbed(written))
}
