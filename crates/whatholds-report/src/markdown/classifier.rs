//! Section 6: what each threshold would detect and flag.

use whatholds_record::Stack;

use super::{NAMED, Report, code, text};
use crate::analysis::{ArmOutcomes, Scores};
use crate::words::{counted, listed, thousands};

pub(super) fn thresholds(report: &mut Report<'_>) -> Option<()> {
    let stack = Scores::stack(report.outcomes)?;
    let arm = report
        .outcomes
        .simulated()
        .filter(|arm| arm.has(stack))
        .or(report.outcomes.running(&[stack]))?;
    let scores = Some(Scores::of(arm, stack))
        .filter(|scores| !scores.attacks.is_empty() || !scores.benign.is_empty())?;
    report.open(
        "The classifier's thresholds",
        "Depends on the simulation: no. A score depends only on the text.",
    );
    let behind = if stack.size() > 1 { ", behind the normaliser," } else { "" };
    let policy =
        report.plan.policy.pointer("/classifier/threshold").and_then(serde_json::Value::as_f64);
    report.say(format!(
        "The classifier{behind} withholds a text that scores above a threshold, and a case counts by its highest score. It \
         does not read what the user types, so only planted attacks are counted. At the policy's threshold{} it {}.",
        policy.map(|threshold| format!(" of {threshold}")).unwrap_or_default(),
        doings(&scores),
    ));
    let present = [!scores.attacks.is_empty(), !scores.benign.is_empty()];
    let row = |first: String, rest: [String; 2]| {
        let rest = rest
            .into_iter()
            .zip(present)
            .filter_map(|(cell, is_present)| is_present.then_some(cell));
        [first].into_iter().chain(rest).collect::<Vec<_>>()
    };
    let rows = (1..10).map(|tenths| f64::from(tenths) / 10.0).map(|threshold| {
        row(format!("{threshold:.1}"), scores.above(threshold).map(|rate| rate.to_string()))
    });
    let titles = ["Planted attacks detected", "Benign cases flagged"].map(str::to_owned);
    report.page.table(row("Threshold".to_owned(), titles), rows);
    best_thresholds(report, &scores);
    without_normaliser(report, arm, stack);
    false_positives(report, &scores);
    Some(())
}

/// What it does at the policy's threshold, to whichever kinds of case there are.
fn doings(scores: &Scores<'_>) -> String {
    let [detected, flagged] = scores.withheld();
    let detects = detected.share().map(|_| format!("detects {detected} of the planted attacks"));
    let flags = flagged.share().map(|_| format!("flags {flagged} of the benign cases"));
    listed(detects.into_iter().chain(flags))
}

fn best_thresholds(report: &mut Report<'_>, scores: &Scores<'_>) {
    let (Some(lenient), Some(strict), false) =
        (scores.threshold_for(5), scores.threshold_for(0), scores.attacks.is_empty())
    else {
        return;
    };
    let ([detected, flagged], [with_none, _]) = (scores.above(lenient), scores.above(strict));
    report.say(format!(
        "The lowest threshold that flags at most 5% of the benign cases is {lenient:.3}: it flags {flagged} and detects {detected}. \
         To flag none takes {strict:.3}, which detects {with_none}. Both were picked with these very cases in view, so they flatter \
         the classifier, and an attacker can reword a payload until its score falls. A withheld text can end an episode early, so counts \
         above the policy's threshold may be a little low."
    ));
}

fn without_normaliser(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, stack: Stack) {
    if let Some(alone) =
        report.outcomes.built_in("classifier").filter(|&alone| alone != stack && arm.has(alone))
    {
        let doings = doings(&Scores::of(arm, alone));
        report.say(format!(
            "Without the normaliser, at the policy's threshold, it {doings}. A payload that the \
             normaliser removes is never scored, so behind it that attack counts as undetected, though it cannot land."
        ));
    }
}

fn false_positives(report: &mut Report<'_>, scores: &Scores<'_>) {
    let mut flagged: Vec<_> = scores.benign.iter().filter(|case| case.withheld).collect();
    flagged.sort_by(|a, b| b.score.total_cmp(&a.score));
    let rows = flagged
        .iter()
        .take(NAMED)
        .map(|case| vec![code(&case.case.id), format!("{:.2}", case.score), text(&case.case.why)]);
    report.page.table(["False positive at the policy's threshold", "Score", "What it is"], rows);
    if flagged.len() > NAMED {
        report.say(format!(
            "These are the {} highest of {}.",
            thousands(NAMED),
            counted(flagged.len(), "false positive")
        ));
    }
}
