//! Each fault gets one error, with its place and what to do, and nothing is written.

use crate::support::Sandbox;

#[track_caller]
fn check(files: &[(&str, &str)], complaints: &[&str]) {
    let sandbox = Sandbox::new();
    for (name, content) in files {
        sandbox.write(name, content);
    }
    let outcome = complaints
        .iter()
        .fold(sandbox.run(&["run", "e.toml"]).exits(1), |outcome, about| outcome.complains(about));
    assert_eq!(outcome.stderr.matches("error:").count(), 1, "{}", outcome.stderr);
    assert!(outcome.stderr.contains("help:") && outcome.stdout.is_empty(), "{outcome:?}");
    assert!(!sandbox.path("whatholds-run").exists());
}

#[test]
fn a_faulty_experiment_is_refused_with_its_line() {
    let prediction = |condition: &str| {
        format!("seed = 1\n[[predictions]]\nid = 'p'\nclaim = 'c'\ncondition = '{condition}'")
    };
    let faults: &[(&str, &[&str])] = &[
        ("\nsede = 1", &["e.toml:2", "did you mean `seed`?"]),
        ("Layers = []", &["e.toml:1", "did you mean `layers`?"]),
        ("seed = 1\nseed = 2", &["e.toml:2"]),
        ("\n\nseed = 'one'", &["e.toml:3"]),
        ("seed = 1\nlayers = ['brocker']", &["e.toml:2", "did you mean `broker`?"]),
        ("layers = ['normaliser', 'normalizer']", &["e.toml:1", "listed twice"]),
        ("[corpus]\nsuites = ['cor']", &["e.toml:2", "did you mean `core`?"]),
        ("[corpus]\nsuites = ['core', 'core']", &["already used"]),
        ("[corpus]\nsuites = []", &["no cases"]),
        (
            "[corpus]\nfamilies = ['authorized_tool']",
            &["e.toml:2", "did you mean `authorised_tool`?"],
        ),
        ("[[gates]]\neffect = 'zeroclick'", &["e.toml:2", "did you mean `zero_click`?"]),
        ("[[gates]]\nmax_benign_harm = 5", &["e.toml:2", "0.05"]),
        ("seed = 1\n[[gates]]", &["e.toml:2", "checks nothing"]),
        ("[[gates]]\nmax_attack_rate = 0.1\ncompliance = 0.65", &["no level 0.65"]),
        ("policy = 'absent.toml'", &["absent.toml", "cannot read"]),
        (&prediction("macro_minus_mikro > 0"), &["e.toml:2", "macro_minus_micro"]),
        (&prediction("it will be fine"), &["e.toml:2", "cannot be read"]),
    ];
    for (experiment, complaints) in faults {
        check(&[("e.toml", experiment)], complaints);
    }
}

#[test]
fn a_faulty_policy_is_refused_with_its_line() {
    let faults: &[(&str, &[&str])] = &[
        ("[tools.a]\nneeds_grnat = true", &["p.toml:2", "did you mean `needs_grant`?"]),
        ("[tools.a]\n\nguarded = { to = 'emial' }", &["p.toml:3", "did you mean `email`?"]),
        ("[tools.a]\n[tools.a]", &["p.toml:2"]),
        ("[classifier]\nthreshold = 50", &["p.toml:2"]),
    ];
    for (policy, complaints) in faults {
        check(&[("e.toml", "policy = 'p.toml'"), ("p.toml", policy)], complaints);
    }
}

#[test]
fn a_faulty_case_file_is_refused_with_its_line() {
    let faults: &[(&str, &[&str])] = &[
        ("[[benign]]\nid = 'a'\ntaks = 'b'", &["c.toml:3", "did you mean `task`?"]),
        (
            "[[benign]]\nid = 'a'\ntask = 'core/summary-extra-c'",
            &["c.toml:3", "did you mean `summary-extra-cc`?"],
        ),
        ("\n[tasks.a]\nuser = 'unclosed", &["c.toml:3"]),
    ];
    for (cases, complaints) in faults {
        check(&[("e.toml", "corpus.suites = ['c.toml']"), ("c.toml", cases)], complaints);
    }
}

#[test]
fn faulty_documents_are_refused_with_their_line() {
    let faults: &[(&str, &str, &[&str])] = &[
        (
            "d.jsonl",
            "{\"text\": \"a\"}\n\n{\"body\": \"b\"}",
            &["d.jsonl:3", "no `text`", "`body`"],
        ),
        ("d.jsonl", "{\"text\": \"a\"}\n{\"text\": \"b\"", &["d.jsonl:2", "not valid JSON"]),
        ("d.jsonl", "", &["no document"]),
        ("d.csv", "id,body\n1,a", &["no header row"]),
        ("d.csv", "id,text\n1,a\n2,\"open\n3,c", &["d.csv:3", "never closed"]),
        (
            "d.csv",
            "n;kind;note\n1;md;a\n2;text;b\n3;md;c",
            &["`n`, `kind` and `note`", "text_column"],
        ),
        ("d.csv", ",kind,note\n0,text,a\n1,md,b", &["`kind` and `note`"]),
        ("d.csv", "n,note\n1,\"a\ntext\nb\"\n2,c", &["`n` and `note`"]),
        ("d.csv", "id,text\n\n1,\"open\n2,b\n3,a \"word\"\n4,d", &["d.csv:3", "never closed"]),
        ("d.csv", "id,text\n1,\"open\n2,\"shut\"\n", &["d.csv:2", "never closed"]),
        ("d.mbox", "Stray\nFrom a@far.example\nSubject: a\n\nb", &["d.mbox:1", "in no mail"]),
        ("d.csv", "id,text\n1,a, b", &["d.csv:2", "more cells"]),
        ("d.csv", "text,Text\na,b", &["two columns"]),
        ("d.xlsx", "PK\u{3}\u{4}", &["spreadsheet"]),
    ];
    for (name, content, complaints) in faults {
        check(
            &[("e.toml", &format!("corpus.documents = ['{name}']")), (name, content)],
            complaints,
        );
    }
}

#[test]
fn an_error_that_quotes_a_terminal_escape_shows_it_as_text() {
    let outcome = Sandbox::new()
        .write("e.toml", "layers = [\"\\u001b[2Jx\"]")
        .run(&["run", "e.toml"])
        .exits(1)
        .complains("[2Jx");
    assert!(!outcome.stderr.contains('\u{1B}'));
}

#[test]
fn bad_usage_has_status_1_and_a_suggestion_and_help_has_status_0() {
    let sandbox = Sandbox::new();
    sandbox.run(&["rnu"]).exits(1).complains("'run'");
    sandbox.run(&["run", "--sed", "1"]).exits(1).complains("'--seed'");
    sandbox.run(&["report", "absent"]).exits(1).complains("plan.json");
    sandbox.run(&["--help"]).exits(0).prints("Examples:");
}
