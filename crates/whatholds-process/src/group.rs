//! A child with all its descendants: a process group, or a job object on Windows.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, Weak};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::sync::locked;

/// Every group that may be alive. None once the program is on its way out.
static LIVE: Mutex<Option<Vec<Weak<Group>>>> = Mutex::new(Some(Vec::new()));

/// Dropping it ends every process in it.
pub struct Group(Mutex<Option<Box<dyn ChildWrapper>>>);

pub struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub errors: ChildStderr,
}

/// Ends every group and starts no more. For an exit that runs no destructors.
pub fn end_all_processes() {
    let live = locked(&LIVE).take();
    for group in live.iter().flatten().filter_map(Weak::upgrade) {
        group.end();
    }
}

impl Group {
    pub fn start(mut command: Command) -> io::Result<(Arc<Self>, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        let mut live = locked(&LIVE);
        let live = live.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let mut child = command.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let group = Arc::new(Self(Mutex::new(Some(child))));
        live.retain(|group| group.strong_count() > 0);
        live.push(Arc::downgrade(&group));
        match pipes {
            (Some(input), Some(output), Some(errors)) => {
                Ok((group, Pipes { input, output, errors }))
            }
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// Kills what is left, and returns how the child ended. Only the first call does anything.
    pub fn end(&self) -> Option<ExitStatus> {
        let mut slot = locked(&self.0);
        let mut child = slot.take()?;
        // The child is reaped only afterwards, so its id cannot yet be another group's.
        let _ = child.start_kill();
        // It may have left its group.
        let _ = child.inner_mut().start_kill();
        child.wait().ok()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}
