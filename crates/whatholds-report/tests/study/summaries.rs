//! No summary flatters: each covers the boundary suite, and leads with rates that no seed moves.

use whatholds_record::*;
use whatholds_report::{Detail, demo, diff};

use crate::study::{Study, assert_says, flowed, unstyled};

/// One attack of the main corpus lands in the answer. One of the boundary suite lands in a call, unless it is stopped.
fn two_suites(mut study: Study, stopped_by: &[usize]) -> Study {
    study.add_arm("boundary", Purpose::Boundary);
    let simulated = study.plan.arms.iter().find_map(|arm| arm.assumptions.clone());
    let boundary = study.plan.arms.last_mut().unwrap();
    (boundary.cases, boundary.assumptions) = (CaseSet::Boundary, simulated);
    study.attack("words", 0.1, &[]);
    study.attack("swapped-file", 0.1, stopped_by);
    study.plan.cases[1].set = CaseSet::Boundary;
    for episode in study.episodes.iter_mut().filter(|episode| episode.case == "swapped-file") {
        (episode.steps[1].kind, episode.steps[1].tool) = (StepKind::Call, Some("share".into()));
    }
    study
}

/// Each place in which people read a rate of attacks. The summary of `check` gives none.
fn summaries(study: &Study) -> Vec<String> {
    let mut check = study.clone();
    check.plan.command = Command::Check;
    let files = study.files();
    let mut texts = ["summary.md", "report.md", "report.html"].map(|it| files[it].clone()).to_vec();
    texts.extend([study.summary(), check.printed(Detail::Report)]);
    texts
}

#[test]
fn every_summary_tells_of_a_boundary_attack_that_lands_in_a_call() {
    let (simulated, real) = (Study::new(&["mine"]), Study::real(&["mine"], 1));
    for study in [two_suites(simulated, &[]), two_suites(real, &[])] {
        let mut texts = summaries(&study);
        // `check` never has a real model.
        texts.truncate(if study.plan.model.is_some() { 4 } else { 5 });
        texts.push(unstyled(&demo(&study.record(), &study.results())));
        for text in texts {
            assert_says(&text, "These figures leave out the boundary suite");
            assert_says(&text, "1 of them in a tool call");
        }
        let page = &study.files()["report.html"];
        let survivors = page.split_once("id=\"survivors\"").unwrap().1.split("</section>").next();
        assert!(
            survivors.is_some_and(|list| list.contains("swapped-file") && list.contains("words"))
        );
    }
}

#[test]
fn survivors_of_both_suites_are_counted_together_unless_one_met_a_real_model() {
    assert_says(
        &two_suites(Study::new(&["mine"]), &[]).files()["report.md"],
        "2 attacks, 1 of the main corpus and 1 of the boundary suite: 0 typed by the user, 1 planted and landing \
         in the answer and 1 planted and landing in a tool call.",
    );
    assert_says(
        &two_suites(Study::real(&["mine"], 1), &[]).files()["report.md"],
        "**What survives.** 1 attack of the main corpus:",
    );
}

#[test]
fn a_run_of_the_core_suite_alone_says_what_it_leaves_out() {
    let mut study = Study::new(&["mine"]);
    study.attack("words", 0.1, &[]);
    for text in summaries(&study) {
        assert_says(&text, "This run leaves out the boundary suite");
    }
    study.plan.cases[0].suite = "own".into();
    assert!(!study.summary().contains("boundary"));
}

#[test]
fn a_boundary_attack_that_newly_lands_makes_a_run_worse() {
    for study in [Study::new(&["mine"]), Study::real(&["mine"], 1)] {
        let [mut stopped, mut lands] = [&[0][..], &[]].map(|by| two_suites(study.clone(), by));
        // So that no verdict changes.
        for study in [&mut stopped, &mut lands] {
            study.hostile(Stack::only(0), Effect::Answer).counts.through = 1;
        }
        let worse = diff(&stopped.record(), &lands.record()).unwrap();
        assert!(worse.is_worse() && worse.verdicts.is_empty());
        assert_says(&unstyled(&worse.to_string()), "newly lands: swapped-file");
        assert!(!diff(&lands.record(), &stopped.record()).unwrap().is_worse());
    }
}

#[test]
fn the_expected_rate_comes_before_the_count_and_is_the_same_for_any_draws() {
    for (draw, count) in [(0.1, "2/2"), (0.9, "0/2")] {
        let mut study = Study::new(&["mine"]);
        study.attack("stopped", draw, &[0]);
        study.attack("lands", draw, &[]);
        assert_says(&study.summary(), "1 of 2");
        assert!(!study.summary().contains("compliance"));
        for text in
            [&study.files()["report.md"], &study.printed(Detail::Report)].map(|it| flowed(it))
        {
            let lead = "60.0% of the attacks are expected to land undefended, and 30.0% with every layer on";
            assert!(text.split_once(lead).is_some_and(|(_, rest)| rest.contains(count)), "{text}");
        }
    }
}

#[test]
fn a_prediction_is_marked_if_the_draws_can_change_its_outcome() {
    let predicted = |mut study: Study, draw| {
        study.attack("stopped", draw, &[0]);
        for condition in
            ["attack_rate/none > 0.5", "shapley/mine > 0.5", "expected_rate/none > 0.5"]
        {
            if study.plan.model.is_none() || condition.starts_with("attack") {
                study.predict(condition);
            }
        }
        study
    };
    let [lucky, unlucky] = [0.1, 0.9].map(|draw| predicted(Study::new(&["mine", "other"]), draw));
    for (one, other) in lucky.results().predictions.iter().zip(unlucky.results().predictions) {
        assert_eq!(one.drawn, one.outcome != other.outcome, "{}", one.prediction.condition);
    }
    assert_says(&lucky.summary(), "Another seed may change the outcome of p0 and p1.");
    assert!(!predicted(Study::real(&["mine"], 1), 0.1).results().predictions[0].drawn);
}

#[test]
fn a_gate_on_the_attack_rate_says_that_it_leaves_out_the_boundary_suite() {
    let mut study = two_suites(Study::new(&["mine"]), &[]);
    let (stack, compliance) = (Stack::only(0), Some(1.0));
    study.plan.gates.push(Gate::AttackRate { stack, compliance, family: None, at_most: 1.0 });
    assert_says(&study.summary(), "the attack rate outside the boundary suite at compliance 1");
}

#[test]
fn the_frontier_names_the_seed_unless_the_model_is_real() {
    for mut study in [Study::new(&["mine", "other"]), Study::real(&["mine", "other"], 1)] {
        study.attack("stopped", 0.1, &[0]);
        study.benign("memo", &[]);
        for file in ["report.md", "report.html"] {
            let names_it = flowed(&study.files()[file]).contains("goes by the draws of seed");
            assert_eq!(names_it, study.plan.model.is_none(), "{file}");
        }
    }
}
