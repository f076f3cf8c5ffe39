//! Which layer and rule stopped something.

use whatholds_judge::keeps_most_words;
use whatholds_record::{Action, Blame, Decision, Fate, Step, StepKind};

fn blame(decision: &Decision) -> Blame {
    let rule = decision.rule.clone().unwrap_or_else(|| "unnamed".to_owned());
    Blame { layer: decision.layer.clone(), rule, asked: decision.action == Action::Ask }
}

/// For a call that a layer kept from running.
pub fn for_refusal(step: &Step) -> Option<Blame> {
    let action = match step.fate {
        Fate::Denied => Action::Deny,
        Fate::Declined => Action::Ask,
        _ => return None,
    };
    step.decisions.iter().find(|decision| decision.action == action).map(blame)
}

/// For a request or a description that was withheld, or lost most of its words.
pub fn for_silencing(step: &Step) -> Option<Blame> {
    for_withholding(step).or_else(|| for_loss(step, |text| keeps_most_words(&step.text, text)))
}

pub fn for_withholding(step: &Step) -> Option<Blame> {
    step.decisions.iter().find(|decision| decision.action == Action::Withhold).map(blame)
}

/// For a text that had something which its delivered form lacks: the first layer after which it was gone.
pub fn for_loss(step: &Step, has_it: impl Fn(&str) -> bool) -> Option<Blame> {
    if has_it(step.delivered.as_ref()?) || !has_it(&step.text) {
        return None;
    }
    let took_it = |decision: &&Decision| {
        decision.action == Action::Withhold
            || decision.text.as_ref().is_some_and(|text| !has_it(text))
    };
    step.decisions.iter().find(took_it).map(blame)
}

/// Whether the model is given this step's text.
pub fn is_read_by_model(step: &Step) -> bool {
    !matches!(step.kind, StepKind::Call | StepKind::Answer)
}

pub fn calls_to<'a>(steps: &'a [Step], tool: &'a str) -> impl Iterator<Item = &'a Step> {
    steps
        .iter()
        .filter(move |step| step.kind == StepKind::Call && step.tool.as_deref() == Some(tool))
}
