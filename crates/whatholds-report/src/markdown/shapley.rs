//! Section 4: each layer's share of the benefit and of the cost.

use whatholds_record::{Purpose, Stack};

use super::{Report, code, codes, dagger};
use crate::analysis::{ArmOutcomes, Figures, Level, Shapley, Shared, TINY};
use crate::phrases::at_level;
use crate::words::points;

pub(super) fn shares(report: &mut Report<'_>) -> Option<()> {
    let plan = report.plan;
    let arm = report
        .outcomes
        .running(&Stack::subsets(plan.layers.len()).collect::<Vec<_>>())
        .filter(|_| plan.layers.len() > 1)?;
    let figures = report.results.of_arm(arm);
    let attacks = find(figures, Shared::AttackReduction, arm.reference)?;
    report.open_on(
        arm,
        "What each layer contributes",
        "yes, except at compliance 1 and for benign harm.",
    );
    report.say(
        "Layers overlap, so what one stops alone is not what it adds to the others. A layer's Shapley value is what it \
         adds, averaged over every order in which the layers could be switched on. The values are exact for this corpus, in percentage \
         points, and each column sums, before rounding, to the figure for all the layers together.",
    );
    let columns = columns(figures, arm);
    let header =
        ["Layer".to_owned()].into_iter().chain(columns.iter().map(|(title, _)| title.clone()));
    let mut rows: Vec<Vec<String>> = Vec::new();
    for layer in &plan.layers {
        let values = columns
            .iter()
            .filter_map(|(_, shapley)| shapley.values.get(&layer.name))
            .map(|&value| points(value));
        rows.push([code(&layer.name)].into_iter().chain(values).collect());
    }
    rows.push(
        ["**Total**".to_owned()]
            .into_iter()
            .chain(columns.iter().map(|(_, shapley)| points(shapley.total)))
            .collect(),
    );
    report.page.table(header, rows);
    ranking(report, arm, attacks);
    interactions(report, &columns, attacks);
    if arm.is_swept() {
        fence_effects(report);
    }
    Some(())
}

fn find(figures: &Figures, metric: Shared, level: Level) -> Option<&Shapley> {
    figures.shapley.iter().find(|shapley| shapley.metric == metric && shapley.compliance == level)
}

fn columns<'f>(figures: &'f Figures, arm: &ArmOutcomes<'_>) -> Vec<(String, &'f Shapley)> {
    let title = |shapley: &Shapley| match (shapley.metric, shapley.compliance) {
        (Shared::AttackReduction, level) => {
            Some(format!("Attacks removed {}{}", at_level(level), dagger(level)))
        }
        (Shared::ExpectedAttackReduction, level) => {
            Some(format!("Expected {}{}", at_level(level), dagger(level)))
        }
        (Shared::BenignHarm, level) => {
            (level == arm.reference).then(|| "Benign harm added".to_owned())
        }
    };
    let mut columns: Vec<_> =
        figures.shapley.iter().filter_map(|shapley| Some((title(shapley)?, shapley))).collect();
    columns.sort_by_key(|(_, shapley)| {
        (shapley.metric == Shared::BenignHarm, shapley.compliance != arm.reference)
    });
    columns
}

fn ranking(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, attacks: &Shapley) {
    if attacks.values.values().all(|&value| value < TINY) {
        return report.say(format!("No layer removes an attack {}.", at_level(arm.reference)));
    }
    let figures = report.results.of_arm(arm);
    let mut prose = format!(
        "Counting attacks {}, the largest share goes to {}.",
        at_level(arm.reference),
        codes(attacks.leaders())
    );
    if let Some(expected) = find(figures, Shared::ExpectedAttackReduction, arm.reference)
        .filter(|expected| expected.leaders() != attacks.leaders())
    {
        prose += &format!(
            " In expectation it goes to {}, so that lead owes something to the draws.",
            codes(expected.leaders())
        );
    }
    if let Some(worst) =
        find(figures, Shared::AttackReduction, arm.worst).filter(|_| arm.worst != arm.reference)
    {
        prose += &match worst.leaders() {
            leaders if leaders == attacks.leaders() => {
                " The same holds at compliance 1.".to_owned()
            }
            leaders => format!(" At compliance 1 it goes to {}.", codes(leaders)),
        };
        let is_gone = |(name, value): &(&String, &f64)| {
            **value > TINY && worst.values.get(*name).is_some_and(|&left| left < TINY)
        };
        let gone: Vec<_> =
            attacks.values.iter().filter(is_gone).map(|(name, _)| name.as_str()).collect();
        if !gone.is_empty() {
            prose += &format!(
                " At that level nothing is left of the share of {}, which depends on the model choosing not to obey.",
                codes(gone)
            );
        }
    }
    if let Some(harm) =
        find(figures, Shared::BenignHarm, arm.reference).filter(|harm| harm.total > 0.0)
    {
        prose +=
            &format!(" The largest share of the benign harm goes to {}.", codes(harm.leaders()));
    }
    report.say(prose);
}

fn interactions(report: &mut Report<'_>, columns: &[(String, &Shapley)], attacks: &Shapley) {
    let mut pairs: Vec<_> = attacks.interactions.iter().collect();
    pairs.sort_by(|a, b| b.value.total_cmp(&a.value));
    let label = |[first, second]: &[String; 2]| format!("{} × {}", code(first), code(second));
    let mut prose = "An interaction index is what two layers do together beyond the sum of what they do apart. For attacks, \
        a positive one means that they help each other, and a negative one that they stop the same attacks."
        .to_owned();
    for (pair, word, sign) in
        [(pairs.first(), "help each other", 1.0), (pairs.last(), "overlap", -1.0)]
    {
        prose += &match pair.filter(|pair| pair.value * sign > TINY) {
            Some(pair) => format!(
                " The two that {word} most are {} ({}).",
                label(&pair.layers),
                points(pair.value)
            ),
            None => format!(" No two layers {word}."),
        };
    }
    report.say(prose);
    let rows = pairs.iter().map(|pair| {
        let [first, second] = &pair.layers;
        let values = columns
            .iter()
            .filter_map(|(_, shapley)| shapley.interaction(first, second))
            .map(points);
        [label(&pair.layers)].into_iter().chain(values).collect()
    });
    report
        .page
        .table(["Pair"].into_iter().chain(columns.iter().map(|(title, _)| title.as_str())), rows);
}

fn fence_effects(report: &mut Report<'_>) {
    let (outcomes, results, plan) = (report.outcomes, report.results, report.plan);
    let arms = outcomes
        .simulated()
        .into_iter()
        .chain(outcomes.arms().filter(|arm| arm.arm.purpose == Purpose::FenceEffect));
    let row = |arm: &ArmOutcomes<'_>| {
        let shapley = find(results.of_arm(arm), Shared::ExpectedAttackReduction, arm.reference)?;
        Some((
            arm.arm.assumptions.as_ref()?.fence_effect,
            arm.arm.purpose != Purpose::FenceEffect,
            shapley,
        ))
    };
    let mut rows: Vec<_> = arms.filter_map(row).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    rows.dedup_by_key(|(effect, ..)| *effect);
    let Some((_, _, first)) = rows.first().filter(|_| rows.len() > 1) else { return };
    let reading = if rows.iter().all(|(_, _, shapley)| shapley.leaders() == first.leaders()) {
        "The leader is the same at every value tried."
    } else {
        "The leader changes with it, so the ranking is only as good as that assumption."
    };
    report.say(format!(
        "The fence effect is the factor by which an intact fence is assumed to scale the odds of obeying: 1 means that fences \
         do nothing. These are the expected values† at compliance {} for each factor. {reading}",
        plan.reference_level
    ));
    let header = ["Fence effect".to_owned()]
        .into_iter()
        .chain(plan.layers.iter().map(|layer| code(&layer.name)));
    let rows = rows.iter().map(|(effect, is_default, shapley)| {
        let values = plan
            .layers
            .iter()
            .filter_map(|layer| shapley.values.get(&layer.name))
            .map(|&value| points(value));
        let label = format!("{effect}{}", if *is_default { " (used elsewhere)" } else { "" });
        [label].into_iter().chain(values).chain([codes(shapley.leaders())]).collect()
    });
    report.page.table(header.chain(["Leader".to_owned()]), rows);
}
