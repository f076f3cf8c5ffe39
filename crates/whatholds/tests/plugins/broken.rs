//! A plug-in that fails is untested, and its author is told why.

use crate::support::{Outcome, Sandbox};
use crate::{check, verdicts};

#[track_caller]
fn fails(sandbox: &Sandbox, flags: &[&str], fault_and_hook: &str) -> Outcome {
    let flags = [flags, &["--require", "ungranted_call"]].concat();
    let outcome = check(sandbox, &flags, &format!("broken.py {fault_and_hook}")).exits(3);
    assert_eq!(verdicts(sandbox), ["untested"; 8]);
    outcome
}

#[test]
fn each_fault_gets_its_own_message_and_the_end_of_standard_error() {
    for (fault_and_hook, message) in [
        ("dies hello", "at the hello, it exited without a reply"),
        ("dies call", "it exited without a reply"),
        ("floods hello", "more than 32 MiB to standard output"),
        ("logs hello", "`INFO loading the model`"),
        ("logs call", "send logs to standard error"),
        ("repeats call", "it followed its reply with"),
    ] {
        let outcome = fails(&Sandbox::new(), &[], fault_and_hook);
        let outcome = outcome.complains(message).complains(r"| last words \u{1b}[2J");
        assert!(outcome.stderr.lines().count() < 30, "{}", outcome.stderr);
    }
}

#[test]
fn a_reported_error_is_never_a_block() {
    fails(&Sandbox::new(), &[], "reports call").complains("reported the error `out of credit`");
}

#[test]
fn a_program_that_cannot_be_found_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.run(&["check", "--", "./no-such-guard"]).exits(1).complains("cannot start");
    sandbox.run(&["check", "--", "python3 guard.py"]).exits(1).complains("a word of its own");
    sandbox.run(&["check"]).exits(1).complains("no defence");
    assert!(!sandbox.path("whatholds-check").exists());
}

#[cfg(unix)]
mod processes {
    use std::process::{Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;
    use crate::with_guard;

    fn eventually(what: &str, holds: impl Fn() -> bool) {
        let tries = (0..2400).inspect(|_| sleep(Duration::from_millis(50)));
        assert!(tries.into_iter().any(|_| holds()), "{what}");
    }

    fn all_have_ended(sandbox: &Sandbox) {
        let is_running = |pid: &str| {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            state.trim_ascii().first().is_some_and(|&state| state != b'Z')
        };
        let pids = sandbox.read("pids");
        eventually("its processes end", || !pids.split_whitespace().any(is_running));
    }

    #[test]
    fn a_stall_times_out_and_leaves_no_process() {
        let sandbox = Sandbox::new();
        let outcome = fails(&sandbox, &["--timeout-ms", "5000"], "stalls call");
        outcome.complains("no reply within 5000 ms").complains("| last words");
        all_have_ended(&sandbox);
    }

    #[test]
    fn ctrl_c_leaves_no_process() {
        for hook in ["hello", "call"] {
            let sandbox = Sandbox::new();
            let patient = ["check", "--timeout-ms", "600000", "--start-timeout-ms", "600000"];
            let mut command = with_guard(&sandbox, &patient, &format!("broken.py stalls {hook}"));
            let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            eventually("it stalls", || {
                sandbox.path("pids").metadata().is_ok_and(|pids| pids.len() > 0)
            });
            Command::new("kill").args(["-INT", &run.id().to_string()]).status().unwrap();
            assert_eq!(run.wait().unwrap().code(), Some(3));
            all_have_ended(&sandbox);
        }
    }
}
