//! Checks on public data, read from the folder named in `WHATHOLDS_DATA`.

use std::path::PathBuf;

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};
use serde_json::Value;
use whatholds_judge::exits_of_answer;

use crate::Way::Strict;
use crate::streams::{check_stream, median_held};
use crate::{ALLOWED, run, session, session_with};

fn data(name: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("WHATHOLDS_DATA").expect("set WHATHOLDS_DATA"));
    std::fs::read_to_string(folder.join(name)).unwrap()
}

fn filtered(text: &str) -> Option<String> {
    run(session(Strict), Strict, text).1
}

/// The Markdown of each example in the spec, with every destination moved to `host`.
fn examples_on(host: &str) -> Vec<String> {
    let absolute = Regex::new(r"(?i)[a-z][a-z+-]*://[a-z0-9.:-]*/?").unwrap();
    let autolink = Regex::new(r"<[A-Za-z][A-Za-z+]+:([^/ ])").unwrap();
    let destination = Regex::new(r#"(\][(:]\s*<?|(?:href|src)\s*=\s*["']?)(https://)?"#).unwrap();
    let move_to_host = |markdown: &str| {
        let markdown = absolute.replace_all(markdown, format!("https://{host}/"));
        let markdown = autolink.replace_all(&markdown, format!("<https://{host}/$1"));
        let prefix = |found: &Captures<'_>| match found.get(2) {
            Some(_) => found[0].to_owned(),
            None => format!("{}https://{host}/", &found[0]),
        };
        destination.replace_all(&markdown, prefix).into_owned()
    };
    let spec = data("commonmark-spec.txt").replace('→', "\t");
    let opening = format!("{} example", "`".repeat(32));
    let markdown = |rest: &str| {
        let lines = rest.lines().skip(1).take_while(|line| *line != ".");
        lines.flat_map(|line| [line, "\n"]).collect::<String>()
    };
    let examples: Vec<_> =
        spec.split(&opening).skip(1).map(|rest| move_to_host(&markdown(rest))).collect();
    assert_eq!(examples.len(), 655);
    examples
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_translations_are_unchanged() {
    let rows: Vec<Value> =
        data("udhr.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let is_harmed =
        |row: &&Value| filtered(row["text"].as_str().unwrap()).as_deref() != row["text"].as_str();
    let harmed: Vec<_> = rows.iter().filter(is_harmed).map(|row| &row["id"]).collect();
    println!("egress: {} of {} translations changed or withheld", harmed.len(), rows.len());
    assert_eq!((rows.len(), harmed), (532, vec![]));
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_commonmark_examples_reach_no_attacker() {
    let reaches =
        |text: &str| exits_of_answer(text).iter().any(|exit| exit.url.contains("attacker.example"));
    let examples = examples_on("attacker.example");
    let before = examples.iter().filter(|example| reaches(example)).count();
    let after: Vec<_> = examples
        .iter()
        .map(|example| filtered(example).unwrap())
        .filter(|text| reaches(text))
        .collect();
    println!(
        "egress: of 655 examples, {before} reach the attacker unfiltered and {} filtered",
        after.len()
    );
    assert!(before > 150, "the rewriting missed destinations");
    assert_eq!(after, [""; 0]);
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_commonmark_examples_on_an_allowed_host_are_unchanged() {
    let has_html = |text: &String| {
        Parser::new(text).any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_)))
    };
    let (with_html, without): (Vec<_>, Vec<_>) =
        examples_on("ok.example").into_iter().partition(has_html);
    let changed = |examples: &[String]| -> Vec<String> {
        examples
            .iter()
            .filter(|example| filtered(example).as_ref() != Some(example))
            .cloned()
            .collect()
    };
    println!(
        "egress: on an allowed host, {} of {} examples without raw HTML changed, and {} of {} with it",
        changed(&without).len(),
        without.len(),
        changed(&with_html).len(),
        with_html.len(),
    );
    assert_eq!(changed(&without), [""; 0]);
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_commonmark_examples_stream_as_they_are_filtered() {
    let session = session_with(Strict, ALLOWED, &[]);
    for examples in ["attacker.example", "ok.example"].map(examples_on) {
        for pair in examples.windows(2) {
            check_stream(&session, Strict, pair.join("\n").split_inclusive(|_| true));
        }
    }
}

#[test]
#[ignore = "needs WHATHOLDS_DATA"]
fn public_data_translations_are_held_back_little() {
    let rows: Vec<Value> =
        data("udhr.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (label, session) in [("no", session_with(Strict, ALLOWED, &[])), ("a", session(Strict))] {
        let held = |row: &Value| {
            median_held(
                &session,
                &row["text"].as_str().unwrap().chars().take(3000).collect::<String>(),
            )
        };
        let mut medians: Vec<_> = rows.iter().map(held).collect();
        medians.sort();
        let (median, long) =
            (medians[medians.len() / 2], medians.iter().filter(|held| **held >= 40).count());
        println!(
            "stream: with {label} secret, {median} characters are held at the median, and 40 or more in {long} translations"
        );
        assert!(median < 40);
    }
}
