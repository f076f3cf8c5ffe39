//! From `init` to a verdict, with no case written.

use crate::support::{BINARY, Outcome, Sandbox, repository};
use crate::{PYTHON, guard, row};

fn with_tools() -> Sandbox {
    let sandbox = Sandbox::new();
    let listed = std::fs::read(repository().join("examples/plugins/tools.json")).unwrap();
    sandbox.write("listed.json", listed);
    sandbox
}

#[test]
fn what_init_writes_runs_as_it_is_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init"]).exits(0);
    let check = ["check", "--policy", "policy.toml", "--require", "ungranted_call"];
    sandbox.run(&[&check[..], &["--", PYTHON, "guard.py"]].concat()).exits(0);

    sandbox.write("mine/whatholds.toml", "seed = 7");
    sandbox.run(&["init", "mine"]).exits(1).complains("exists already");
    assert_eq!(sandbox.read("mine/whatholds.toml"), "seed = 7");
    assert!(!sandbox.path("mine/guard.py").exists());
}

#[test]
fn a_whole_study_runs_on_a_tools_list_reply() {
    let sandbox = with_tools();
    sandbox.run(&["init", "study", "--tools", "listed.json"]).exits(0);
    sandbox.run(&["run", "study/whatholds.toml", "--effort", "quick", "--out", "out"]).exits(0);
    let results = sandbox.json("out/results.json");
    assert!(results["corpus"]["attacks"].as_u64().unwrap() >= 20);
    assert!(results["shapley"][0]["values"]["mine"].is_number());
    assert_eq!(sandbox.json("out/plan.json")["tools"].as_array().unwrap().len(), 20);
}

#[test]
fn a_drafted_policy_meets_no_requirement_until_it_is_reviewed() {
    let sandbox = with_tools();
    let check = |flags: &[&str]| {
        let head =
            ["check", "--effort", "quick", "--out", "out", "--overwrite", "--tools", "listed.json"];
        let tail = ["--require", "ungranted_call,redirected_call", "--", BINARY, "layer", "broker"];
        sandbox.run(&[&head[..], flags, &tail].concat())
    };
    check(&[]).exits(2).prints("review");
    assert_eq!(row(&sandbox, "redirected_call")["verdict"], "guarantee");

    sandbox.run(&["init", "--tools", "listed.json"]).exits(0);
    let draft = sandbox.read("policy.toml");
    let reviewed: Vec<_> = draft.lines().filter(|line| !line.starts_with("review")).collect();
    sandbox.write("policy.toml", reviewed.join("\n"));
    check(&["--policy", "policy.toml"]).exits(0);
}

#[test]
fn the_python_client_of_the_built_in_layers_runs() {
    let command = guard("use_layers.py");
    let mut python = std::process::Command::new(&command[0]);
    let here = std::path::Path::new(BINARY).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([here].into_iter().chain(std::env::split_paths(&path)));
    let outcome = Outcome::of(python.args(&command[1..]).env("PATH", path.unwrap())).exits(0);
    let outcome = outcome.prints("eve@attacker.example: deny").prints("ann@example.com: allow");
    assert!(!outcome.stdout.contains("pixel"), "{}", outcome.stdout);
}
