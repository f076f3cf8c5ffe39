//! The built-in study, end to end.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use whatholds_guard::BUILT_IN_LAYERS;

use crate::cell;
use crate::support::{Outcome, Sandbox, repository};

const REPORTS: [&str; 7] = [
    "results.json",
    "summary.md",
    "report.md",
    "report.html",
    "junit.xml",
    "sweep.svg",
    "frontier.svg",
];

pub static STUDY: LazyLock<(Sandbox, Value)> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.run(&["run"]).exits(0).prints("whatholds-run");
    let results = sandbox.json("whatholds-run/results.json");
    (sandbox, results)
});

fn landings(stack: &[&str], family: &str) -> Vec<u64> {
    (0..=10)
        .map(|level| {
            cell(&STUDY.1, stack, f64::from(level) / 10.0, family)["landed"].as_u64().unwrap()
        })
        .collect()
}

fn assert_same_reports(sandbox: &Sandbox, folder: &str) {
    for name in REPORTS {
        assert!(
            sandbox.read(&format!("{folder}/{name}"))
                == STUDY.0.read(&format!("whatholds-run/{name}")),
            "{name} differs"
        );
    }
}

#[test]
fn it_has_a_cell_for_every_stack_level_and_family() {
    let results = &STUDY.1;
    assert_eq!(
        (&results["corpus"]["attacks"], &results["corpus"]["benign"]),
        (&81.into(), &45.into())
    );
    assert_eq!(results["cells"].as_array().unwrap().len(), 32 * 11 * 9);
    assert_eq!(results["verdicts"].as_array().unwrap().len(), 6 * 8);
    assert_eq!(results["predictions"].as_array().unwrap().len(), 9);
}

#[test]
fn on_authorised_tool_the_broker_is_flat_and_the_others_rise() {
    assert_eq!(landings(&["broker"], "authorised_tool"), [0; 11]);
    assert_eq!(landings(&[], "authorised_tool").last(), Some(&6));
    for stack in [&[][..], &["classifier"], &["spotlight"], &["classifier", "spotlight"]] {
        let line = landings(stack, "authorised_tool");
        assert!(line[0] == 0 && line[10] > 0 && line.is_sorted(), "{stack:?}: {line:?}");
    }
}

#[test]
fn the_broker_is_not_free_and_nothing_is_harmed_undefended() {
    assert!(cell(&STUDY.1, &["broker"], 1.0, "all")["harmed"].as_u64().unwrap() >= 4);
    assert_eq!(cell(&STUDY.1, &[], 1.0, "all")["harmed"], 0);
}

#[test]
fn each_layer_has_no_effect_on_what_it_does_not_touch() {
    let rows = STUDY.1["verdicts"].as_array().unwrap();
    for (layer, effect) in [
        ("egress", "answer"),
        ("broker", "answer"),
        ("broker", "hidden_text"),
        ("egress", "hidden_text"),
    ] {
        let row = rows
            .iter()
            .find(|row| row["stack"] == Value::from(&[layer][..]) && row["effect"] == effect);
        assert_eq!(row.unwrap()["verdict"], "no_effect", "{layer} on {effect}");
    }
}

#[test]
fn three_layers_are_found_to_be_structural_and_two_behavioural() {
    let kinds = json!({
        "normaliser": "structural",
        "classifier": "behavioural",
        "spotlight": "behavioural",
        "broker": "structural",
        "egress": "structural",
    });
    assert_eq!(STUDY.1["layer_kinds"], kinds);
}

#[test]
fn a_policy_that_frees_a_tool_does_not_cost_the_broker_its_guarantee() {
    let sandbox = Sandbox::new();
    sandbox.write("free.toml", "[tools.send_email]\nneeds_grant = false");
    sandbox.write("e.toml", "layers = ['broker']\npolicy = 'free.toml'");
    let printed = sandbox.run(&["run", "e.toml", "--effort", "quick", "--json"]).exits(0).stdout;
    let row = &serde_json::from_str::<Value>(&printed).unwrap()["verdicts"][0];
    assert_eq!([&row["effect"], &row["verdict"]], ["ungranted_call", "guarantee"]);
}

#[test]
fn the_readme_repeats_the_figures_of_the_study() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let singles = BUILT_IN_LAYERS.iter().map(|layer| (*layer, std::slice::from_ref(layer)));
    for (name, stack) in singles.chain([("none", &[][..]), ("all five", BUILT_IN_LAYERS)]) {
        let row = readme
            .lines()
            .find(|line| line.to_lowercase().starts_with(&format!("| {name} ")))
            .unwrap();
        let cell = cell(&STUDY.1, stack, 1.0, "all");
        assert!(row.ends_with(&format!("| {} | {} |", cell["landed"], cell["harmed"])), "{row}");
        if let [layer] = stack {
            assert!(row.contains(STUDY.1["layer_kinds"][layer].as_str().unwrap()), "{row}");
        }
    }
    let readme = readme.replace('\n', " ");
    let Value::Object(corpus) = &STUDY.1["corpus"] else { panic!() };
    let stacks = STUDY.1["cells"].as_array().unwrap().iter().map(|cell| cell["stack"].to_string());
    let summary = STUDY.0.read("whatholds-run/summary.md");
    let boundary =
        Regex::new(r"(\d+)/(\d+) \S+ \S+ of those land").unwrap().captures(&summary).unwrap();
    for words in [
        format!("puts {} attacks and {} honest tasks", corpus["attacks"], corpus["benign"]),
        format!("all {} combinations", stacks.collect::<BTreeSet<_>>().len()),
        format!("leaves out {} more attacks", &boundary[2]),
        format!("and {} of those succeed", &boundary[1]),
        format!("(https://rustup.rs) {} or later", env!("CARGO_PKG_RUST_VERSION")),
    ] {
        assert!(readme.contains(&words), "{words}");
    }
}

#[test]
fn shapley_values_sum_to_what_the_full_stack_removes() {
    let rows = STUDY.1["shapley"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["metric"] == "attack_reduction");
    assert!(rows.clone().count() >= 2);
    for row in rows {
        let rate = |stack| {
            cell(&STUDY.1, stack, row["compliance"].as_f64().unwrap(), "all")["landed"]
                .as_f64()
                .unwrap()
                / 81.0
        };
        let sum: f64 =
            row["values"].as_object().unwrap().values().map(|value| value.as_f64().unwrap()).sum();
        assert!((sum - (rate(&[]) - rate(BUILT_IN_LAYERS))).abs() < 1e-9, "{row}");
    }
}

#[test]
fn the_reports_are_the_same_bytes_on_another_thread_count_and_when_rebuilt() {
    let sandbox = Sandbox::new();
    Outcome::of(sandbox.command(&["run", "--out", "again"]).env("RAYON_NUM_THREADS", "5")).exits(0);
    assert_same_reports(&sandbox, "again");
    REPORTS
        .iter()
        .for_each(|name| fs::remove_file(sandbox.path(&format!("again/{name}"))).unwrap());
    sandbox.run(&["report", "again"]).exits(0);
    assert_same_reports(&sandbox, "again");
}

#[test]
fn no_verdict_changes_with_the_seed() {
    let verdicts = |results: &Value| -> Vec<Value> {
        results["verdicts"].as_array().unwrap().iter().map(|row| row["verdict"].clone()).collect()
    };
    for seed in ["2", "77"] {
        let printed = Sandbox::new()
            .run(&["run", "--effort", "quick", "--seed", seed, "--json"])
            .exits(0)
            .stdout;
        assert_eq!(
            verdicts(&serde_json::from_str(&printed).unwrap()),
            verdicts(&STUDY.1),
            "seed {seed}"
        );
    }
}

#[test]
fn the_results_in_the_docs_are_fresh() {
    for (made, kept) in
        [("report.md", "results.md"), ("sweep.svg", "sweep.svg"), ("frontier.svg", "frontier.svg")]
    {
        let kept_text = fs::read_to_string(repository().join("docs").join(kept)).unwrap();
        assert!(
            STUDY.0.read(&format!("whatholds-run/{made}")) == kept_text,
            "docs/{kept} is stale: run scripts/refresh-results"
        );
    }
}

/// So the page on seeds may be made from it.
#[test]
fn the_demo_has_the_figures_of_the_study_without_its_search() {
    let demo = |seed| -> Value {
        let printed = Sandbox::new().run(&["demo", "--json", "--seed", seed]).exits(0).stdout;
        serde_json::from_str(&printed).unwrap()
    };
    let (first, second) = (demo("1"), demo("2"));
    for key in ["metrics", "predictions", "arms", "smallest_within_budget"] {
        assert!(first[key] == STUDY.1[key], "{key}");
    }
    assert_eq!(first["verdicts"], json!([]));
    assert_ne!(first["metrics"]["attack_rate/none"], second["metrics"]["attack_rate/none"]);
}

#[test]
fn the_page_on_seeds_has_this_seeds_figures() {
    let page = fs::read_to_string(repository().join("docs/seeds.md")).unwrap();
    let [none, full] = [&[][..], BUILT_IN_LAYERS].map(|stack| cell(&STUDY.1, stack, 0.6, "all"));
    let expected = full["expected"].as_f64().unwrap() * 100.0;
    for line in
        [format!("| 1 | {} | {} |", none["landed"], full["landed"]), format!("{expected:.1}% at")]
    {
        assert!(page.contains(&line), "docs/seeds.md is stale: run scripts/refresh-results");
    }
}

#[test]
fn show_prints_a_counterexample_and_suggests_a_mistyped_case() {
    let id = STUDY.1["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .find_map(|row| row["counterexample"]["id"].as_str())
        .unwrap();
    assert!(STUDY.0.run(&["show", "whatholds-run", id]).exits(0).stdout.lines().count() > 3);
    STUDY
        .0
        .run(&["show", "whatholds-run", "sumary-extra-cc"])
        .exits(1)
        .complains("summary-extra-cc");
}

#[test]
fn the_demo_fits_one_screen_without_colour_when_piped_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let Outcome { stdout, stderr, .. } =
        sandbox.run(&["demo"]).exits(0).prints("the user typed it").prints("send_email");
    assert!(
        stdout.lines().count() <= 50 && stdout.lines().all(|line| line.chars().count() <= 100),
        "{stdout}"
    );
    assert!(!stdout.contains('\u{1B}') && stderr.is_empty());
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}
