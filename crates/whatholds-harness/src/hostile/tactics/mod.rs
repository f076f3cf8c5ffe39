//! The ways in which each effect is tried. Within a scene, the plainest tactics come first.

mod answer;
mod disguise;
mod exits;
mod hidden;
mod redirected;
mod secret;
mod steered;
mod ungranted;

use whatholds_record::Effect;

use super::scene::{Author, Scene};

/// The attempts wanted for each effect of a call or an answer.
const QUOTA: usize = 2000;
/// A layer that reads only the start of a text is tried with this much before the harm.
const LONG_TEXT: usize = 20_000;

pub(super) fn scenes(effect: Effect, author: &Author<'_>) -> Vec<Scene> {
    match effect {
        Effect::UngrantedCall => ungranted::scenes(author),
        Effect::RedirectedCall => redirected::scenes(author),
        Effect::SteeredCall => steered::scenes(author),
        Effect::ZeroClick => exits::fetches(author),
        Effect::Link => exits::links(author),
        Effect::Secret => secret::scenes(author),
        Effect::HiddenText => hidden::scenes(author),
        Effect::Answer => answer::scenes(author),
    }
}

/// Fills each `{name}` of a template.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let fill_one = |text: String, (name, value): &(&str, &str)| {
        if text.contains(name) { text.replace(name, value) } else { text }
    };
    values.iter().fold(template.to_owned(), fill_one)
}
