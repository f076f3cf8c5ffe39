//! The speed of each layer, and how its time and memory grow with its input.
//!
//! `cargo bench -p whatholds-guard` runs it all; `-- speed`, `-- growth` or `-- egress` runs the rows that hold
//! that word. Times are the thread's CPU time over several rounds: the best for speed, the median for growth.

mod inputs;
mod subject;

use std::time::Duration;

use cpu_time::ThreadTime;
use peak_alloc::PeakAlloc;

use subject::{Subject, Work};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SPEED_TARGET: Duration = Duration::from_micros(200);
const GROWTH_TARGET: f64 = 12.0;

const ROUNDS: usize = 5;
/// Longer than a tick of the coarsest CPU clock.
const SHORTEST_ROUND: Duration = Duration::from_millis(20);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let words = || arguments.iter().filter(|argument| !argument.starts_with('-'));
    let is_wanted = |row: &str| words().all(|word| row.contains(word.as_str()));
    for (subject, input, bytes) in inputs::SPEED {
        let row = format!("speed   {:<20} {:<22}", subject.name(), input.name);
        if is_wanted(&row) {
            let time = best_time(&subject.prepare(input, *bytes)?);
            println!(
                "{row} {bytes:>6} B {:>8.1} µs{}",
                time.as_secs_f64() * 1e6,
                mark(time > SPEED_TARGET)
            );
        }
    }
    for subject in Subject::GROWING {
        for input in inputs::GROWTH {
            let row = format!("growth  {:<20} {:<22}", subject.name(), input.name);
            if is_wanted(&row) {
                println!("{row} {}", growth(subject, input)?);
            }
        }
    }
    Ok(())
}

fn growth(subject: Subject, input: &inputs::Input) -> Outcome<String> {
    let (small, large) = (subject.prepare(input, 100_000)?, subject.prepare(input, 1_000_000)?);
    // The two sizes take turns, so that a change in the machine's pace meets both.
    let (small_round, large_round) = (round(&small), round(&large));
    let mut pairs: Vec<_> = (0..ROUNDS)
        .map(|_| (small_round(), large_round()))
        .map(|(small, large)| (large.div_duration_f64(small), large))
        .collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (times, large_time) = pairs.get(ROUNDS / 2).copied().unwrap_or_default();
    let heaps = peak_bytes(&large) / peak_bytes(&small);
    let smoothed = heap_over_an_octave(subject, input, 1_000_000)?
        / heap_over_an_octave(subject, input, 100_000)?;
    Ok(format!(
        "time ×{times:<4.1} to {:>6.1} ms   heap ×{heaps:<4.1} (smoothed ×{smoothed:<4.1}) to {:>5.1} MB   {}{}",
        large_time.as_secs_f64() * 1e3,
        peak_bytes(&large) / 1e6,
        // A layer that refuses at a limit is quick for that reason.
        large().unwrap_or_default(),
        mark(times.max(heaps) > GROWTH_TARGET),
    ))
}

/// Vectors double, so linear growth shows as ×8 or ×16 at any one pair of sizes. Four sizes even that out.
fn heap_over_an_octave(subject: Subject, input: &inputs::Input, bytes: usize) -> Outcome<f64> {
    [59, 71, 84, 100]
        .iter()
        .map(|percent| Ok(peak_bytes(&subject.prepare(input, bytes / 100 * percent)?)))
        .sum()
}

fn best_time(work: &Work) -> Duration {
    std::iter::repeat_with(round(work)).take(ROUNDS).min().unwrap_or_default()
}

/// Gives a function that times one round and returns the mean of its runs.
fn round(work: &Work) -> impl Fn() -> Duration {
    let batch = |runs: u32| {
        let start = ThreadTime::now();
        (0..runs).for_each(|_| drop(std::hint::black_box(work())));
        start.elapsed()
    };
    let runs =
        (0..24).map(|power| 1 << power).find(|&runs| batch(runs) >= SHORTEST_ROUND).unwrap_or(1);
    move || batch(runs) / runs
}

fn peak_bytes(work: &Work) -> f64 {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    work();
    HEAP.peak_usage().saturating_sub(before).max(1) as f64
}

fn mark(is_over: bool) -> &'static str {
    if is_over { "   OVER TARGET" } else { "" }
}
