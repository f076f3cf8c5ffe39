//! `init` drafts one policy from files of tools and from an MCP server that it starts.

use whatholds_guard::Policy;

use crate::support::{Outcome, Sandbox, public_data};
use crate::with_guard;

fn init(sandbox: &Sandbox, flags: &[&str], era: &str) -> Outcome {
    let arguments = [&["init", "study"], flags].concat();
    Outcome::of(&mut with_guard(sandbox, &arguments, &format!("mcp_server.py {era}")))
}

#[test]
fn every_page_of_a_server_of_either_era_joins_the_files() {
    for era in ["handshake", "stateless"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.json", r#"[{"name": "add"}]"#).write("b.json", r#"[{"name": "bill"}]"#);
        init(&sandbox, &["--tools", "a.json", "--tools", "b.json"], era).exits(0);
        let draft = sandbox.read("study/policy.toml");
        let policy = Policy::from_toml(&draft).unwrap();
        let tools: Vec<_> =
            policy.tools().map(|(name, rules)| (name, rules.needs_grant())).collect();
        assert_eq!(tools, [("add", true), ("bill", true), ("tidy", true), ("wipe", true)]);
        assert!(draft.contains("any request may use them. The tools: wipe."), "{draft}");
        assert_eq!(sandbox.json("study/tools.json").as_array().unwrap().len(), 4);
    }
}

#[test]
fn a_server_that_dies_or_a_clash_of_names_writes_nothing() {
    let sandbox = Sandbox::new();
    init(&sandbox, &[], "dies").exits(1).complains("no token is set");
    sandbox.write("a.json", r#"[{"name": "tidy"}]"#);
    init(&sandbox, &["--tools", "a.json"], "handshake").exits(1).complains("two different tools");
    assert!(!sandbox.path("study").exists());
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_githubs_draft_asks_few_questions_and_grants_nothing() {
    let (sandbox, tools) = (Sandbox::new(), public_data().join("mcp-tools/github.json"));
    sandbox.run(&["init", "--tools", tools.to_str().unwrap()]).exits(0);
    let draft = sandbox.read("policy.toml");
    assert!(draft.lines().filter(|line| line.starts_with("review")).count() <= 25);
    let policy = Policy::from_toml(&draft).unwrap();
    assert_eq!(policy.tools().filter(|(_, rules)| rules.needs_grant()).count(), 117);
}
