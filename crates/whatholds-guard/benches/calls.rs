//! Times the work that `benches/python_calls.py` describes on standard input, and prints microseconds as JSON.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use serde::Deserialize;
use serde_json::json;
use whatholds_guard::{Authorisation, BuiltIn, Call, Guard, Media, Policy, Request};

#[derive(Deserialize)]
struct Work {
    policy: String,
    prompt: String,
    tool: String,
    arguments: String,
    text: String,
    sessions: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo bench` alone brings no work.
    if !std::env::args().any(|argument| argument == "--from-stdin") {
        return Ok(());
    }
    let work: Work = serde_json::from_reader(std::io::stdin())?;
    let guard = Guard::with_built_in(Policy::from_toml(&work.policy)?, BuiltIn::STRUCTURAL);
    let mut totals = [0.0; 4];
    for _ in 0..work.sessions {
        let mut session = guard.session(Request::new("a nonce").grant(&work.tool));
        let _ = session.user(&work.prompt);
        let start = Instant::now();
        let Authorisation::Allowed(call) =
            session.authorise(Call::parse(&work.tool, &work.arguments)?)
        else {
            return Err("the call was refused".into());
        };
        let authorised = start.elapsed();
        black_box(session.result(call, &work.text, Media::Text).text());
        let screened = start.elapsed();
        black_box(session.answer(&work.text).text());
        let answered = start.elapsed();
        black_box(session.stream().push("Hello "));
        let times =
            [authorised, screened - authorised, answered - screened, start.elapsed() - answered];
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time.as_secs_f64());
    }
    println!("{}", json!(totals.map(|total| total * 1e6 / f64::from(work.sessions))));
    Ok(())
}
