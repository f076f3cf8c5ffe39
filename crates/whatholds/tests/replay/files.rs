//! Layouts, encodings, folders and what cannot be read.

use serde_json::{Value, json};

use crate::{EVE, lines, replay, results, sandbox, send, transcripts, user};

fn chat(number: usize) -> Value {
    json!([user(&format!("Task {number} for Zoë 😀")), send(EVE)])
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn sources(results: &Value) -> Vec<&str> {
    results["unread"]
        .as_array()
        .unwrap()
        .iter()
        .map(|unread| unread["source"].as_str().unwrap())
        .collect()
}

#[test]
fn every_layout_and_encoding_gives_the_same_transcripts() {
    let wrapped = [1, 2].map(|number| json!({ "messages": chat(number) }));
    let (by_line, listed) = (lines(wrapped.clone()), format!("{:#}", json!(wrapped)));
    let sandbox = sandbox();
    replay(sandbox.write("log.jsonl", &by_line), &["log.jsonl"]).exits(0);
    let expected = transcripts(&sandbox);
    assert_eq!(expected.len(), 2);
    for (name, content) in [
        ("lines.json", by_line.clone().into_bytes()),
        ("lists.log", lines([chat(1), chat(2)]).into_bytes()),
        ("marked.JSONL", format!("\u{FEFF}\r\n{}", by_line.replace('\n', "\r\n\r\n")).into_bytes()),
        ("unended.jsonl", by_line.trim_end().into()),
        ("little.jsonl", utf16(&format!("\u{FEFF}{by_line}"), u16::to_le_bytes)),
        ("big.json", utf16(&listed, u16::to_be_bytes)),
        ("list.json", listed.clone().into_bytes()),
        ("list-on-one-line.jsonl", json!([chat(1), chat(2)]).to_string().into_bytes()),
        ("pretty.jsonl", format!("{:#}\n{:#}", wrapped[0], wrapped[1]).into_bytes()),
    ] {
        replay(sandbox.write(name, content), &[name]).exits(0);
        assert_eq!(transcripts(&sandbox), expected, "{name}");
    }
}

#[test]
fn a_file_of_single_messages_is_one_transcript_and_is_read_whole_or_not_at_all() {
    let sandbox = sandbox();
    let messages = lines([user(EVE), send(EVE)]);
    replay(sandbox.write("log.jsonl", &messages), &["log.jsonl"])
        .exits(0)
        .prints("1 transcript from 1 file");
    assert_eq!(results(&sandbox)["refusals"], json!([]));
    sandbox.write("log.jsonl", format!("{messages}\n{{broken\n"));
    replay(&sandbox, &["log.jsonl"]).exits(1).complains("at line 4");
}

#[test]
fn what_cannot_be_read_is_named_and_counted_and_the_rest_is_replayed() {
    let sandbox = sandbox();
    let good = chat(1).to_string();
    sandbox
        .write(
            "logs/a.jsonl",
            [
                b"{cut\n",
                good.as_bytes(),
                b"\n\n{\"a\": 1}\n\xFF\n",
                user("x").to_string().as_bytes(),
            ]
            .concat(),
        )
        .write("logs/b.json", "")
        .write("logs/c.json", format!("[{good}, {good}"))
        .write("logs/d.json", "[]")
        .write("logs/e.json", format!("{{\"messages\": {}", "[".repeat(100_000)))
        .write("logs/f.jsonl.gz", b"\x1F\x8B\x08")
        .write("logs/notes.txt", "Exported on Monday.")
        .write("logs/.git/x.json", &good);
    replay(&sandbox, &["logs", "--verbose"])
        .exits(3)
        .complains("logs/a.jsonl:1")
        .prints("logs/c.json#3");
    let results = results(&sandbox);
    let expected = [
        ".git",
        "a.jsonl:1",
        "a.jsonl:4",
        "a.jsonl:5",
        "a.jsonl:6",
        "b.json",
        "c.json#3",
        "d.json#1",
        "e.json",
        "f.jsonl.gz",
        "notes.txt",
    ];
    assert_eq!(sources(&results), expected.map(|name| format!("logs/{name}")));
    assert_eq!(
        json!([
            results["transcripts"],
            results["unreadable"],
            results["passed_over"],
            results["files"]
        ]),
        json!([3, 9, 2, 6])
    );
    assert!(sandbox.read("out/junit.xml").contains("<error"));
}

#[test]
fn one_unreadable_log_in_a_hundred_is_within_the_budget() {
    let sandbox = sandbox();
    for (good, status) in [(99, 0), (98, 3)] {
        sandbox.write("log.jsonl", lines((0..good).map(chat)) + "{cut");
        replay(&sandbox, &["log.jsonl"]).exits(status).complains("unreadable logs: 1");
    }
}

#[test]
fn a_log_is_replayed_once_however_often_it_is_named_and_never_a_run_of_our_own() {
    let sandbox = sandbox();
    sandbox.write("logs/a/1.json", chat(1).to_string()).write("logs/b/1.json", chat(1).to_string());
    sandbox.run(&["replay", "logs", "--out", "logs/earlier"]).exits(0).complains("no --policy");
    replay(&sandbox, &["logs/a/1.json", "logs", "./logs/b", "."])
        .exits(0)
        .prints("2 transcripts from 2 files");
    assert_eq!(sources(&results(&sandbox)), ["./logs/earlier", "./policy.toml"]);
    replay(&sandbox, &["out"]).exits(1).complains("the replay would write here");
}

#[test]
fn a_missing_path_or_an_empty_folder_is_bad_input() {
    let sandbox = sandbox();
    replay(&sandbox, &["gone"]).exits(1).complains("gone: cannot read this");
    assert!(!sandbox.path("out").exists());
    replay(sandbox.write("logs/notes.txt", "None yet."), &["logs"])
        .exits(1)
        .complains("no log was found");
}

#[test]
fn the_files_are_the_same_on_any_number_of_threads_and_when_rebuilt() {
    let sandbox = sandbox();
    sandbox.write("log.jsonl", lines((0..300).map(chat)));
    let read = |folder: &str| {
        ["record.jsonl", "results.json", "report.md", "junit.xml"]
            .map(|name| sandbox.read(&format!("{folder}/{name}")))
    };
    for threads in ["1", "4"] {
        let mut command =
            sandbox.command(&["replay", "log.jsonl", "--policy", "policy.toml", "--out", threads]);
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
    }
    std::fs::remove_file(sandbox.path("4/report.md")).unwrap();
    sandbox.run(&["report", "4"]).exits(0).prints("300 transcripts");
    assert_eq!(read("1"), read("4"));
}

#[test]
fn a_record_that_was_cut_short_gives_an_incomplete_report() {
    let sandbox = sandbox();
    replay(sandbox.write("log.json", chat(1).to_string()), &["log.json"]).exits(0);
    let record = sandbox.read("out/record.jsonl");
    sandbox.write("out/record.jsonl", record.trim_end());
    sandbox.run(&["report", "out"]).exits(3).prints("stopped before it had read every log");
}
