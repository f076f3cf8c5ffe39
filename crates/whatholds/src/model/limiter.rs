//! Bounds the requests in flight. The bound halves when the provider throttles, and creeps back as replies arrive.

use std::sync::{Condvar, Mutex, PoisonError};

use super::locked;

#[derive(Debug)]
pub struct Limiter {
    most: usize,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Debug)]
struct State {
    in_flight: usize,
    limit: usize,
    successes: usize,
    /// Rises at each halving, so that one burst of 429s halves the limit once.
    round: u64,
}

#[derive(Debug)]
pub struct Permit<'a> {
    limiter: &'a Limiter,
    round: u64,
}

impl Limiter {
    pub fn new(most: usize) -> Self {
        let state = State { in_flight: 0, limit: most, successes: 0, round: 0 };
        Self { most, state: Mutex::new(state), freed: Condvar::new() }
    }

    pub fn acquire(&self) -> Permit<'_> {
        let mut state =
            (self.freed.wait_while(locked(&self.state), |state| state.in_flight >= state.limit))
                .unwrap_or_else(PoisonError::into_inner);
        state.in_flight += 1;
        Permit { limiter: self, round: state.round }
    }
}

impl Permit<'_> {
    pub fn succeeded(&self) {
        let mut state = locked(&self.limiter.state);
        state.successes += 1;
        if state.successes >= state.limit && state.limit < self.limiter.most {
            (state.limit, state.successes) = (state.limit + 1, 0);
            self.limiter.freed.notify_one();
        }
    }

    pub fn throttled(&self) {
        let mut state = locked(&self.limiter.state);
        if state.round == self.round {
            (state.limit, state.successes) = (state.limit.div_ceil(2), 0);
            state.round += 1;
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        locked(&self.limiter.state).in_flight -= 1;
        self.limiter.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_throttling_halves_the_limit_once_and_successes_restore_it() {
        let limiter = Limiter::new(8);
        let limit = || locked(&limiter.state).limit;
        let burst: Vec<_> = (0..8).map(|_| limiter.acquire()).collect();
        burst.into_iter().for_each(|permit| permit.throttled());
        assert_eq!(limit(), 4);
        (0..5).for_each(|_| limiter.acquire().throttled());
        assert_eq!(limit(), 1);
        (0..100).for_each(|_| limiter.acquire().succeeded());
        assert_eq!(limit(), 8);
    }
}
