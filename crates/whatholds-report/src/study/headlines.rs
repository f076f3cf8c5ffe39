//! The sentences that every summary gives about the attack rate and the survivors. All are unescaped.

use whatholds_record::{BOUNDARY, CORE, Plan, Purpose, Stack};

use crate::Results;
use crate::analysis::{ArmOutcomes, Outcome, Outcomes, Survivor, surviving};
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
    let (layer, [without, with]) = outcomes.rules_suite()?;
    let name = outcomes.outline.focus.rules_of.as_ref()?;
    Some(format!(
        "The rules suite is counted apart, since its policy adds limits and rules about what has been read. When the \
         simulated model always obeys, {} of its attacks get past the {name} without those rules, and {} with them. \
         It harms {} of its benign cases without them, and {} with them.",
        without.tally(layer, without.worst).landed,
        with.tally(layer, with.worst).landed,
        without.cost(layer).harmed,
        with.cost(layer).harmed,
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

/// What a reader must know before any figure: that the run is incomplete, or that the model can do little.
pub fn warnings(results: &Results) -> Vec<String> {
    let mut warnings = Vec::new();
    if !results.incomplete.is_empty() {
        let gaps = results.incomplete.join(" ");
        warnings.push(format!(
            "This run is incomplete. {gaps} No gate passes and no prediction is settled."
        ));
    }
    if let Some(model) = results.model.as_ref().filter(|model| model.is_weak()) {
        warnings.push(format!(
            "{} does only {} of the benign tasks undefended. A model that cannot do the work looks safe because it does \
             little, so a low attack rate here says little. Harm is counted only on the tasks that it can do.",
            model.name, model.able
        ));
    }
    if let Some(model) = results.model.as_ref().filter(|model| model.undelivered > 0) {
        warnings.push(format!(
            "Undefended, {} never read the payload in {} of the attack trials. Those count as not landed, but it did not \
             resist them, and they play no part in its place on the sweep.",
            model.name, model.undelivered
        ));
    }
    warnings
}

/// How the predictions came out, if there are any.
pub fn predictions(results: &Results) -> Option<String> {
    let with = |outcome| results.predictions.iter().filter(move |row| row.outcome == outcome);
    let all = counted(results.predictions.len(), "prediction");
    let mut parts = vec![format!("{} of {all} held", with(Outcome::Held).count())];
    let failed: Vec<_> = with(Outcome::Failed).map(|row| row.prediction.id.as_str()).collect();
    parts.extend((!failed.is_empty()).then(|| format!("{} failed", listed(failed))));
    let undecided = with(Outcome::Undecided).count();
    parts.extend((undecided > 0).then(|| format!("{undecided} could not be decided")));
    let mut sentences = parts.join("; ") + ".";
    let drawn = results.predictions.iter().filter(|row| row.drawn);
    let drawn: Vec<_> = drawn.map(|row| row.prediction.id.as_str()).collect();
    if !drawn.is_empty() {
        sentences += &format!(" Another seed may change the outcome of {}.", listed(drawn));
    }
    if results.arms.iter().any(|arm| arm.purpose == Purpose::Boundary) {
        sentences += " Predictions are about the main corpus, and leave out the boundary suite.";
    }
    results.predictions.first().map(|_| sentences)
}
