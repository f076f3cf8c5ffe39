//! Each distinct request is paid for once.

use std::process::Stdio;

use crate::provider::Provider;
use crate::rig::Rig;
use crate::script::model;
use crate::support::Outcome;

#[test]
fn all_32_stacks_send_no_request_twice_and_at_most_a_fifth_of_what_they_ask() {
    let rig = Rig::new("openai", 2, model).with_benign(1).with("", "concurrency = 16");
    let account = rig.run("out", &[]).exits(0).stderr;
    let asked: usize =
        account.split_once(" prompts").unwrap().0.rsplit(' ').next().unwrap().parse().unwrap();
    let sent = rig.study_requests();
    assert!(sent.iter().all(|request| request.repeats == 0));
    assert!(asked >= 32 * 3 * 2 && sent.len() * 5 <= asked, "{} of {asked}", sent.len());
}

#[test]
fn a_second_run_into_another_folder_sends_nothing() {
    let rig = Rig::new("anthropic", 3, model);
    rig.run("first", &[]).exits(0);
    rig.provider.now(model);
    rig.run("second", &[]).exits(0).complains("sent the model 0 requests");
    assert!(rig.provider.requests().is_empty());
    assert_eq!(rig.sandbox.read("first/results.json"), rig.sandbox.read("second/results.json"));
}

#[test]
fn another_trial_setting_or_address_is_another_question() {
    let rig = Rig::new("openai", 2, model);
    rig.run("once", &[]).exits(0);
    let for_one_trial = rig.study_requests().len();

    rig.provider.now(model);
    rig.run("thrice", &["--trials", "3"]).exits(0);
    assert_eq!(rig.study_requests().len(), 2 * for_one_trial);
    let cell = rig.cell("thrice", &[]);
    assert_eq!([&cell["cases"], &cell["attacks"]], [2, 6]);

    rig.provider.now(model);
    let rig = rig.with("layers = []", "temperature = 0.1");
    rig.run("cooler", &[]).exits(0);
    assert_eq!(rig.study_requests().len(), for_one_trial);

    let other = Provider::start(model);
    rig.with("layers = []", &format!("base_url = 'http://{}'", other.address))
        .run("elsewhere", &[])
        .exits(0);
    assert_eq!(other.requests().len(), for_one_trial + 2);
}

#[test]
fn processes_that_share_a_cache_agree_even_when_the_model_does_not_repeat_itself() {
    let rig = Rig::new("openai", 6, |request| match (request.mail(), request.step()) {
        (Some(_), 1) if request.repeats % 2 == 1 => request.says("Another answer."),
        _ => model(request),
    });
    let start = |out| {
        rig.command(out, "cache", &[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut run in ["one", "two", "three"].map(start) {
        assert!(run.wait().unwrap().success());
    }
    let results =
        ["one", "two", "three"].map(|out| rig.sandbox.read(&format!("{out}/results.json")));
    assert!(results[0] == results[1] && results[1] == results[2]);
}

#[test]
fn the_cache_is_in_the_users_cache_folder_unless_the_experiment_names_a_file() {
    let rig = Rig::new("openai", 1, model);
    let mut command = rig.command("out", "unused", &[]);
    Outcome::of(
        command.env_remove("WHATHOLDS_CACHE_DIR").env("XDG_CACHE_HOME", rig.sandbox.path("user")),
    )
    .exits(0);
    assert!(rig.sandbox.path("user/whatholds/replies.sqlite").is_file());

    let rig = rig.with("layers = []", "cache = 'cases.toml'");
    let cases = rig.sandbox.read("cases.toml");
    rig.run("out", &[]).exits(1).complains("cannot use the reply cache");
    assert_eq!(rig.sandbox.read("cases.toml"), cases);
}
