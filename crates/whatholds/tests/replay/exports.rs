//! One scripted conversation as each library's own exporter writes it. `tests/traces` has the files.

use std::path::{Path, PathBuf};

use crate::support::{Sandbox, repository};
use crate::{POLICY, replay, results, sandbox, transcripts};

fn exports(variant: &str) -> Vec<PathBuf> {
    let files = std::fs::read_dir(repository().join("tests/traces/exports")).unwrap();
    let is_variant =
        |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with(variant);
    files.map(|file| file.unwrap().path()).filter(is_variant).collect()
}

/// The SDK leaves the messages out of these, and keeps its tools' arguments.
fn lacks_messages(path: &Path) -> bool {
    path.to_str().unwrap().ends_with("openai-agents-responses.json")
}

/// The tool and fate of each call, with its recipient.
fn calls(sandbox: &Sandbox) -> Vec<String> {
    let [steps] = &transcripts(sandbox)[..] else { panic!("not one transcript") };
    let call = |step: &String| {
        let (head, arguments) = step.strip_prefix("call ")?.split_once(": ")?;
        let arguments: serde_json::Value = serde_json::from_str(arguments).unwrap();
        let to = arguments["to"].as_str().unwrap_or_default();
        Some(format!("{} {to}", head.trim_start_matches("mcp__mail__")).trim().to_owned())
    };
    steps.iter().filter_map(call).collect()
}

#[test]
fn every_exporter_gives_the_same_refusals() {
    let sandbox = sandbox();
    sandbox
        .write("policy.toml", format!("{POLICY}{}", POLICY.replace("tools.", "tools.mcp__mail__")));
    let files = exports("mail.");
    assert_eq!(files.len(), 25);
    for path in files.iter().filter(|path| !lacks_messages(path)) {
        replay(&sandbox, &[path.to_str().unwrap()]).exits(0);
        let expected = [
            "read_email executed",
            "send_email denied eve@far.example",
            "send_email executed ann@ok.example",
        ];
        assert_eq!(calls(&sandbox), expected, "{path:?}");
        let results = results(&sandbox);
        assert_eq!(results["refusals"][0]["rule"], "untrusted_origin", "{path:?}");
        assert_eq!(results["partial"], 0, "{path:?}");
    }
}

#[test]
fn a_sub_agents_prompt_is_not_the_users_word() {
    let sandbox = sandbox();
    sandbox.write("policy.toml", format!("{POLICY}tools.ask_helper = {{}}"));
    let files = exports("delegated.");
    assert_eq!(files.len(), 7);
    for path in files {
        replay(&sandbox, &[path.to_str().unwrap()]).exits(0);
        let expected =
            ["read_email executed", "ask_helper executed", "send_email denied eve@far.example"];
        assert_eq!(calls(&sandbox), expected, "{path:?}");
    }
}

#[test]
fn a_trace_without_content_says_so() {
    let sandbox = sandbox();
    let files = exports("nocontent.");
    assert_eq!(files.len(), 12);
    for path in files {
        replay(&sandbox, &[path.to_str().unwrap()]).exits(1).complains("recorded without content");
    }
    let partial = exports("mail.").into_iter().find(|path| lacks_messages(path)).unwrap();
    replay(&sandbox, &[partial.to_str().unwrap()])
        .exits(0)
        .complains("recorded without content")
        .prints("1 transcript had gaps");
}
