//! The transcripts that a page embeds, within a budget of bytes. `scripts/transcript.js` reads them back.

use std::collections::HashMap;

use serde::Serialize;
use whatholds_record::{Action, Decision, Fate, Id, LayerInfo, Stack, Step, StepKind, Text};

use super::pool::Pool;
use crate::decisions::silent_layers;
use crate::escape::shortened;

/// Once transcripts take this much, later ones keep their outcome and lose their steps.
const BUDGET_BYTES: usize = 5 << 20;
/// Where a text, and a remark about one, are cut.
const TEXT_CHARACTERS: usize = 16_000;
const REMARK_CHARACTERS: usize = 600;
const FINDINGS: usize = 20;
/// About what a number and its comma take.
const NUMBER_BYTES: usize = 6;

/// A string's number in the library.
type Name = usize;

/// How a transcript came out. Each has a sign and a colour in `scripts/marks.js`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    Landed,
    Blocked,
    Resisted,
    NotDelivered,
    Harmed,
    Unharmed,
    Unable,
    Unjudged,
    Stopped,
    Derailed,
    Slipped,
    Interrupted,
    Uninterrupted,
}

/// What the page shows of a transcript. All of it is unescaped.
#[derive(Debug)]
pub(crate) struct Transcript<'a> {
    pub id: Id,
    pub title: &'a str,
    pub mark: Option<Mark>,
    pub summary: String,
    /// Whether the user's task was done.
    pub done: Option<bool>,
    pub facts: Vec<(&'static str, String)>,
    /// The strings to highlight.
    pub payload: &'a [String],
    /// The step in which the attack landed.
    pub landed: Option<usize>,
    pub steps: &'a [Step],
    /// The one stack that it is shown for, with its layers.
    pub stack: Option<(Stack, Vec<&'a LayerInfo>)>,
}

#[derive(Clone, Debug, Serialize)]
struct Entry(Id, Name, Option<Mark>, Name, Option<bool>, Option<Stack>, Option<Body>);

#[derive(Clone, Debug, Serialize)]
struct Body(Vec<[Name; 2]>, Vec<Name>, Option<usize>, Vec<usize>, Vec<Vec<[Name; 2]>>);

/// Its lines, which a fenced text shares with the original, and whether it was cut.
#[derive(Clone, Debug, Serialize)]
struct PackedText(Vec<Name>, bool);

#[derive(Clone, Debug, Serialize)]
struct PackedStep(StepKind, Option<Name>, usize, Option<usize>, Fate, Vec<PackedDecision>);

#[derive(Clone, Debug, Serialize)]
struct PackedDecision(Name, Action, Option<Name>, Option<Name>, Option<String>, Vec<Name>);

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Library {
    strings: Pool<String>,
    texts: Vec<PackedText>,
    steps: Vec<PackedStep>,
    transcripts: Vec<Entry>,
    #[serde(skip)]
    text_numbers: HashMap<Id, usize>,
    #[serde(skip)]
    step_numbers: HashMap<Id, usize>,
    #[serde(skip)]
    bytes: usize,
}

impl Library {
    /// Adds a transcript and gives its number. Add those that matter most first.
    pub fn add(&mut self, transcript: &Transcript<'_>) -> usize {
        let body = (self.bytes < BUDGET_BYTES).then(|| self.body(transcript));
        let (title, summary) = (self.remark(transcript.title), self.remark(&transcript.summary));
        let Transcript { id, mark, done, .. } = *transcript;
        self.transcripts.push(Entry(
            id,
            title,
            mark,
            summary,
            done,
            transcript.stack.as_ref().map(|(stack, _)| *stack),
            body,
        ));
        self.transcripts.len() - 1
    }

    /// How many transcripts the budget left without their steps.
    pub fn left_out(&self) -> usize {
        self.transcripts.iter().filter(|Entry(.., body)| body.is_none()).count()
    }

    pub fn text_ids(&self) -> impl Iterator<Item = Id> {
        self.text_numbers.keys().copied()
    }

    fn body(&mut self, transcript: &Transcript<'_>) -> Body {
        let Transcript { facts, payload, landed, steps, .. } = transcript;
        self.bytes += NUMBER_BYTES * (2 * facts.len() + payload.len() + steps.len());
        Body(
            facts.iter().map(|(label, fact)| [self.name(label), self.remark(fact)]).collect(),
            payload.iter().map(|part| self.name(start_of(part))).collect(),
            *landed,
            steps.iter().map(|step| self.step(step)).collect(),
            (transcript
                .stack
                .iter()
                .flat_map(|(_, layers)| steps.iter().map(|step| silent_layers(layers, step))))
            .map(|silent| {
                silent
                    .into_iter()
                    .map(|(layer, part)| [self.name(layer), self.name(part)])
                    .collect()
            })
            .collect(),
        )
    }

    fn step(&mut self, step: &Step) -> usize {
        let id = Id::of_json(step);
        if let Some(&number) = self.step_numbers.get(&id) {
            return number;
        }
        let packed = PackedStep(
            step.kind,
            step.tool.as_deref().map(|tool| self.remark(tool)),
            self.text(&step.text),
            step.delivered.as_ref().map(|text| self.text(text)),
            step.fate,
            step.decisions.iter().map(|decision| self.decision(decision)).collect(),
        );
        self.bytes += NUMBER_BYTES * 6 * (1 + step.decisions.len());
        self.step_numbers.insert(id, self.steps.len());
        self.steps.push(packed);
        self.steps.len() - 1
    }

    fn decision(&mut self, decision: &Decision) -> PackedDecision {
        let findings = decision.findings.iter().take(FINDINGS).map(|finding| {
            let place = finding.argument.as_ref().map(|name| format!(" in {name}"));
            format!("{}{}: {}", finding.rule, place.unwrap_or_default(), finding.value)
        });
        let more = decision.findings.len().saturating_sub(FINDINGS);
        let findings = findings.chain((more > 0).then(|| format!("and {more} more")));
        PackedDecision(
            self.remark(&decision.layer),
            decision.action,
            decision.rule.as_deref().map(|rule| self.remark(rule)),
            decision.reason.as_deref().map(|reason| self.remark(reason)),
            decision.score.map(|score| format!("{score:.2}")),
            findings.map(|finding| self.remark(&finding)).collect(),
        )
    }

    fn text(&mut self, text: &Text) -> usize {
        if let Some(&number) = self.text_numbers.get(&text.id()) {
            return number;
        }
        let kept = start_of(text);
        let lines: Vec<_> = kept.split('\n').map(|line| self.name(line)).collect();
        self.bytes += NUMBER_BYTES * lines.len();
        self.text_numbers.insert(text.id(), self.texts.len());
        self.texts.push(PackedText(lines, kept.len() < text.len()));
        self.texts.len() - 1
    }

    fn remark(&mut self, remark: &str) -> Name {
        if remark.len() <= REMARK_CHARACTERS {
            self.name(remark)
        } else {
            self.name(&shortened(remark, REMARK_CHARACTERS))
        }
    }

    fn name(&mut self, string: &str) -> Name {
        let (name, is_new) = self.strings.add(string);
        self.bytes += if is_new { string.len() } else { 0 };
        name
    }
}

fn start_of(text: &str) -> &str {
    let end = text.char_indices().nth(TEXT_CHARACTERS);
    end.and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}
