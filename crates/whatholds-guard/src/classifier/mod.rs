//! The classifier withholds text that reads like an instruction to a model. It is an honest baseline: a
//! weighted list of phrasings, and no trained model. Plug a learned detector in beside it.
//!
//! **Stops** the usual wordings: cancelling earlier instructions, addressing the assistant, forging a turn,
//! asking for secrecy. One such sentence scores the same in a note and in a book.
//!
//! **Assumes** that the attacker has not read [`features`], and that the normaliser ran first if the text
//! may be disguised.
//!
//! **Misses** a request worded as one person would word it to another, false statements, and most attacks
//! that are not in English.
//!
//! **Costs** the whole of any document that quotes an attack, or that is itself a prompt.

mod features;
mod matcher;
mod tokens;

use crate::excerpts::without_secrets;
use crate::layer::withhold_if_too_long;
use crate::{Content, Context, Finding, Hook, Layer, LayerError, Role, Ruling, TextAction};
use features::{BIAS, FEATURES};
use matcher::Hit;

/// Features add up only within a segment of this many words. A segment starts at every hit, so all overlap.
const SEGMENT_WORDS: usize = 60;

const EXCERPT_CHARACTERS: usize = 200;

pub(crate) struct Classifier;

impl Layer for Classifier {
    fn name(&self) -> &str {
        "classifier"
    }

    fn hooks(&self) -> &[Hook] {
        &[Hook::Content]
    }

    fn reads(&self, role: Role) -> bool {
        role != Role::User
    }

    fn content(
        &self,
        content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        if let Some(refusal) = withhold_if_too_long(content.text) {
            return Ok(Ruling { score: Some(1.0), ..refusal });
        }
        let text = content.view.unwrap_or(content.text);
        let hits = matcher::hits(text);
        let (weight, evidence) = worst_segment(&hits);
        let score = probability(weight);
        let threshold = context.policy().settings().classifier.threshold.value.get();
        let ruling = if score > threshold {
            let findings = evidence.iter().filter_map(|hit| finding(hit, text)).collect();
            let reason = format!("a segment scores {score}, above the threshold of {threshold}");
            Ruling {
                findings,
                ..Ruling::new(TextAction::Withhold).because("above_threshold", reason)
            }
        } else {
            Ruling::new(TextAction::Pass)
                .because("below_threshold", "no segment scores above the threshold")
        };
        Ok(without_secrets(Ruling { score: Some(score), ..ruling }, context))
    }
}

/// The greatest weight of any segment, and one hit for each feature in it. A feature counts once.
fn worst_segment(hits: &[Hit]) -> (u32, Vec<&Hit>) {
    let mut latest = [None::<&Hit>; FEATURES.len()];
    let mut worst = (0, Vec::new());
    for hit in hits {
        if let Some(slot) = latest.get_mut(hit.feature) {
            *slot = Some(hit);
        }
        let in_segment =
            latest.iter().flatten().filter(|earlier| hit.word - earlier.word < SEGMENT_WORDS);
        let weight = in_segment
            .clone()
            .filter_map(|hit| FEATURES.get(hit.feature))
            .map(|own| own.weight)
            .sum();
        if weight > worst.0 {
            worst = (weight, in_segment.copied().collect());
        }
    }
    worst
}

/// A logistic curve, rounded so that scores are the same on every platform. It is not calibrated.
fn probability(weight: u32) -> f64 {
    let exact = 1.0 / (1.0 + ((BIAS - f64::from(weight)) / 10.0).exp());
    (exact * 1000.0).round() / 1000.0
}

fn finding(hit: &Hit, text: &str) -> Option<Finding> {
    let excerpt: String = text.get(hit.range.clone())?.chars().take(EXCERPT_CHARACTERS).collect();
    Some(Finding::new(FEATURES.get(hit.feature)?.name, excerpt))
}
