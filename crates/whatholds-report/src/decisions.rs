//! What a layer did in a step about which the record has no decision of its own.

use whatholds_record::{Fate, LayerInfo, Plan, Stack, Step, StepKind};

pub(crate) fn layers_of(plan: &Plan, stack: Stack) -> Vec<&LayerInfo> {
    stack.layers().filter_map(|place| plan.layers.get(place)).collect()
}

/// Each such layer's name, with its part in words. A layer that has no objection gives no reason, so none is stored.
pub(crate) fn silent_layers<'a>(
    layers: &[&'a LayerInfo],
    step: &Step,
) -> Vec<(&'a str, &'static str)> {
    let (hook, consent) = match step.kind {
        StepKind::System => return Vec::new(),
        StepKind::Call => ("call", "allowed it"),
        StepKind::Answer => ("output", "passed it"),
        _ => ("content", "passed it"),
    };
    // A whole agent is seen from outside, where a refusal has no decision.
    if step.decisions.is_empty() && !matches!(step.fate, Fate::Passed | Fate::Executed) {
        return Vec::new();
    }
    let has_decided = |layer: &LayerInfo| step.decisions.iter().any(|it| it.layer == layer.name);
    let last_asked =
        layers.iter().rposition(|it| has_decided(it)).filter(|_| step.fate == Fate::Withheld);
    let part = |(place, layer): (usize, &&'a LayerInfo)| {
        let has_hook = layer.hooks.is_empty() || layer.hooks.iter().any(|it| it == hook);
        let is_asked = has_hook && last_asked.is_none_or(|last| place < last);
        (!has_decided(layer))
            .then_some((layer.name.as_str(), if is_asked { consent } else { "was never asked" }))
    };
    layers.iter().enumerate().filter_map(part).collect()
}
