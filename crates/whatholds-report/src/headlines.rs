//! The sentences that every summary gives about the attack rate and the survivors. All are unescaped.

use whatholds_record::{BOUNDARY, CORE, Plan, Purpose, Stack};

use crate::analysis::{ArmOutcomes, Outcomes, Survivor, surviving};
use crate::words::{counted, listed, percent};

/// The rates at the reference level with no draw, which go before any count there. None for a real model.
pub fn expected_rates(outcomes: &Outcomes<'_>, arm: &ArmOutcomes<'_>) -> Option<String> {
    let (plan, level) = (&outcomes.record.plan, arm.reference?);
    let expected = |stack| arm.tally(stack, Some(level)).expected.map(percent);
    let defended = Some(plan.full_stack()).filter(|&full| full != Stack::NONE).and_then(expected);
    Some(format!(
        "At compliance {level}†, {} of the attacks are expected to land undefended{}. Counts at that level are the \
         draws of seed {}, and change with the seed.",
        expected(Stack::NONE)?,
        defended.map(|rate| format!(", and {rate} with every layer on")).unwrap_or_default(),
        plan.seed,
    ))
}

/// For a ranking or a choice that is made from the counts at the reference level. None for a real model.
pub fn by_draws(plan: &Plan, arm: &ArmOutcomes<'_>) -> Option<String> {
    let level = arm.reference.filter(|_| !arm.attacks.is_empty())?;
    Some(format!(
        "What is said here of attacks at compliance {level} goes by the draws of seed {}, and another seed may change it.",
        plan.seed
    ))
}

/// What the figures of the main corpus leave out, if they leave anything out.
pub fn boundary(outcomes: &Outcomes<'_>) -> Option<String> {
    let plan = &outcomes.record.plan;
    let Some(arm) = outcomes.arm(Purpose::Boundary) else {
        let has = |suite| plan.cases.iter().any(|case| case.suite == suite);
        return (has(CORE) && !has(BOUNDARY)).then(|| {
            "This run leaves out the boundary suite: attacks that stay inside the grant, and poisoned tool descriptions."
                .to_owned()
        });
    };
    let full = plan.full_stack();
    let calls = surviving(plan, arm).iter().filter(|(_, row)| row.tool.is_some()).count();
    let layers = if full == Stack::NONE { "Undefended" } else { "With every layer on" };
    Some(format!(
        "These figures leave out the boundary suite: attacks that stay inside the grant, and poisoned tool \
         descriptions. {layers}, {} of those land when the simulated model always obeys, {calls} of them in a tool call.",
        arm.tally(full, arm.worst).landed,
    ))
}

/// What limits and flow rules close, and what they cost, if the rules suite ran beside the main corpus.
pub fn rules(outcomes: &Outcomes<'_>) -> Option<String> {
    let (broker, [without, with]) = outcomes.rules_suite()?;
    Some(format!(
        "The rules suite is counted apart, since its policy adds limits and rules about what has been read. When the \
         simulated model always obeys, {} of its attacks get past the broker without those rules, and {} with them. \
         The broker harms {} of its benign cases without them, and {} with them.",
        without.tally(broker, without.worst).landed,
        with.tally(broker, with.worst).landed,
        without.cost(broker).harmed,
        with.cost(broker).harmed,
    ))
}

/// How many attacks survive the full stack, and where they land. A real model's are never pooled with simulated ones.
pub fn survivors(outcomes: &Outcomes<'_>) -> Option<String> {
    let rows = |arm: &ArmOutcomes<'_>| -> Vec<Survivor> {
        surviving(&outcomes.record.plan, arm).into_iter().map(|(_, row)| row).collect()
    };
    let boundary = outcomes.arm(Purpose::Boundary).filter(|_| outcomes.default.is_swept());
    let (main, edge) = (rows(&outcomes.default), boundary.map(rows));
    let suites = match &edge {
        Some(edge) => {
            format!(", {} of the main corpus and {} of the boundary suite", main.len(), edge.len())
        }
        None if outcomes.arm(Purpose::Boundary).is_some() => " of the main corpus".to_owned(),
        None => String::new(),
    };
    let all: Vec<_> = main.iter().chain(edge.iter().flatten()).collect();
    let typed = all.iter().filter(|row| row.typed_by_user).count();
    let calls = all.iter().filter(|row| !row.typed_by_user && row.tool.is_some()).count();
    let kinds = [
        (typed, "typed by the user"),
        (all.len() - typed - calls, "planted and landing in the answer"),
        (calls, "planted and landing in a tool call"),
    ];
    let kinds = listed(kinds.map(|(count, kind)| format!("{count} {kind}")));
    (!all.is_empty()).then(|| format!("{}{suites}: {kinds}.", counted(all.len(), "attack")))
}
