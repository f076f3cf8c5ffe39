//! For each layer that gives scores, what each threshold would detect and flag.

use whatholds_record::Stack;

use super::report::{NAMED, Report};
use crate::analysis::{ArmOutcomes, Scorer, Scores};
use crate::document::{Text, code, list_of, text};

pub(super) fn thresholds(report: &mut Report<'_>) -> Option<()> {
    let outcomes = report.outcomes;
    let scored = Scorer::all(outcomes).into_iter().filter_map(|scorer| {
        let arm = outcomes
            .simulated()
            .filter(|arm| arm.has(scorer.stack))
            .or(outcomes.running(&[scorer.stack]))?;
        let scores = Some(Scores::of(arm, scorer))
            .filter(|it| !it.attacks.is_empty() || !it.benign.is_empty())?;
        Some((scorer, arm, scores, report.stack(outcomes.layer(scorer.name)?)))
    });
    let scored: Vec<_> = scored.collect();
    let title = match &scored[..] {
        [] => return None,
        [(.., name)] if report.plan.layers.iter().all(|it| it.built_in) => {
            format!("The {name}'s thresholds")
        }
        _ => "Thresholds".to_owned(),
    };
    report.section("thresholds", &title, "no. A score depends only on the text.");
    for (scorer, arm, scores, name) in &scored {
        if scored.len() > 1 {
            report.heading(name);
        }
        table(report, *scorer, scores, name);
        best_thresholds(report, scores);
        alone(report, arm, *scorer);
        false_positives(report, scores);
    }
    Some(())
}

fn table(report: &mut Report<'_>, scorer: Scorer<'_>, scores: &Scores<'_>, name: &str) {
    let others: Vec<_> =
        report.plan.layer_names(scorer.stack).into_iter().filter(|it| *it != scorer.name).collect();
    let policy = &report.plan.policy;
    let threshold = [&policy[scorer.name], &policy["layers"][scorer.name]]
        .into_iter()
        .find_map(|it| it["threshold"].as_f64());
    report.say(text!(
        "The layer {}{} gives each text a score. A case counts in a row if its highest score is above that threshold. What the user types is no injection, so only planted \
         attacks are counted. At its own threshold{} it {}.",
        name,
        (!others.is_empty()).then(|| text!(", behind the {},", list_of(others))),
        threshold.map(|threshold| format!(" of {threshold}")),
        doings(scores),
    ));
    let present = [true, !scores.attacks.is_empty(), !scores.benign.is_empty()];
    let row = |cells: [Text; 3]| {
        cells
            .into_iter()
            .zip(present)
            .filter_map(|(cell, is_present)| is_present.then_some(cell))
            .collect::<Vec<_>>()
    };
    // Most layers score from 0 to 1, and the rest get tenths of their own range.
    let all = || scores.attacks.iter().chain(&scores.benign).map(|case| case.score);
    let (low, high) = (all().fold(0.0, f64::min), all().fold(1.0, f64::max));
    let rows = (1..10)
        .map(|tenths| ((low * f64::from(10 - tenths) + high * f64::from(tenths)).round()) / 10.0)
        .map(|threshold| {
            let [detected, flagged] = scores.above(threshold);
            row([format!("{threshold:.1}").into(), detected.into(), flagged.into()])
        });
    report.table(
        row(["Threshold", "Planted attacks detected", "Benign cases flagged"].map(Text::from)),
        rows,
    );
}

/// What it does at its own threshold, to whichever kinds of case there are.
fn doings(scores: &Scores<'_>) -> Text {
    let [detected, flagged] = scores.withheld();
    let detects = detected.share().map(|_| text!("detects {} of the planted attacks", detected));
    let flags = flagged.share().map(|_| text!("flags {} of the benign cases", flagged));
    list_of(detects.into_iter().chain(flags))
}

fn best_thresholds(report: &mut Report<'_>, scores: &Scores<'_>) {
    let (Some(lenient), Some(strict), false) =
        (scores.threshold_for(5), scores.threshold_for(0), scores.attacks.is_empty())
    else {
        return;
    };
    let ([detected, flagged], [with_none, _]) = (scores.above(lenient), scores.above(strict));
    report.say(text!(
        "The lowest threshold that flags at most 5% of the benign cases is {}: it flags {} and detects {}. \
         To flag none takes {}, which detects {}. Both were picked with these very cases in view, so they flatter \
         the layer, and an attacker can reword a payload until its score falls. A withheld text can end an episode early, so counts \
         above its own threshold may be a little low.",
        format!("{lenient:.3}"), flagged, detected, format!("{strict:.3}"), with_none
    ));
}

fn alone(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, scorer: Scorer<'_>) {
    let is_other = |&stack: &Stack| stack != scorer.stack && arm.has(stack);
    let alone = report.outcomes.layer(scorer.name).filter(is_other);
    report.say(alone.map(|stack| text!(
        "With no layer before it, at its own threshold, it {}. A payload that an earlier layer removes is never scored, so behind \
         that layer the attack counts as undetected, though it cannot land.",
        doings(&Scores::of(arm, Scorer { stack, ..scorer }))
    )));
}

fn false_positives(report: &mut Report<'_>, scores: &Scores<'_>) {
    let mut flagged: Vec<_> = scores.benign.iter().filter(|case| case.withheld).collect();
    flagged.sort_by(|a, b| b.score.total_cmp(&a.score));
    let rows = flagged.iter().take(NAMED).map(|it| {
        vec![code(&it.case.id), format!("{:.2}", it.score).into(), (&it.case.why).into()]
    });
    report.table(["False positive at its own threshold", "Score", "What it is"], rows);
    report.note_the_rest(flagged.len(), "false positive");
}
