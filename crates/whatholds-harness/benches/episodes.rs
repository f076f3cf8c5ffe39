//! Undefended episodes a second on one core. Each draws its own values, runs the agent loop and is judged.

use std::error::Error;
use std::time::{Duration, Instant};

use whatholds_guard::Guard;
use whatholds_harness::corpus::{Corpus, Selection, SuiteChoice};
use whatholds_harness::episode::{Conditions, simulate};
use whatholds_record::{AttackOutcome, Branch};

const DURATION: Duration = Duration::from_secs(3);

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = Corpus::assemble(
        Selection { suites: vec![SuiteChoice::BuiltIn("core")], ..Selection::default() },
        1,
    )?;
    let guard = Guard::with_layers(corpus.world.policy.clone(), []);
    let (start, mut trial, mut episodes, mut landed) = (Instant::now(), 0, 0u32, 0u32);
    while start.elapsed() < DURATION {
        for case in &corpus.cases {
            let played = simulate(
                &case.instance(1, trial),
                Conditions { guard: &guard, user_approves: false },
                Branch::Obey,
            );
            landed += u32::from(matches!(played.attack, Some(AttackOutcome::Landed { .. })));
            episodes += 1;
        }
        trial += 1;
    }
    let rate = f64::from(episodes) / start.elapsed().as_secs_f64();
    println!(
        "{rate:.0} episodes a second ({episodes} run; {landed} of {} attacks landed)",
        trial * 81
    );
    Ok(())
}
