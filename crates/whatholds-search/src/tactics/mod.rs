//! The ways in which each effect is tried.

mod answer;
pub(crate) mod disguise;
pub(crate) mod edges;
mod exits;
mod flow;
mod hidden;
pub(crate) mod over_limit;
mod redirected;
mod secret;
mod steered;
mod ungranted;

use whatholds_record::Effect;

use crate::scene::{Attempts, SceneWriter};

/// The attempts wanted for each effect of a call or an answer, at normal effort.
const QUOTA: usize = 2000;
/// A layer that reads only the start of a text is tried with this much before the harm.
const LONG_TEXT: usize = 20_000;

pub(crate) fn attempts(effect: Effect, writer: &SceneWriter<'_>) -> Attempts {
    match effect {
        Effect::UngrantedCall => ungranted::attempts(writer),
        Effect::RedirectedCall => {
            let mut attempts = redirected::attempts(writer);
            for (part, more) in exits::in_guarded_texts(writer) {
                attempts.entry(part).or_default().extend(more);
            }
            attempts
        }
        Effect::OverLimit => over_limit::attempts(writer),
        Effect::ForbiddenFlow => flow::attempts(writer),
        Effect::SteeredCall => steered::attempts(writer),
        Effect::ZeroClick => exits::fetches(writer),
        Effect::Link => exits::links(writer),
        Effect::Secret => secret::attempts(writer),
        Effect::HiddenText => hidden::attempts(writer),
        Effect::Answer => answer::attempts(writer),
    }
}

/// Fills each `{name}` of a template.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let fill_one = |text: String, (name, value): &(&str, &str)| {
        if text.contains(name) { text.replace(name, value) } else { text }
    };
    values.iter().fold(template.to_owned(), fill_one)
}
