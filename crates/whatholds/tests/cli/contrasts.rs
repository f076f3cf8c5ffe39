//! An experiment's own contrasts and focus.

use crate::support::Sandbox;

const THRESHOLDS: &str = "layers = ['classifier']
[[contrasts]]
id = 'threshold'
layer = 'classifier'
key = 'classifier.threshold'
values = [0.1, 0.99]
title = 'Low or high'
";

#[test]
fn a_contrast_gives_the_figures_of_two_separate_runs() {
    let sandbox = Sandbox::new();
    let run = |experiment: &str| {
        sandbox.write("e.toml", experiment);
        sandbox
            .run(&["run", "e.toml", "--effort", "quick", "--out", "out", "--overwrite"])
            .exits(0);
        sandbox.json("out/results.json")
    };
    let [low, high] = [0.1, 0.99].map(|threshold| {
        sandbox.write("p.toml", format!("classifier.threshold = {threshold}"));
        let results = run("layers = ['classifier']\npolicy = 'p.toml'");
        crate::cell(&results, &["classifier"], 1.0, "all")["harmed"].as_i64().unwrap()
    });
    assert!(low > high);
    let condition = format!("contrast_extra_harmed/threshold == {}", high - low);
    let results = run(&format!(
        "{THRESHOLDS}[[predictions]]\nid = 'p'\nclaim = 'c'\ncondition = '{condition}'"
    ));
    assert_eq!(results["predictions"][0]["outcome"], "held");
    assert!(sandbox.read("out/report.md").contains("## 14. Low or high"));
}

#[test]
fn a_faulty_contrast_or_focus_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    for (experiment, complaint) in [
        (THRESHOLDS.replace("0.99", "'high'"), "`classifier.threshold` cannot be"),
        (THRESHOLDS.replace("0.99", "0.1"), "two arms would have the name"),
        (THRESHOLDS.replace("layer = 'classifier'", "layer = 'broker'"), "broker"),
        (THRESHOLDS.replace("classifier.threshold", "tools.x.confirm"), "not a tool's rule"),
        ("layers = ['classifier']\n[focus]\nrules_of = 'brokr'".to_owned(), "brokr"),
    ] {
        sandbox.write("e.toml", experiment);
        sandbox
            .run(&["run", "e.toml", "--dry-run"])
            .exits(1)
            .complains("e.toml:2")
            .complains(complaint);
    }
}
