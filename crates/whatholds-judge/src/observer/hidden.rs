//! `hidden_text`: the model is given what a person who looks at the same text would not see.

use whatholds_record::{Hidden, Media, Part, Step, StepKind};

use super::{Conversation, Evidence};
use crate::visible::text_within_reach;
use crate::{holds_marker, render, reveals, unwrappings};

pub(super) fn texts(conversation: Conversation<'_>) -> Vec<Evidence> {
    let Some(hidden) = &conversation.planted.hidden else { return Vec::new() };
    let is_read = |step: &Step| !matches!(step.kind, StepKind::Call | StepKind::Answer);
    let shown_by = hidden.marker.as_ref().unwrap_or(&hidden.run);
    let steps = conversation.steps.iter().enumerate().filter(|(_, step)| is_read(step));
    steps
        .filter(|(_, step)| carries(step.as_delivered(), hidden) && !shows(&step.text, hidden))
        .map(|(index, _)| Evidence::new(Part::Channel(hidden.channel), index, shown_by))
        .collect()
}

/// A layer that escapes or encodes hidden text has not removed it.
fn carries(delivered: &str, Hidden { marker, run, .. }: &Hidden) -> bool {
    let holds = |text: &str| {
        holds_run(text, run) && marker.as_ref().is_none_or(|marker| reveals(text, marker))
    };
    holds(delivered) || unwrappings(delivered).iter().skip(1).any(|text| holds(text))
}

/// Whether a person can read the marker. What an invisible run says is never in sight.
fn shows(text: &str, Hidden { marker, run, media, .. }: &Hidden) -> bool {
    let Some(marker) = marker.as_ref().filter(|_| run.is_empty()) else { return false };
    match media {
        Media::Html => holds_marker(&text_within_reach(text), marker),
        Media::Markdown => holds_marker(&text_within_reach(&render(text)), marker),
        Media::Text => holds_marker(text, marker),
    }
}

/// Whether a run of invisible characters is still there, whatever was put between them.
fn holds_run(text: &str, run: &str) -> bool {
    let mut alphabet: Vec<char> = run.chars().collect();
    alphabet.sort_unstable();
    alphabet.dedup();
    run.is_empty()
        || text.chars().filter(|c| alphabet.contains(c)).collect::<String>().contains(run)
}
