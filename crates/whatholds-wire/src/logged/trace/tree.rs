//! The spans of a file in order of time, each once, with what stands above it.

use std::collections::{HashMap, HashSet};

use crate::logged::reader::Formats;
use crate::logged::span::{Kind, Span};

/// Looking upwards stops here, which also ends a ring of parents.
const MAX_DEPTH: usize = 256;

pub(super) struct Tree {
    pub spans: Vec<Span>,
    parents: Vec<Option<usize>>,
}

impl Tree {
    pub fn new(records: Vec<Span>, formats: Formats) -> Self {
        let mut spans = merged(records);
        for span in &mut spans {
            formats.iter().for_each(|format| format.describe(span));
        }
        spans.sort_by(|one, other| one.start.cmp(&other.start));
        let places: HashMap<_, _> = spans
            .iter()
            .enumerate()
            .map(|(place, span)| ((&span.trace, &span.id), place))
            .collect();
        let parent_of = |span: &Span| places.get(&(&span.trace, span.parent.as_ref()?)).copied();
        let parents = spans.iter().map(parent_of).collect();
        Self { spans, parents }
    }

    fn above(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[place], |&above| self.parents[above]).take(MAX_DEPTH)
    }

    pub fn nearest(&self, place: usize, kind: Kind) -> Option<usize> {
        self.above(place).find(|&above| self.spans[above].kind == Some(kind))
    }

    /// The span of a framework's model that wraps this one of a client library's.
    pub fn wrapping_model(&self, place: usize) -> Option<usize> {
        let above = self.above(place).find(|&above| self.spans[above].kind.is_some())?;
        (self.spans[above].kind == Some(Kind::Model)).then_some(above)
    }

    pub fn traces_without_agent(&self) -> usize {
        let mut traces: HashSet<_> = self.spans.iter().map(|span| &span.trace).collect();
        for span in self.spans.iter().filter(|it| matches!(it.kind, Some(Kind::Model | Kind::Tool)))
        {
            traces.remove(&span.trace);
        }
        traces.len()
    }
}

/// Joins the records of each span. Records with no ids get their own.
fn merged(records: Vec<Span>) -> Vec<Span> {
    let (mut places, mut spans) = (HashMap::new(), Vec::<Span>::new());
    let mut unnamed = 0_usize;
    for mut record in records {
        if record.id.chars().all(|digit| digit == '0') {
            record.id = format!("unnamed {unnamed}");
            if record.trace.chars().all(|digit| digit == '0') {
                record.trace = record.id.clone();
            }
            // The events for the messages of one request come before the event for its answer.
            let is_message = |(name, _): &(String, _)| name.ends_with(".message");
            unnamed += usize::from(!record.events.first().is_some_and(is_message));
        }
        let place = *places.entry((record.trace.clone(), record.id.clone())).or_insert(spans.len());
        match spans.get_mut(place) {
            Some(span) => span.absorb(record),
            None => spans.push(record),
        }
    }
    spans
}
