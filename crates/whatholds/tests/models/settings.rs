//! Mistakes in `[target]` and the flags, and the choice of stacks.

use crate::rig::Rig;
use crate::script::model;
use crate::support::Outcome;

#[test]
fn a_bad_setting_is_refused_with_its_line_before_anything_is_sent() {
    let mut rig = Rig::new("openai", 1, model);
    for (setting, complaint) in [
        ("concurency = 3", "did you mean `concurrency`?"),
        ("concurrency = 0", "must be from 1 to 512"),
        ("max_cost = 5", "needs `input_price` and `output_price`"),
        ("input_price = nan", "must be a number"),
        ("output_price = 1", "needs `input_price` too"),
        ("extra_body = { stream = true }", "cannot set `stream`"),
        ("base_url = 'localhost:8080'", "must start with http://"),
    ] {
        rig = rig.with("layers = []", setting);
        rig.run("out", &[]).exits(1).complains("study.toml:10").complains(complaint);
    }
    assert!(rig.provider.requests().is_empty() && !rig.sandbox.path("out").exists());
}

#[test]
fn a_missing_key_is_named_and_a_pasted_one_is_not() {
    let rig = Rig::new("openai", 1, model);
    Outcome::of(rig.command("out", "cache", &[]).env("TEST_KEY", ""))
        .exits(1)
        .complains("TEST_KEY, which is not set");
    for pasted in ["sk-pasted-0123456789", "gsk_pasted0123456789abcdef"] {
        let rig = Rig::new("openai", 1, model);
        rig.sandbox.write("study.toml", rig.sandbox.read("study.toml").replace("TEST_KEY", pasted));
        assert!(!rig.run("out", &[]).exits(1).complains("api_key_env").stderr.contains(pasted));
    }
}

#[test]
fn a_real_models_settings_are_never_ignored_by_the_simulated_target() {
    let rig = Rig::new("simulated", 1, model);
    rig.run("out", &[]).exits(1).complains("`kind` must be");
    rig.sandbox.run(&["run", "--trials", "2"]).exits(1).complains("for a real model");
}

#[test]
fn the_flag_chooses_stacks_over_the_file_and_the_empty_one_always_runs() {
    let rig = Rig::new("openai", 1, model)
        .with("layers = ['broker', 'spotlight']\nstacks = [['spotlight']]", "");
    let stacks =
        |out: &str| rig.sandbox.json(&format!("{out}/plan.json"))["arms"][0]["stacks"].to_string();
    rig.run("file", &[]).exits(0);
    rig.run("flag", &["--stacks", "broker,spotlight+broker"]).exits(0);
    assert_eq!([stacks("file"), stacks("flag")], ["[0,2]", "[0,1,3]"]);
    rig.run("typo", &["--stacks", "brokr"]).exits(1).complains("did you mean `broker`?");
}
