//! A progress bar on standard error. It shows only on a terminal, and only once work has taken a moment.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use whatholds_harness::Progress;

use crate::interrupt;

const QUIET_FOR: Duration = Duration::from_millis(400);
const TEMPLATE: &str = "{msg} [{bar:30}] {human_pos}/{human_len}, about {eta} left";

pub struct Bar {
    bar: ProgressBar,
    shown: AtomicBool,
}

impl Bar {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::hidden().with_style(style.progress_chars("=> ")),
            shown: AtomicBool::new(false),
        }
    }
}

impl Progress for Bar {
    fn begin(&self, phase: &str, total: usize) {
        self.bar.reset();
        self.bar.set_message(phase.to_owned());
        self.bar.set_length(total as u64);
    }

    fn advance(&self, done: usize) {
        self.bar.inc(done as u64);
        if !self.shown.load(Ordering::Relaxed)
            && self.bar.elapsed() > QUIET_FOR
            && !self.shown.swap(true, Ordering::Relaxed)
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn should_stop(&self) -> bool {
        interrupt::reason().is_some()
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A count alone, for work whose total is not known until it is done.
pub struct Counter(Bar);

impl Counter {
    pub fn new(noun: &str) -> Self {
        let counter = Self(Bar::new());
        if let Ok(style) = ProgressStyle::with_template("{human_pos} {msg}") {
            counter.0.bar.set_style(style);
        }
        counter.0.begin(noun, 0);
        counter
    }

    pub fn advance(&self, done: usize) {
        self.0.advance(done);
    }
}
