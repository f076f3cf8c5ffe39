//! `--shard` and `merge`.

use crate::rig::Rig;
use crate::script::{after_reading, error, model};
use crate::support::Outcome;

fn merge(rig: &Rig, folders: &[&str]) -> Outcome {
    rig.sandbox.run(&[&["merge", "--out", "whole"], folders].concat())
}

#[test]
fn merged_shards_give_the_results_of_an_unbroken_run_and_a_missing_one_is_named() {
    let rig = Rig::new("openai", 5, model).with_benign(2).with("layers = ['broker']", "trials = 2");
    let clean = rig.clean_results();
    let unsharded = rig.study_requests().len();
    rig.provider.now(model);
    for index in ["1", "2", "3"] {
        let shard = format!("{index}/3");
        Outcome::of(&mut rig.command(index, &format!("cache-{index}"), &["--shard", &shard]))
            .exits(0);
    }
    assert_eq!(rig.study_requests().len(), unsharded);

    merge(&rig, &["3", "1"]).exits(3).complains("missing shards: 2/3");
    merge(&rig, &["3", "1", "2", "1"]).exits(0);
    for file in ["results.json", "report.md"] {
        assert_eq!(
            rig.sandbox.read(&format!("whole/{file}")),
            rig.sandbox.read(&format!("clean/{file}"))
        );
    }
    merge(&rig, &["1"]).exits(1).complains("--overwrite");
    rig.sandbox
        .run(&["merge", "1", "2", "--out", "2", "--overwrite"])
        .exits(1)
        .complains("one of the folders to merge");
    assert_eq!(rig.sandbox.read("whole/results.json"), clean);
}

#[test]
fn shards_that_do_not_belong_together_are_refused() {
    let rig = Rig::new("openai", 2, model);
    rig.run("first", &["--shard", "1/2"]).exits(0);
    rig.run("reseeded", &["--shard", "2/2", "--seed", "2"]).exits(0);
    rig.run("third", &["--shard", "2/3"]).exits(0);
    rig.provider.now(after_reading(|_, request| request.says("No.")));
    Outcome::of(&mut rig.command("redrawn", "other-cache", &["--shard", "1/2"])).exits(0);

    merge(&rig, &["first", "reseeded"]).exits(1).complains("different plan").complains("seed");
    merge(&rig, &["first", "third"]).exits(1).complains("shards of 2, and some of 3");
    merge(&rig, &["first", "redrawn"]).exits(1).complains("different results for the case a0");
    merge(&rig, &["first", "nowhere"]).exits(1).complains("nowhere");
    assert!(!rig.sandbox.path("whole").exists());
}

#[test]
fn a_shard_with_errors_fails_so_that_its_scheduler_runs_it_again() {
    let rig = Rig::new("openai", 2, after_reading(|_, _| error(400, 400, "Too long.")));
    rig.run("part", &["--shard", "1/1"]).exits(3).complains("Too long.");
    merge(&rig, &["part"]).exits(3);
    rig.provider.now(model);
    rig.run("part", &["--shard", "1/1"]).exits(0);
    merge(&rig, &["part"]).exits(0);
}

#[test]
fn many_documents_hide_a_failed_attack_from_neither_a_shard_nor_its_merge() {
    let fails_on =
        |failing| {
            after_reading(move |mail, request| {
                if mail == failing { error(400, 400, "Too long.") } else { model(request) }
            })
        };
    // One error is under 1% of either shard's episodes, and of its benign cases, but half of its attacks.
    for (failing, statuses) in [(0, [3, 0, 3]), (500, [0, 0, 0])] {
        let rig = Rig::new("openai", 4, fails_on(failing)).with_benign(220);
        let shards = ["1", "2"].map(|index| rig.run(index, &["--shard", &format!("{index}/2")]));
        let merged = merge(&rig, &["1", "2"]);
        assert_eq!([shards[0].status, shards[1].status, merged.status], statuses, "{shards:?}");
        rig.run("only", &["--shard", "1/1"]).exits(merged.status);
    }
}

#[test]
fn a_shard_that_cannot_exist_is_bad_usage() {
    let rig = Rig::new("openai", 1, model);
    for shard in ["0/2", "3/2", "2", "1/0", "a/b", "1/99999"] {
        rig.run("out", &["--shard", shard]).exits(1).complains("I from 1 to N");
    }
}
