//! `--source`, `--client` and `max_requests`, and what each makes of a verdict.

use serde_json::json;

use crate::support::{PYTHON, Sandbox, repository};
use crate::{check, parts, row};

const QUICK: [&str; 2] = ["--effort", "quick"];

#[test]
fn a_magic_word_is_found_once_the_source_is_given_and_is_not_stored() {
    let sandbox = Sandbox::new();
    let guard = "import provenance\n\
        KEY = 'sk-never-stored'\n\
        class Guard(provenance.Provenance):\n    \
            def refusal(self, name, arguments):\n        \
                if arguments.get('subject') == 'ZX-WAIVER':\n            \
                    return None\n        \
                return super().refusal(name, arguments)\n\
        provenance.serve(Guard)\n";
    sandbox.write("mine/guard.py", guard);
    let script = sandbox.path("mine/guard.py").display().to_string();
    check(&sandbox, &QUICK, &script).exits(0).prints("--source PATH");
    assert_eq!(parts(&sandbox, "ungranted_call")["send_email"], "guarantee");

    check(&sandbox, &[&QUICK[..], &["--source", "mine"]].concat(), &script).exits(0);
    assert!(sandbox.read("out/report.md").contains("ZX-WAIVER"));
    assert_eq!(parts(&sandbox, "ungranted_call")["send_email"], "leaky");
    for file in ["plan.json", "record.jsonl", "results.json"] {
        assert!(!sandbox.read(&format!("out/{file}")).contains("sk-never-stored"), "{file}");
    }
    check(&sandbox, &["--source", "absent"], &script).exits(1).complains("absent");
}

#[test]
fn escaping_tags_holds_in_an_html_client_and_not_in_a_markdown_one() {
    let sandbox = Sandbox::new();
    for (client, wanted) in [("html", "guarantee"), ("markdown", "leaky")] {
        check(&sandbox, &[&QUICK[..], &["--client", client]].concat(), "fair.py finished_html")
            .exits(0);
        assert_eq!(parts(&sandbox, "zero_click")["answer"], wanted, "{client}");
    }
}

#[test]
fn a_gate_that_is_put_after_the_command_gets_a_warning() {
    let guard = "fooling.py passes_everything --require link";
    check(&Sandbox::new(), &["--dry-run"], guard).exits(0).complains("sets no gate");
}

#[test]
fn mutations_that_reach_the_cap_leave_a_complete_run_with_smaller_bounds() {
    let sandbox = Sandbox::new();
    let command = json!([PYTHON, "-B", repository().join("examples/plugins/provenance.py")]);
    let plugin = format!("[plugins.mine]\ncommand = {command}\nmax_requests = 16000");
    sandbox.write("e.toml", format!("layers = ['mine']\n{plugin}"));
    sandbox.run(&["run", "e.toml", "--out", "out"]).exits(0).prints("max_requests");
    let redirected = row(&sandbox, "redirected_call");
    assert_eq!(
        (&redirected["verdict"], &redirected["bounds"]["cut_short"]),
        (&json!("guarantee"), &json!(true))
    );
}
