//! How long work reports on itself and learns that it should stop.

pub trait Progress: Sync {
    /// A new phase starts, with this many episodes or attempts.
    fn begin(&self, _phase: &str, _total: usize) {}

    /// This many more episodes or attempts are done.
    fn advance(&self, done: usize);

    /// Whether the run was interrupted or has reached a cap.
    fn should_stop(&self) -> bool;
}

/// Work that nobody watches or stops.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Progress for Unwatched {
    fn advance(&self, _done: usize) {}

    fn should_stop(&self) -> bool {
        false
    }
}
