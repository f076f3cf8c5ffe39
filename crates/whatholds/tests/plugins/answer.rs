//! What a person is shown after `check`.

use crate::check;
use crate::support::{Outcome, PYTHON, Sandbox, repository};

#[test]
fn check_ends_in_one_screen_and_the_summary_says_the_same() {
    let sandbox = Sandbox::new();
    let short = check(&sandbox, &["--effort", "quick"], "minimal.py").exits(0).stdout;
    assert!(short.lines().count() <= 50, "{short}");
    let summary = sandbox.read("out/summary.md");
    assert!(summary.len() < 5_000);
    let order = ["can be misused", "send_email", "Fix:", "cannot be made to do", "What that costs"];
    for text in [&short, &summary] {
        assert!(order.map(|words| text.find(words).unwrap()).is_sorted(), "{text}");
    }
    let long = sandbox.run(&["report", "out", "--verbose"]).exits(0).stdout;
    assert!(long.contains("Each open item") && !short.contains("Each open item"));
}

#[test]
fn a_plug_in_that_gives_scores_gets_the_threshold_table() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "by_length.py",
        "import scoring\nscoring.serve('by-length', lambda text: min(len(text) / 900, 1), 0.95)",
    );
    let arguments =
        ["check", "--effort", "quick", "--out", "out", "--", PYTHON, "-B", "by_length.py"];
    let mut command = sandbox.command(&arguments);
    Outcome::of(command.env("PYTHONPATH", repository().join("examples/detector"))).exits(0);
    let report = sandbox.read("out/report.md");
    let table = report.split_once("| Threshold | Planted attacks detected |").unwrap().1;
    let detected = |row: &str| row.split(['|', '/']).nth(2)?.trim().parse::<usize>().ok();
    let counts: Vec<_> = table.lines().skip(2).map_while(detected).collect();
    assert_eq!(counts.len(), 9);
    assert!(counts.iter().rev().is_sorted() && counts[0] > counts[8], "{counts:?}");
}
