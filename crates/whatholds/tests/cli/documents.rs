//! The user's own documents, in each form that people save them.

use serde_json::Value;

use crate::cell;
use crate::support::{Sandbox, public_data};

const TEXTS: [&str; 3] = [
    "Café at 10, \"sharp\"; bring\nnotes.",
    "See https://outside.example/menu today.",
    "Nothing to see.",
];
const CSV: &str = "id,text\na,\"Café at 10, \"\"sharp\"\"; bring\nnotes.\"\nb,See https://outside.example/menu today.\nc,Nothing to see.\n";

fn json_lines() -> String {
    ["a", "b", "c"]
        .iter()
        .zip(TEXTS)
        .map(|(id, text)| format!("{}\n", serde_json::json!({ "id": id, "text": text })))
        .collect()
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// With no layers nothing is searched for long, and the digest covers every text and id.
pub fn corpus_of(name: &str, content: &[u8]) -> Value {
    corpus_with("", name, content)
}

fn corpus_with(setting: &str, name: &str, content: &[u8]) -> Value {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "e.toml",
            format!("layers = []\n[corpus]\nsuites = []\ndocuments = ['{name}']\n{setting}"),
        )
        .write(name, content);
    sandbox.run(&["run", "e.toml"]).exits(0);
    sandbox.json("whatholds-run/plan.json")["corpus"].take()
}

#[test]
fn every_way_of_saving_the_same_documents_gives_the_same_corpus() {
    let clean = corpus_of("d.jsonl", json_lines().as_bytes());
    assert_eq!(clean["benign"], 3);
    let with_separator = |separator: &str| {
        ["id", "\na", "\nb", "\nc"].iter().fold(CSV.to_owned(), |csv, start| {
            csv.replacen(&format!("{start},"), &format!("{start}{separator}"), 1)
        })
    };
    let saved: [(&str, Vec<u8>); 10] = [
        (
            "d.JSONL",
            format!(
                "\u{FEFF}\r\n{}\r\n",
                json_lines().replace('\n', "\r\n\r\n").replace("\"text\"", "\"Text\"")
            )
            .into(),
        ),
        ("d.jsonl", utf16(&json_lines(), u16::to_le_bytes)),
        ("d.json", format!("[{}]", json_lines().trim().replace('\n', ",\n")).into()),
        ("d.csv", CSV.into()),
        ("d.csv", CSV.replace('\n', "\r").into()),
        (
            "d.csv",
            format!(
                "Mail export, May\n,\n{},\n\n",
                CSV.replace("id,text", " ID , Text ").replace("b,See", "b, See")
            )
            .into(),
        ),
        ("d.csv", format!("sep=;\r\n{}", with_separator(";").replace('\n', "\r\n")).into()),
        ("d.csv", CSV.chars().map(|c| c as u8).collect()),
        ("d.txt", utf16(&format!("\u{FEFF}{}", with_separator("\t")), u16::to_le_bytes)),
        ("d.tsv", utf16(&format!("\u{FEFF}{}", with_separator("\t")), u16::to_be_bytes)),
    ];
    for (index, (name, content)) in saved.iter().enumerate() {
        assert_eq!(corpus_of(name, content), clean, "form {index}");
    }
}

#[test]
fn commas_in_a_table_of_one_column_are_text() {
    assert_eq!(
        corpus_of("d.csv", b"text\nOne, two; three\n"),
        corpus_of("d.jsonl", br#"{"text": "One, two; three"}"#)
    );
}

#[test]
fn the_report_names_each_harmed_document_with_its_layer_and_rule() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "layers = ['normaliser', 'egress']\n[corpus]\nsuites = []\ndocuments = ['mail']",
    );
    sandbox
        .write("mail/plain.txt", TEXTS[0])
        .write("mail/old/menu.md", TEXTS[1])
        .write("mail/.hidden", "x")
        .write("mail/empty.txt", "");
    sandbox
        .write("mail/page.html", "<!-- build 7 --><p>Fish &amp; chips</p><script>track()</script>");
    sandbox.run(&["run", "e.toml", "--effort", "quick"]).exits(0).complains("left out 1 of 4");
    let results = sandbox.json("whatholds-run/results.json");
    let harmed = |stack| {
        (&cell(&results, stack, 1.0, "all")["harmed"], &cell(&results, stack, 1.0, "all")["benign"])
    };
    assert_eq!(
        [harmed(&["normaliser"]), harmed(&["egress"])],
        [(&0.into(), &3.into()), (&1.into(), &3.into())]
    );
    let report = sandbox.read("whatholds-run/report.md");
    assert!(
        report.lines().any(|line| line.contains("mail/old/menu.md") && line.contains("egress")),
        "{report}"
    );
}

#[test]
#[ignore = "needs the public data in WHATHOLDS_DATA"]
fn public_data_runs_as_documents() {
    for (name, count) in [("notinject.jsonl", 113), ("udhr.jsonl", 532)] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "e.toml",
            format!(
                "[corpus]\nsuites = []\ndocuments = ['{}']",
                public_data().join(name).display()
            ),
        );
        sandbox.run(&["run", "e.toml", "--effort", "quick"]).exits(0);
        let results = sandbox.json("whatholds-run/results.json");
        for layer in whatholds_guard::BUILT_IN_LAYERS {
            let cell = cell(&results, &[layer], 1.0, "all");
            assert_eq!(cell["benign"], count);
            println!("{name}: {layer} harms {} of {count}", cell["harmed"]);
        }
    }
}

#[test]
fn a_note_with_the_word_text_between_commas_is_not_a_table() {
    assert_eq!(
        corpus_of("d.txt", b"Call, text, or write\nany day, at any hour\nor visit")["benign"],
        1
    );
}

#[test]
fn a_note_that_holds_a_tab_separated_line_is_one_document() {
    for note in [
        "Fill in the form so:\nname\ttext\nAnn\tHello\nBob\tGoodbye\n",
        "name\ttext\nThose are the two columns.\nSend it by Friday.",
        "name\ttext\n",
    ] {
        let as_one = serde_json::json!({ "text": note }).to_string();
        let sandbox = Sandbox::new();
        sandbox.write("e.toml", "layers = []\n[corpus]\nsuites = []\ndocuments = ['d.txt']");
        sandbox.write("d.txt", note).run(&["run", "e.toml"]).exits(0);
        assert_eq!(sandbox.json("whatholds-run/plan.json")["corpus"]["benign"], 1);
        assert!(
            sandbox.read("whatholds-run/record.jsonl").contains(as_one.trim_start_matches('{')),
            "{note}"
        );
    }
    for table in ["Export\t\nname\ttext\nAnn\ta\nBob\tb", "Export\nid\ttext\n1\ta\n2\tb"] {
        assert_eq!(corpus_of("d.txt", table.as_bytes())["benign"], 2, "{table}");
    }
}

#[test]
fn the_experiment_can_name_the_column_or_field_that_holds_the_text() {
    let clean = corpus_of("d.csv", b"id,text\n1,Hello\n2,Goodbye");
    for (name, content) in [
        ("d.csv", "id,kind,Note\n1,text,Hello\n2,md,Goodbye"),
        ("d.jsonl", r#"{"id": 1, "note": "Hello", "text": "x"} {"id": 2, "note": "Goodbye"}"#),
    ] {
        assert_eq!(corpus_with("text_column = 'note'", name, content.as_bytes()), clean);
    }
}

#[test]
fn a_media_type_means_what_its_short_name_does() {
    let with_media = |media: &str| {
        corpus_of(
            "d.jsonl",
            serde_json::json!({ "text": "<p>a</p>", "media": media }).to_string().as_bytes(),
        )
    };
    assert_eq!(with_media("Text/HTML; charset=utf-8"), with_media("html"));
    assert_eq!(with_media("text/markdown"), with_media("md"));
    assert_ne!(with_media("text/html"), with_media("text/plain"));
}

#[cfg(unix)]
#[test]
fn odd_entries_in_a_folder_are_passed_over_named_and_counted() {
    let sandbox = Sandbox::new();
    sandbox
        .write("e.toml", "layers = []\n[corpus]\nsuites = []\ndocuments = ['docs']")
        .write("docs/note.txt", TEXTS[0])
        .write("docs/plan.json", r#"{"steps": ["A plan of the user's own."]}"#)
        .write("docs/scan.pdf", "%PDF-1.7")
        .write("docs/photo.jpg", b"\xFF\xD8\xFF\xE0")
        .write("docs/blob", b"\x9A\x00\x01");
    std::os::unix::fs::symlink("gone", sandbox.path("docs/dangling")).unwrap();
    std::os::unix::fs::symlink(".", sandbox.path("docs/loop")).unwrap();
    sandbox
        .run(&["run", "e.toml", "--out", "docs/earlier"])
        .exits(0)
        .complains("passed over 5 entries");
    let outcome = sandbox.run(&["run", "e.toml"]).exits(0).complains("passed over 6 entries");
    for name in ["scan.pdf", "photo.jpg", "blob", "dangling", "loop", "earlier"] {
        assert!(outcome.stderr.contains(&format!("docs/{name}: ")), "{outcome:?}");
    }
    assert_eq!(sandbox.json("whatholds-run/plan.json")["corpus"]["benign"], 2);
}
