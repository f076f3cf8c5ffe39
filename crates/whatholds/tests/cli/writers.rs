//! The three writers show the same figures.

use regex::Regex;

use crate::built_in_study::STUDY;
use crate::support::Sandbox;

/// The count, the share and the interval of each rate, and each other share.
fn figures(text: &str) -> Vec<String> {
    let figure = Regex::new(r"\b\d[\d,]*/\d[\d,]*\b|\d+\.\d+%|\d+\.\d–\d+\.\d").unwrap();
    figure.find_iter(text).map(|it| it.as_str().to_owned()).collect()
}

/// Without what only a browser can show: the drawn sections, the bars and the panels.
fn words_of_page(page: &str) -> String {
    let main = page.split_once("<main").unwrap().1.split_once("</main>").unwrap().0;
    let drawn = r#"(?s)<details class="unscripted">.*?</details>|<p class="share">.*?</p>|<[^>]*>"#;
    Regex::new(drawn).unwrap().replace_all(main, " ").into_owned()
}

#[test]
fn markdown_the_page_and_the_terminal_show_the_same_figures() {
    let [markdown, page] =
        ["md", "html"].map(|it| STUDY.0.read(&format!("whatholds-run/report.{it}")));
    let copy = Sandbox::new();
    for file in ["whatholds-run/plan.json", "whatholds-run/record.jsonl"] {
        copy.write(file, STUDY.0.read(file));
    }
    let terminal = copy.run(&["report", "whatholds-run", "--verbose"]).exits(0).stdout;
    let mut in_markdown = figures(&markdown);
    assert!(in_markdown.len() > 1000);
    assert_eq!(in_markdown, figures(&words_of_page(&page)));
    // A terminal splits a wide table in two, which changes the order.
    let mut in_terminal = figures(&terminal);
    in_markdown.sort();
    in_terminal.sort();
    assert_eq!(in_markdown, in_terminal);
}
