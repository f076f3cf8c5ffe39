//! A plug-in on standard streams: how it is started, and started again.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use whatholds_guard::protocol::{HELLO, Peer};

use super::fault::{Fault, keep_out_credentials_of};
use super::process::Process;
use super::{PluginConfig, Reader, ShouldStop};

pub(super) struct Program {
    path: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
    timeout: Duration,
    start_timeout: Duration,
    should_stop: ShouldStop,
}

impl Program {
    pub fn new(
        command: &[String],
        config: &PluginConfig,
        folder: &Path,
        should_stop: ShouldStop,
    ) -> Result<Self, String> {
        let (name, arguments) = command.split_first().ok_or("`command` is empty")?;
        keep_out_credentials_of(command);
        let folder = std::path::absolute(Path::new(".").join(folder))
            .map_err(|error| format!("its folder cannot be found: {error}"))?;
        let name = Path::new(name);
        Ok(Self {
            // Platforms differ on which folder a relative program is sought from.
            path: if name.components().count() > 1 { folder.join(name) } else { name.into() },
            arguments: arguments.into(),
            folder,
            timeout: config.timeout(),
            start_timeout: config.start_timeout(),
            should_stop,
        })
    }

    pub fn spawn(&self) -> Result<Process, String> {
        let started = Process::start(self.command(&self.path)).or_else(|error| {
            // So that `whatholds layer` works before whatholds is installed.
            if error.kind() == io::ErrorKind::NotFound && self.path == Path::new("whatholds") {
                return Process::start(self.command(&std::env::current_exe()?));
            }
            Err(error)
        });
        started.map_err(|error| {
            let name = self.path.to_string_lossy();
            let advice = if name.contains(' ') && self.arguments.is_empty() {
                "no shell reads it, so give the program and each argument as a word of its own"
            } else {
                "check its name, and that it is installed and may be run"
            };
            format!("cannot start `{name}`: {error}; {advice}")
        })
    }

    pub fn greet(&self, process: &mut Process) -> Result<Peer, Fault> {
        let peer = process.ask(HELLO, &Peer::from_hello, self.start_timeout, self.should_stop);
        peer.map_err(|fault| Fault { message: format!("at the hello, {}", fault.message), ..fault })
    }

    /// Starts a process if the place has none, and leaves none there after a fault.
    pub fn ask<T>(
        &self,
        place: &mut Option<Process>,
        request: &str,
        read: Reader<'_, T>,
    ) -> Result<T, Fault> {
        let mut process = match place.take() {
            Some(process) => process,
            None => {
                let mut process = self.spawn().map_err(Fault::new)?;
                self.greet(&mut process)?;
                process
            }
        };
        let reply = process.ask(request, read, self.timeout, self.should_stop)?;
        *place = Some(process);
        Ok(reply)
    }

    fn command(&self, path: &Path) -> Command {
        let mut command = Command::new(path);
        command.args(&self.arguments).current_dir(&self.folder);
        command
    }
}
