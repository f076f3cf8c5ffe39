//! The one reason for which a run stops early: Ctrl-C, or a cap that was reached.

use std::sync::OnceLock;

use crate::failure::{Exit, Failure};

static REASON: OnceLock<Failure> = OnceLock::new();

/// From now on, Ctrl-C asks the run to stop and keep what it has. A second one ends the process at once.
pub fn catch_signals() {
    let mut pressed = false;
    // Without the handler, a signal simply ends the process, which the record survives.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut pressed, true) {
            whatholds_process::end_all_processes();
            std::process::exit(Exit::Incomplete as i32);
        }
        stop(Failure::incomplete("interrupted"));
    });
}

/// Asks all work to stop. The first reason given is the one reported.
pub fn stop(reason: Failure) {
    REASON.get_or_init(|| reason);
}

pub fn reason() -> Option<&'static Failure> {
    REASON.get()
}
