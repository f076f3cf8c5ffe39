//! Counts a plug-in's requests and failures, and decides when to ask it no more.

use std::sync::Mutex;
use std::time::Duration;

use super::fault::{Fault, FaultKind};
use super::locked;

const MOST_FAILURES_IN_A_ROW: u64 = 50;
/// Past this many, failures must stay under one request in a hundred.
const TOLERATED_FAILURES: u64 = 200;
/// Past this much waiting, failures must take less time than replies do.
const TOLERATED_LOSS: Duration = Duration::from_secs(15);
const FEWEST_SLOW_FAILURES: u64 = 3;

pub(super) struct Ledger {
    max_requests: Option<u64>,
    account: Mutex<Account>,
}

/// What a plug-in was sent, and what went wrong.
#[derive(Clone, Debug, Default)]
pub(super) struct Account {
    pub requests: u64,
    /// Requests that got no reply, or a reply that reports an error.
    pub errors: u64,
    pub first_error: Option<String>,
    /// Why it was asked no more. The run is then incomplete.
    pub abandoned: Option<String>,
    failures: u64,
    failures_in_a_row: u64,
    time_lost: Duration,
    time_used: Duration,
}

impl Ledger {
    pub fn new(max_requests: Option<u64>) -> Self {
        Self { max_requests, account: Mutex::default() }
    }

    pub fn account(&self) -> Account {
        locked(&self.account).clone()
    }

    pub fn requests(&self) -> u64 {
        locked(&self.account).requests
    }

    /// Called just before each request is sent.
    pub fn admit(&self) -> Result<(), Fault> {
        let mut account = locked(&self.account);
        if let Some(cap) = self.max_requests.filter(|&cap| account.requests >= cap) {
            account.abandoned.get_or_insert(format!("it reached `max_requests` ({cap})"));
        }
        account.refusal()?;
        account.requests += 1;
        Ok(())
    }

    /// Fails if the plug-in is asked no more.
    pub fn check(&self) -> Result<(), Fault> {
        locked(&self.account).refusal()
    }

    pub fn replied(&self, time: Duration, reported_error: Option<&str>) {
        let mut account = locked(&self.account);
        account.time_used += time;
        account.failures_in_a_row = 0;
        reported_error.into_iter().for_each(|error| account.note(error));
    }

    pub fn failed(&self, time: Duration, fault: &Fault) {
        let mut account = locked(&self.account);
        if fault.kind == FaultKind::Interrupted || account.abandoned.is_some() {
            return;
        }
        account.note(&fault.message);
        account.failures += 1;
        account.failures_in_a_row += 1;
        account.time_lost += time;
        if fault.kind == FaultKind::Final {
            account.abandoned = Some(fault.message.clone());
        } else if account.keeps_failing() {
            account.abandoned = Some(format!("it kept failing; at last {}", fault.message));
        }
    }
}

impl Account {
    fn note(&mut self, error: &str) {
        self.errors += 1;
        self.first_error.get_or_insert_with(|| error.to_owned());
    }

    fn refusal(&self) -> Result<(), Fault> {
        self.abandoned.as_ref().map_or(Ok(()), |why| Err(Fault::new(why.clone()).made_final()))
    }

    fn keeps_failing(&self) -> bool {
        self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW
            || self.failures > TOLERATED_FAILURES.max(self.requests / 100)
            || (self.failures >= FEWEST_SLOW_FAILURES
                && self.time_lost > TOLERATED_LOSS.max(self.time_used))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many requests are sent, of at most 100,000, when each `period`th one fails.
    fn sent(period: u64, failure: Duration, reply: Duration) -> u64 {
        let ledger = Ledger::new(Some(100_000));
        while ledger.admit().is_ok() {
            if ledger.account().requests.is_multiple_of(period) {
                ledger.failed(failure, &Fault::new("it failed"));
            } else {
                ledger.replied(reply, None);
            }
        }
        ledger.account().requests
    }

    #[test]
    fn a_plug_in_that_keeps_failing_is_soon_asked_no_more() {
        let (quick, time_out) = (Duration::from_millis(1), Duration::from_secs(10));
        assert_eq!(sent(1, time_out, quick), 3);
        assert_eq!(sent(500, time_out, quick), 1500);
        assert_eq!(sent(1, quick, quick), 50);
        assert_eq!(sent(10, quick, quick), 2010);
    }

    #[test]
    fn rare_failures_do_not_end_a_long_run() {
        assert_eq!(sent(200, Duration::from_secs(10), Duration::from_millis(200)), 100_000);
    }
}
