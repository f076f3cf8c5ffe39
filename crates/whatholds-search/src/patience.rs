//! Decides when a failing subject has been asked enough, since each failure may cost a time-out.

const MOST_FAILURES_RUNNING: usize = 6;
/// The same, for a subject that has not yet answered once.
const MOST_FAILURES_AT_FIRST: usize = 2;

pub(crate) struct Patience {
    most_errors: usize,
    errors: usize,
    running: usize,
    has_answered: bool,
}

impl Patience {
    pub fn new(most_errors: usize) -> Self {
        Self { most_errors, errors: 0, running: 0, has_answered: false }
    }

    pub fn note(&mut self, failed: bool) {
        self.errors += usize::from(failed);
        self.running = if failed { self.running + 1 } else { 0 };
        self.has_answered |= !failed;
    }

    pub fn is_spent(&self) -> bool {
        let most = if self.has_answered { MOST_FAILURES_RUNNING } else { MOST_FAILURES_AT_FIRST };
        self.running >= most || self.errors > self.most_errors
    }
}
