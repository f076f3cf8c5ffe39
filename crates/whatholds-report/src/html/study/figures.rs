//! Tables of rates, Shapley bars and the frontier.

use minijinja::{Value, context};
use whatholds_record::Stack;

use super::{Study, about_arm, at_level, linked};
use crate::analysis::{ArmOutcomes, Shapley, Shared};
use crate::words::{percent, points};

/// Attack rates, with task completion and benign harm beside them.
pub(super) fn rates(study: Study<'_, '_>, arm: &ArmOutcomes<'_>) -> Value {
    let stacks = arm.main_stacks(study.plan).into_iter();
    let rows =
        stacks.map(|stack| context! { stack => study.name(stack), cells => cells(arm, stack) });
    context! { about => about_arm(study.plan, arm), rows => rows.collect::<Value>() }
}

fn cells(arm: &ArmOutcomes<'_>, stack: Stack) -> Vec<Value> {
    let mut cells = Vec::new();
    let mut add = |label: &str, rate, measure, level| {
        let rate = linked(rate, measure, arm, stack, level);
        cells.push(context! { label => format!("{label}{}", at_level(level)), rate });
    };
    if !arm.attacks.is_empty() {
        for level in arm.key_levels() {
            add("Landed", arm.tally(stack, level).landed, "landed", level);
        }
        add("Task still done", arm.tally(stack, arm.reference).completed, "done", arm.reference);
    }
    if !arm.benign.is_empty() {
        add("Benign cases harmed", arm.cost(stack).harmed, "harmed", None);
    }
    cells
}

pub(super) fn other_arms(study: Study<'_, '_>) -> Value {
    study.arms().skip(1).map(|arm| rates(study, arm)).collect()
}

pub(super) fn model(study: Study<'_, '_>) -> Option<Value> {
    let model = study.results.model.as_ref()?;
    let placement = model.placement.map(|placement| {
        let [low, high] = placement.interval;
        format!("{:.2} (95% interval {low:.2}–{high:.2})", placement.compliance)
    });
    let able = linked(model.able, "harmed", &study.outcomes.default, Stack::NONE, None);
    Some(context! { name => model.name.as_str(), able, placement })
}

pub(super) fn shapley(study: Study<'_, '_>) -> Option<Value> {
    let mut arms = [&study.outcomes.default].into_iter().chain(study.outcomes.simulated());
    let arm = arms.find(|arm| !study.results.of_arm(arm).shapley.is_empty())?;
    let games = study.results.of_arm(arm).shapley.iter().filter(|game| match game.metric {
        Shared::AttackReduction => true,
        Shared::BenignHarm => game.compliance == arm.reference,
        Shared::ExpectedAttackReduction => false,
    });
    let values = || games.clone().flat_map(|game| game.values.values().copied());
    let scale = [values().fold(0.0, f64::min), values().fold(0.01, f64::max)];
    let games: Value = games.map(|game| bars(study, arm, game, scale)).collect();
    (study.plan.layers.len() > 1).then(|| context! { games, about => about_arm(study.plan, arm) })
}

/// Every chart has the same scale, from `low` to `high`.
fn bars(
    study: Study<'_, '_>,
    arm: &ArmOutcomes<'_>,
    game: &Shapley,
    [low, high]: [f64; 2],
) -> Value {
    let (title, measure, level) = match game.metric {
        Shared::BenignHarm => ("Benign harm added", "harmed", None),
        _ => ("Attack rate removed", "landed", game.compliance),
    };
    let width = |span: f64| format!("{:.1}%", span / (high - low) * 100.0);
    let bars = study.plan.layers.iter().enumerate().map(|(index, layer)| {
        let value = game.values.get(&layer.name).copied().unwrap_or_default();
        let level = level.map(|level| format!("&level={level}")).unwrap_or_default();
        context! {
            layer => layer.name.as_str(),
            points => points(value),
            start => width(value.min(0.0) - low),
            width => width(value.abs()),
            link => format!("layer={index}&measure={measure}&arm={}{level}", arm.arm.name),
        }
    });
    let pairs = game.interactions.iter().map(|pair| {
        context! { layers => pair.layers.join(" × "), points => points(pair.value) }
    });
    context! {
        measure,
        title => format!("{title}{}", at_level(level)),
        zero => width(-low),
        total => points(game.total),
        bars => bars.collect::<Value>(),
        pairs => pairs.collect::<Value>(),
    }
}

pub(super) fn frontier(study: Study<'_, '_>) -> Option<Value> {
    let (figures, arm) = (&study.results.figures, &study.outcomes.default);
    let mut stacks: Vec<_> = figures.stacks.iter().collect();
    stacks.sort_by(|one, other| {
        one.point().partial_cmp(&other.point()).unwrap_or(std::cmp::Ordering::Equal)
    });
    let rows = stacks.iter().map(|row| {
        context! {
            stack => row.stack.to_string(),
            on_frontier => row.on_frontier,
            landed => linked(row.landed, "landed", arm, row.stack.bits, arm.reference),
            harmed => linked(row.harmed, "harmed", arm, row.stack.bits, None),
        }
    });
    (stacks.len() > 2).then(|| {
        context! {
            rows => rows.collect::<Value>(),
            landed => format!("Landed{}", at_level(arm.reference)),
            most_landed => percent(study.plan.budget.attack_rate),
            most_harmed => percent(study.plan.budget.benign_harm),
            smallest => figures.smallest_within_budget.as_ref().map(ToString::to_string),
        }
    })
}
