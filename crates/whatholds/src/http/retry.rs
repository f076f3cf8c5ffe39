//! How long to wait before trying again.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant, SystemTime};

use ureq::http::HeaderMap;

const STOP_CHECK: Duration = Duration::from_millis(50);

/// Doubling waits, which the server's own advice overrides up to a bound.
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    pub first: Duration,
    pub longest: Duration,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { first: Duration::from_millis(500), longest: Duration::from_secs(60) }
    }
}

impl Backoff {
    /// The wait after this many earlier retries. Up to a quarter is taken off, so that threads fall out of step.
    pub fn wait(&self, retries: u32, advised: Option<Duration>) -> Duration {
        let jitter = (RandomState::new().hash_one(retries) % 1000) as f64 / 4000.0;
        let doubled = self.first.saturating_mul(2_u32.saturating_pow(retries)).min(self.longest);
        advised.unwrap_or(doubled.mul_f64(1.0 - jitter)).min(self.longest)
    }
}

/// Sleeps, and returns false as soon as `should_stop` says so.
pub fn pause(length: Duration, should_stop: &dyn Fn() -> bool) -> bool {
    let start = Instant::now();
    while !should_stop() {
        match length.checked_sub(start.elapsed()) {
            Some(left) => std::thread::sleep(left.min(STOP_CHECK)),
            None => return true,
        }
    }
    false
}

/// The wait that a reply asks for. One that is zero, negative, past or unreadable is no advice.
pub(super) fn advised_wait(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(now).ok();
    number("retry-after-ms", 1000.0)
        .or_else(|| number("retry-after", 1.0))
        .or_else(date)
        .filter(|wait| !wait.is_zero())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_ms(headers: &[(&'static str, &str)]) -> u128 {
        let headers = (headers.iter())
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        let now = httpdate::parse_http_date("Sun, 06 Nov 1994 08:49:30 GMT").unwrap();
        Backoff::default().wait(0, advised_wait(&headers, now)).as_millis()
    }

    #[test]
    fn the_servers_advice_is_followed_up_to_a_minute() {
        assert_eq!(wait_ms(&[("retry-after-ms", "250"), ("retry-after", "9")]), 250);
        assert_eq!(wait_ms(&[("retry-after", "1.5")]), 1500);
        assert_eq!(wait_ms(&[("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")]), 7000);
        assert_eq!(wait_ms(&[("retry-after", "86400")]), 60_000);
    }

    #[test]
    fn senseless_advice_gives_the_ordinary_wait() {
        for advice in ["-1", "0", "NaN", "1e400", "soon", "Sun, 06 Nov 1994 08:00:00 GMT"] {
            assert!((375..=500).contains(&wait_ms(&[("retry-after", advice)])), "{advice}");
        }
    }

    #[test]
    fn waits_double_up_to_the_bound() {
        assert!((3000..=4000).contains(&Backoff::default().wait(3, None).as_millis()));
        assert!((45..=60).contains(&Backoff::default().wait(u32::MAX, None).as_secs()));
    }
}
