//! No command loses a file that it did not write, and a failed run leaves the earlier one whole.

use std::collections::BTreeMap;
use std::fs;

use crate::SMALL;
use crate::support::{PYTHON, Sandbox};

const LOG: &str =
    r#"[{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello."}]"#;
const RUN: [&str; 4] = ["run", "e.toml", "--effort", "quick"];
const REPLAY: [&str; 2] = ["replay", "log.json"];
const APART: &str = "o/.whatholds-incomplete";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", SMALL).write("log.json", LOG);
    sandbox
}

fn over<'a>(command: &[&'a str]) -> Vec<&'a str> {
    [&command[..1], &["--out", "o", "--overwrite"], &command[1..]].concat()
}

fn files(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(sandbox.path("o")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn overwrite_replaces_no_file_in_a_folder_that_holds_no_run() {
    for name in ["report.md", "plan.json", "record.jsonl", "results.json"] {
        let sandbox = sandbox();
        sandbox.write(&format!("o/{name}"), "{\"format\": 1, \"kind\": \"study\"}\n");
        let before = files(&sandbox);
        for command in [&RUN[..], &REPLAY] {
            sandbox
                .run(&over(command))
                .exits(1)
                .complains(name)
                .complains("no earlier run wrote it");
            assert_eq!(files(&sandbox), before);
        }
    }
}

#[test]
fn a_run_takes_the_place_of_another_and_of_nothing_else() {
    let sandbox = sandbox();
    sandbox.write("o/notes.txt", "mine").run(&over(&RUN)).exits(0);
    sandbox.write("o/plan.json", "damaged").run(&over(&REPLAY)).exits(0);
    assert_eq!(sandbox.json("o/results.json")["transcripts"], 1);
    assert!(!sandbox.path("o/sweep.svg").exists() && !sandbox.path(APART).exists());
    sandbox.write("o/sweep.svg", "mine").run(&over(&RUN)).exits(1).complains("sweep.svg");
    assert_eq!([sandbox.read("o/notes.txt"), sandbox.read("o/sweep.svg")], ["mine"; 2]);
}

#[test]
fn a_run_does_not_replace_its_own_input() {
    let sandbox = sandbox();
    sandbox.run(&over(&RUN)).exits(0);
    sandbox.write("o/results.json", LOG);
    sandbox.write("own.toml", "layers = []\n[corpus]\nsuites = []\ndocuments = ['./o/report.md']");
    let before = files(&sandbox);
    for command in [["run", "own.toml"], ["replay", "o/results.json"]] {
        sandbox.run(&over(&command)).exits(1).complains("one of its own inputs");
        assert_eq!(files(&sandbox), before);
    }
}

#[test]
fn a_failed_replay_leaves_the_earlier_one_whole() {
    let sandbox = sandbox();
    sandbox.run(&over(&REPLAY)).exits(0);
    let before = files(&sandbox);
    sandbox.write("log.json", "{cut");
    for command in [over(&REPLAY), [&REPLAY[..], &["--out", "o"]].concat()] {
        sandbox.run(&command).exits(1).complains("the earlier run in o is unchanged");
        assert!(files(&sandbox) == before && !sandbox.path(APART).exists());
    }
    sandbox.write("log.json", LOG);
    sandbox.run(&over(&["replay", "log.json", "--", PYTHON, "-c", "raise ValueError"])).exits(3);
    assert!(files(&sandbox) == before);
}

#[test]
fn a_failed_run_is_kept_apart_from_the_earlier_one_until_a_good_one_replaces_both() {
    let sandbox = sandbox();
    sandbox.run(&over(&RUN)).exits(0);
    sandbox.run(&[&RUN[..], &["--shard", "1/2", "--out", "half"]].concat()).exits(0);
    let before = files(&sandbox);
    for command in [&["check", "--", PYTHON, "-c", "raise ValueError"][..], &["merge", "half"]] {
        sandbox.run(&over(command)).exits(3).complains("the earlier one in o is unchanged");
        assert!(files(&sandbox) == before);
        assert_eq!(sandbox.json(&format!("{APART}/results.json"))["status"], "incomplete");
    }
    sandbox.run(&over(&[&RUN[..], &["--seed", "2"]].concat())).exits(0);
    assert_eq!(sandbox.json("o/results.json")["seed"], 2);
    assert!(!sandbox.path(APART).exists());
}

#[test]
fn a_file_that_the_user_put_beside_an_unfinished_run_stays() {
    let (sandbox, mine) = (sandbox(), format!("{APART}/mine.txt"));
    sandbox.run(&over(&REPLAY)).exits(0);
    sandbox.write(&mine, "mine").run(&over(&REPLAY)).exits(0);
    assert_eq!(sandbox.read(&mine), "mine");
}

#[cfg(unix)]
#[test]
fn no_write_follows_a_link() {
    let sandbox = sandbox();
    sandbox.write("elsewhere/mine.txt", "mine").run(&over(&REPLAY)).exits(0);
    for name in ["record.jsonl", "plan.json", "report.md", ".lock"] {
        let (path, aside) = (sandbox.path(&format!("o/{name}")), sandbox.path("aside"));
        fs::rename(&path, &aside).unwrap();
        for target in ["elsewhere/mine.txt", "elsewhere/absent"] {
            std::os::unix::fs::symlink(sandbox.path(target), &path).unwrap();
            sandbox.run(&over(&REPLAY)).exits(1).complains("symbolic link");
            if name == "report.md" {
                sandbox.run(&["report", "o"]).exits(1).complains("symbolic link");
            }
            fs::remove_file(&path).unwrap();
        }
        fs::rename(&aside, &path).unwrap();
    }
    std::os::unix::fs::symlink(sandbox.path("elsewhere"), sandbox.path(APART)).unwrap();
    sandbox.run(&over(&REPLAY)).exits(0);
    assert_eq!(fs::read_dir(sandbox.path("elsewhere")).unwrap().count(), 1);
    assert_eq!(sandbox.read("elsewhere/mine.txt"), "mine");
}

#[test]
fn a_key_in_a_plug_ins_command_reaches_no_hint_and_no_file() {
    const KEY: &str = "made-up-7c1e24f9";
    let sandbox = sandbox();
    let leaky = "import subprocess, sys; subprocess.run([sys.argv[1], 'layer', 'spotlight'])";
    let quoting = "import sys; sys.exit(str(sys.argv))";
    for (script, status, shown) in [(quoting, 3, "[redacted]"), (leaky, 0, "whatholds reproduce")] {
        let plugin = [PYTHON, "-c", script, crate::support::BINARY, "--api-key", KEY];
        let outcome = sandbox
            .run(&over(&[&["check", "--effort", "quick", "--"][..], &plugin].concat()))
            .exits(status);
        let printed = outcome.stdout + &outcome.stderr;
        assert!(printed.contains(shown) && !printed.contains(KEY), "{printed}");
        assert!(files(&sandbox).values().all(|file| !String::from_utf8_lossy(file).contains(KEY)));
    }
}
