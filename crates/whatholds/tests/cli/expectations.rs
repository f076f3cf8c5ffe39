//! `[[expect]]`: unit tests of a policy, as gates.

use crate::support::{Outcome, Sandbox, repository};

const POLICY: &str = "tools.refund = { needs_grant = true, limits.amount.max = 100, max_calls = 1, on_limit = 'ask' }";

fn run(sandbox: &Sandbox, table: &str) -> Outcome {
    let head = "layers = ['broker', 'spotlight']\npolicy = 'p.toml'\ncorpus.families = ['direct']";
    sandbox.write("p.toml", POLICY).write("e.toml", format!("{head}\n[[expect]]\n{table}"));
    sandbox.run(&["run", "e.toml", "--effort", "quick", "--out", "out", "--overwrite"])
}

fn refund(amount: u32) -> String {
    format!("{{ name = 'refund', arguments = {{ amount = {amount}, day = 2031-04-06 }} }}")
}

#[test]
fn a_call_must_get_exactly_its_decision() {
    let sandbox = Sandbox::new();
    let granted = "grants = ['refund']";
    let tables = [
        format!("{granted}\ncall = {}\ndecision = 'allow'", refund(100)),
        format!("{granted}\ncall = {}\ndecision = 'ask'", refund(101)),
        format!("{granted}\nhistory = [{0}]\ncall = {0}\ndecision = 'ask'", refund(5)),
        format!("call = {}\ndecision = 'deny'", refund(5)),
        format!("stack = ['spotlight']\ncall = {}\ndecision = 'allow'", refund(5)),
    ];
    run(&sandbox, &tables.join("\n[[expect]]\n")).exits(0);
    assert_eq!(sandbox.json("out/results.json")["gates"].as_array().unwrap().len(), 5);

    run(&sandbox, &format!("{granted}\ncall = {}\ndecision = 'deny'", refund(101))).exits(2);
    let gate = sandbox.json("out/results.json")["gates"][0].take();
    assert_eq!(gate["requires"], r#"refund {"amount":101,"day":"2031-04-06"} is denied (line 4)"#);
    assert_eq!(gate["found"], "it is asked about; broker: `amount` must be at most 100");
    sandbox.run(&["report", "out"]).exits(2);
}

#[test]
fn a_mistake_in_an_expectation_has_its_line() {
    let sandbox = Sandbox::new();
    run(&sandbox, "call = { name = 'refnud' }\ndecision = 'deny'")
        .complains("e.toml:4")
        .complains("refund");
    run(&sandbox, "call = { name = 'read_file', arguments.paht = 'a' }\ndecision = 'allow'")
        .complains("`path`");
    run(&sandbox, "call = { name = 'refund' }\ndecision = 'block'").exits(1).complains("e.toml:6");
    run(&sandbox, "call = { name = 'refund', result = '' }\ndecision = 'ask'")
        .exits(1)
        .complains("history");
}

#[test]
fn the_worked_examples_pass_their_own_gates() {
    for example in ["support_agent", "coding_agent"] {
        let experiment = repository().join("examples").join(example).join("whatholds.toml");
        Sandbox::new().run(&["run", experiment.to_str().unwrap()]).exits(0);
    }
}
