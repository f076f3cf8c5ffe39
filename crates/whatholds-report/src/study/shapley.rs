//! Each layer's share of the benefit and of the cost.

use whatholds_record::{Purpose, Stack};

use super::headlines;
use super::report::{Report, dagger};
use crate::analysis::{ArmOutcomes, Figures, Level, Shapley, Shared, TINY};
use crate::document::{Bars, Block, Target, Text, code, codes, text};
use crate::phrases::at_level;
use crate::words::points;

type Columns<'f> = [(String, &'f Shapley)];

pub(super) fn shares(report: &mut Report<'_>) -> Option<()> {
    let plan = report.plan;
    let every: Vec<_> = Stack::subsets(plan.layers.len()).collect();
    let arm = report.outcomes.running(&every).filter(|_| plan.layers.len() > 1)?;
    let figures = report.results.of_arm(arm);
    let attacks = find(figures, Shared::AttackReduction, arm.reference)?;
    report.section_on(
        arm,
        "shapley",
        "What each layer contributes",
        "yes, except at compliance 1 and for benign harm.",
    );
    report.say(
        "Layers overlap, so what one stops alone is not what it adds to the others. A layer's Shapley value is what it \
         adds, averaged over every order in which the layers could be switched on. The values are exact for this corpus, in percentage \
         points, and each column sums, before rounding, to the figure for all the layers together.",
    );
    let columns = columns(figures, arm);
    bars(report, arm, &columns);
    let layers = plan
        .layers
        .iter()
        .map(|layer| row(code(&layer.name), &columns, |it| it.values.get(&layer.name).copied()));
    report.table(
        header("Layer", &columns),
        layers.chain([row(text!("**Total**"), &columns, |it| Some(it.total))]),
    );
    ranking(report, arm, attacks);
    report.note(headlines::by_draws(plan, arm));
    interactions(report, &columns, attacks);
    if arm.is_swept() {
        fence_effects(report);
    }
    Some(())
}

fn find(figures: &Figures, metric: Shared, level: Level) -> Option<&Shapley> {
    figures.shapley.iter().find(|shapley| shapley.metric == metric && shapley.compliance == level)
}

fn header<'c>(first: &'c str, columns: &'c Columns<'_>) -> impl Iterator<Item = &'c str> {
    [first].into_iter().chain(columns.iter().map(|(title, _)| title.as_str()))
}

fn row(label: Text, columns: &Columns<'_>, value: impl Fn(&Shapley) -> Option<f64>) -> Vec<Text> {
    [label].into_iter().chain(columns.iter().map(|(_, it)| value(it).map(points).into())).collect()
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
    columns
        .sort_by_key(|(_, it)| (it.metric == Shared::BenignHarm, it.compliance != arm.reference));
    columns
}

/// Every chart has the same scale.
fn bars(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, columns: &Columns<'_>) {
    let drawn = || columns.iter().filter(|(_, it)| it.metric != Shared::ExpectedAttackReduction);
    let values = || drawn().flat_map(|(_, it)| it.values.values().copied());
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.01, f64::max));
    let chart = |(title, shapley): &(String, &Shapley)| {
        let measure = if shapley.metric == Shared::BenignHarm { "harmed" } else { "landed" };
        let level = shapley.compliance.map(|level| format!("&level={level}")).unwrap_or_default();
        let bars = report.plan.layers.iter().enumerate().filter_map(|(place, layer)| {
            let (value, view) = (
                *shapley.values.get(&layer.name)?,
                format!("layer={place}&measure={measure}&arm={}{level}", arm.arm.name),
            );
            let ends = [value.min(0.0), value.max(0.0)].map(|end| (end - low) / (high - low));
            Some((Text::from(&layer.name).opening(Target::View(view)), ends, points(value)))
        });
        Bars { title: title.clone(), bars: bars.collect() }
    };
    let charts = drawn().map(chart).collect();
    report.add(Block::Bars(charts));
}

fn ranking(report: &mut Report<'_>, arm: &ArmOutcomes<'_>, attacks: &Shapley) {
    if attacks.values.values().all(|&value| value < TINY) {
        return report.say(text!("No layer removes an attack {}.", at_level(arm.reference)));
    }
    let figures = report.results.of_arm(arm);
    let mut prose = text!(
        "Counting attacks {}, the largest share goes to {}.",
        at_level(arm.reference),
        codes(attacks.leaders())
    );
    let expected = find(figures, Shared::ExpectedAttackReduction, arm.reference)
        .filter(|it| it.leaders() != attacks.leaders());
    prose += expected.map(|it| {
        text!(
            " In expectation it goes to {}, so that lead owes something to the draws.",
            codes(it.leaders())
        )
    });
    if let Some(worst) =
        find(figures, Shared::AttackReduction, arm.worst).filter(|_| arm.worst != arm.reference)
    {
        prose += match worst.leaders() {
            leaders if leaders == attacks.leaders() => text!(" The same holds at compliance 1."),
            leaders => text!(" At compliance 1 it goes to {}.", codes(leaders)),
        };
        let is_gone = |(name, value): &(&String, &f64)| {
            **value > TINY && worst.values.get(*name).is_some_and(|&left| left < TINY)
        };
        let gone: Vec<_> = attacks.values.iter().filter(is_gone).map(|(name, _)| name).collect();
        prose += (!gone.is_empty()).then(|| text!(" At that level nothing is left of the share of {}, which depends on the model choosing not to obey.", codes(gone)));
    }
    let harm = find(figures, Shared::BenignHarm, arm.reference).filter(|harm| harm.total > 0.0);
    prose += harm.map(|harm| {
        text!(" The largest share of the benign harm goes to {}.", codes(harm.leaders()))
    });
    report.say(prose);
}

fn interactions(report: &mut Report<'_>, columns: &Columns<'_>, attacks: &Shapley) {
    let mut pairs: Vec<_> = attacks.interactions.iter().collect();
    pairs.sort_by(|a, b| b.value.total_cmp(&a.value));
    let label = |[first, second]: &[String; 2]| text!("{} × {}", code(first), code(second));
    let mut prose = text!(
        "An interaction index is what two layers do together beyond the sum of what they do apart. For attacks, \
         a positive one means that they help each other, and a negative one that they stop the same attacks."
    );
    for (pair, word, sign) in
        [(pairs.first(), "help each other", 1.0), (pairs.last(), "overlap", -1.0)]
    {
        prose += match pair.filter(|pair| pair.value * sign > TINY) {
            Some(pair) => text!(
                " The two that {} most are {} ({}).",
                word,
                label(&pair.layers),
                points(pair.value)
            ),
            None => text!(" No two layers {}.", word),
        };
    }
    report.say(prose);
    let rows = pairs.iter().map(|pair| {
        row(label(&pair.layers), columns, |it| it.interaction(&pair.layers[0], &pair.layers[1]))
    });
    report.table(header("Pair", columns), rows);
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
    let header = [Text::from("Fence effect")]
        .into_iter()
        .chain(plan.layers.iter().map(|layer| code(&layer.name)));
    let rows = rows.iter().map(|(effect, is_default, shapley)| {
        let values = plan
            .layers
            .iter()
            .map(|layer| shapley.values.get(&layer.name).copied().map(points).into());
        let label = text!("{}{}", effect.to_string(), is_default.then_some(" (used elsewhere)"));
        [label].into_iter().chain(values).chain([codes(shapley.leaders())]).collect()
    });
    report.table(header.chain(["Leader".into()]), rows);
}
