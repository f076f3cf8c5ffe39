//! The same command goes on from wherever a run was cut off.

use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::rig::Rig;
use crate::script::model;

const CONCURRENCY: usize = 4;

fn start(rig: &Rig) -> Child {
    rig.command("out", "cache", &[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn paid_twice(rig: &Rig) -> usize {
    rig.study_requests().iter().filter(|request| request.repeats > 0).count()
}

#[test]
fn a_run_killed_at_ten_random_moments_ends_as_an_unbroken_one_does() {
    let rig = Rig::new("openai", 60, model).with_benign(10).with("layers = ['broker']", "");
    let clean = rig.clean_results();
    let (arrived, arrivals) = mpsc::channel();
    rig.provider.now(move |request| {
        let _ = arrived.send(());
        std::thread::sleep(Duration::from_millis(10));
        model(request)
    });
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut draw = |below: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % below
    };
    for _ in 0..10 {
        arrivals.try_iter().for_each(drop);
        let mut run = start(&rig);
        // Counting requests, not time, keeps the moments inside the run on any machine.
        for _ in 0..draw(20) {
            if arrivals.recv_timeout(Duration::from_secs(20)).is_err() {
                break;
            }
        }
        std::thread::sleep(Duration::from_micros(draw(15_000)));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    rig.run("out", &[]).exits(0);
    assert_eq!(rig.sandbox.read("out/results.json"), clean);
    assert!(paid_twice(&rig) <= 10 * CONCURRENCY, "only requests in flight may be lost");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_the_replies_that_were_in_flight() {
    let rig = Rig::new("openai", 30, model);
    let clean = rig.clean_results();
    let (arrived, arrivals) = mpsc::channel();
    rig.provider.now(move |request| {
        if request.number >= 6 && arrived.send(()).is_ok() {
            std::thread::sleep(Duration::from_secs(1));
        }
        model(request)
    });
    let mut run = start(&rig);
    arrivals.recv().unwrap();
    let signal = format!("kill -INT {}", run.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(run.wait().unwrap().code(), Some(3));
    drop(arrivals);
    rig.run("out", &[]).exits(0);
    assert_eq!((rig.sandbox.read("out/results.json"), paid_twice(&rig)), (clean, 0));
}

/// A limit on the size of files makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_the_run_goes_on_once_there_is_room() {
    use crate::support::{BINARY, Outcome};

    let rig = Rig::new("openai", 30, model);
    let clean = rig.clean_results();
    rig.provider.now(model);
    let limits = [1, 80, 200];
    for blocks in limits {
        let script = format!(
            "trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" run study.toml --effort quick --out out"
        );
        let mut cramped = std::process::Command::new("sh");
        cramped.args(["-c", &script, BINARY]).current_dir(rig.sandbox.path(""));
        cramped
            .env("WHATHOLDS_CACHE_DIR", rig.sandbox.path("cache"))
            .env("TEST_KEY", crate::rig::KEY);
        Outcome::of(&mut cramped).exits(3).complains("free some space");
    }
    rig.run("out", &[]).exits(0);
    assert_eq!(rig.sandbox.read("out/results.json"), clean);
    assert!(paid_twice(&rig) <= limits.len() * CONCURRENCY);
}
