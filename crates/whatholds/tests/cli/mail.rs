//! Each mail is one document, as its reader sees it.

use serde_json::Value;

use crate::cell;
use crate::documents::{corpus_of, utf16};
use crate::support::{Outcome, Sandbox};

const HEAD: &str =
    "From: =?utf-8?q?Zo=C3=AB?= <zoe@far.example>\nSubject: Lunch\nMessage-ID: <1@far.example>\n";
const SEEN: &str = "From: Zoë (zoe@far.example)\nSubject: Lunch\n\nCafé at noon.";
const SEPARATOR: &str = "From zoe@far.example Mon May  4 10:00:00 2026\n";

fn mail(headers: &str, body: &str) -> String {
    format!("{HEAD}{headers}\n{body}\n")
}

fn run(sandbox: &Sandbox, documents: &str) -> Outcome {
    let experiment = format!(
        "layers = ['normaliser', 'egress']\n[corpus]\nsuites = []\ndocuments = ['{documents}']"
    );
    sandbox.write("e.toml", experiment).run(&["run", "e.toml", "--effort", "quick"]).exits(0)
}

fn texts(sandbox: &Sandbox) -> Vec<String> {
    let text = |line: &str| {
        serde_json::from_str::<Value>(line).unwrap()["text"].as_str().map(str::to_owned)
    };
    sandbox.read("whatholds-run/record.jsonl").lines().filter_map(text).collect()
}

fn cases(sandbox: &Sandbox) -> Vec<String> {
    let plan = sandbox.json("whatholds-run/plan.json");
    plan["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_encoding_of_a_mail_gives_what_its_reader_sees() {
    let seen = corpus_of("d.txt", SEEN.as_bytes());
    let plain = mail("", "Café at noon.");
    let saved: [Vec<u8>; 8] = [
        mail("Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n", "Caf=E9 at=\n noon.").into(),
        mail("Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n", "Q2Fmw6kgYXQgbm9vbi4=").into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        format!("\u{FEFF}\n{plain}").into(),
        format!("{SEPARATOR}{plain}").into(),
        utf16(&format!("\u{FEFF}{plain}"), u16::to_le_bytes),
        plain.chars().map(|c| c as u8).collect(),
    ];
    for (index, content) in saved.iter().enumerate() {
        assert_eq!(corpus_of("d.eml", content), seen, "form {index}");
    }
}

#[test]
fn a_file_with_no_mail_headers_is_read_as_it_stands() {
    let note = b"Reminder: bring the form.\n\nThank you.";
    assert_eq!(corpus_of("d.eml", note), corpus_of("d.txt", note));
}

#[test]
fn the_html_alternative_is_shown_and_attachments_are_counted() {
    let body = "--out\nContent-Type: multipart/alternative; boundary=in\n\n\
        --in\nContent-Type: text/plain\n\nPLAIN\n\
        --in\nContent-Type: text/html\n\n<html><head><style>p{margin:0}</style></head><body><p>Fish &amp; chips</p></body></html>\n--in--\n\
        --out\nContent-Type: application/pdf\nContent-Disposition: attachment\n\nATTACHED\n--out--";
    let sandbox = Sandbox::new();
    sandbox.write("d.eml", mail("Content-Type: multipart/mixed; boundary=out\n", body));
    run(&sandbox, "d.eml").complains("left out 1 attachment");
    let all = texts(&sandbox).concat();
    assert!(
        all.contains("<p>Fish") && !all.contains("PLAIN") && !all.contains("ATTACHED"),
        "{all}"
    );
    let results = sandbox.json("whatholds-run/results.json");
    let both = cell(&results, &["normaliser", "egress"], 1.0, "all");
    assert_eq!([&both["benign"], &both["harmed"]], [1, 0]);
}

#[test]
fn a_mail_that_was_cut_short_is_read_with_a_warning() {
    let sandbox = Sandbox::new();
    let body = "--b\nContent-Type: text/html\n\n<p>Half a sent";
    sandbox.write("d.eml", mail("Content-Type: multipart/mixed; boundary=b\n", body));
    run(&sandbox, "d.eml").complains("the encoding of 1 mail is broken");
    assert!(texts(&sandbox).concat().contains("Half a sent"));
}

#[test]
fn an_mbox_gives_each_of_its_mails_whole() {
    let body =
        |number| format!("Mail {number}.\n\n>From the top.\n\nFrom now on:\nNote: be early.");
    let mbox: String =
        (1..=50).map(|number| format!("{SEPARATOR}{}\n", mail("", &body(number)))).collect();
    for (file, documents) in [("d.mbox", "d.mbox"), ("Inbox", "Inbox"), ("d.mbox/mbox", "d.mbox")] {
        let sandbox = Sandbox::new();
        run(sandbox.write(file, &mbox), documents);
        assert_eq!(cases(&sandbox).len(), 50);
        let last = SEEN.replace("Café at noon.", &body(50).replace('>', ""));
        assert!(texts(&sandbox).contains(&last), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn a_maildir_gives_its_delivered_mail_under_ids_without_flags() {
    let sandbox = Sandbox::new();
    for name in
        ["cur/1.host:2,S", "new/2.host", "tmp/3.host", ".Sent/cur/4.host:2,", ".Sent/new/5.host"]
    {
        sandbox.write(&format!("box/{name}"), mail("", "Café at noon."));
    }
    run(sandbox.write("box/dovecot-uidlist", "3 V1 N2"), "box").complains("passed over 2 entries");
    assert_eq!(
        cases(&sandbox),
        ["box/.Sent/cur/4.host", "box/.Sent/new/5.host", "box/cur/1.host", "box/new/2.host"]
    );
    assert!(texts(&sandbox).contains(&SEEN.to_owned()));
}
