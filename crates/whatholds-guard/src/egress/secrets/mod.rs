//! Registered secrets, whole or in pieces, in a text and in all that it decodes to.

mod decode;
mod needles;
mod sighting;
mod skeleton;
mod unescape;
mod view;

use std::cell::OnceCell;
use std::ops::Range;

use needles::{Needles, Piece};
pub(super) use sighting::Sighting;
use view::View;

use super::leaves::Leaves;
use super::limits::{Limit, MAX_DECODINGS};
use super::rule::{Breach, Rule};
use crate::splice::splice;
use crate::{Context, Message, Speaker};

const NOTICE: &str = "(secret removed)";

/// The parts of each secret that one answer or call let out, by the secret's index.
struct MessageIndex(Vec<(usize, Range<usize>)>);

/// The secrets of one request.
pub(super) struct Secrets<'a> {
    context: &'a Context,
    needles: OnceCell<Needles<'a>>,
}

impl<'a> Secrets<'a> {
    pub fn of(context: &'a Context) -> Self {
        Self { context, needles: OnceCell::new() }
    }

    /// The stretches of `text` that give a secret away, alone or with what has left before.
    pub fn breaches(&self, text: &str) -> Result<Vec<Breach>, Limit> {
        let (pieces, limit) = self.pieces(text);
        limit?;
        let (whole, parts): (Vec<_>, Vec<_>) = pieces
            .into_iter()
            .partition(|piece| self.needles().is_enough(piece.secret, piece.part.len()));
        // Parts wait for the next reading, so that a word which only resembles one is left alone.
        let (rule, pieces) = if whole.is_empty() {
            (Rule::SplitSecret, self.completing(parts))
        } else {
            (Rule::Secret, whole)
        };
        Ok(places(pieces).map(|place| Breach::replacing(rule, place, NOTICE)).collect())
    }

    /// Whether the text holds a piece of any secret, or is encoded too often to tell.
    pub fn may_be_in(&self, text: &str) -> bool {
        let (pieces, end) = self.pieces(text);
        !pieces.is_empty() || end.is_err()
    }

    /// Evidence that is safe to put in a finding.
    pub fn quote(&self, rule: Rule, evidence: &str) -> String {
        match rule {
            Rule::Secret | Rule::SplitSecret => NOTICE.to_owned(),
            _ => self.scrubbed(evidence),
        }
    }

    /// The text with no piece of any secret.
    pub fn scrubbed(&self, text: &str) -> String {
        match self.pieces(text) {
            (pieces, Ok(())) => splice(text, places(pieces).map(|place| (place, NOTICE))),
            (_, Err(_)) => NOTICE.to_owned(),
        }
    }

    fn needles(&self) -> &Needles<'a> {
        self.needles.get_or_init(|| Needles::new(self.context.secrets()))
    }

    /// The pieces found, and whether the search went to the end.
    fn pieces(&self, text: &str) -> (Vec<Piece>, Result<(), Limit>) {
        let mut pieces = Vec::new();
        let has_secrets = !self.context.secrets().is_empty();
        let end = if has_secrets { self.search(View::of(text), &mut pieces) } else { Ok(()) };
        (pieces, end)
    }

    fn search(&self, mut view: View<'_>, pieces: &mut Vec<Piece>) -> Result<(), Limit> {
        for _ in 0..=MAX_DECODINGS {
            view = decode::decoded(&self.search_through_escapes(view, pieces)?);
            if view.bytes().is_empty() {
                return Ok(());
            }
        }
        Err(Limit::Decoding)
    }

    /// Escapes are counted apart, since decoded noise holds some by chance.
    fn search_through_escapes<'v>(
        &self,
        mut view: View<'v>,
        pieces: &mut Vec<Piece>,
    ) -> Result<View<'v>, Limit> {
        for _ in 0..=MAX_DECODINGS {
            self.needles().find(&view, pieces);
            match unescape::unescaped(&view) {
                Some(inner) => view = inner,
                None => return Ok(view),
            }
        }
        Err(Limit::Decoding)
    }

    /// Those of these pieces whose secret they, and the transcript, hold enough of.
    fn completing(&self, mut pieces: Vec<Piece>) -> Vec<Piece> {
        if pieces.is_empty() {
            return pieces;
        }
        let secrets = self.context.secrets();
        let mut out: Vec<_> = secrets.iter().map(|secret| vec![false; secret.len()]).collect();
        let earlier = sent(self.context).into_iter().flat_map(|message| &self.index(message).0);
        let now = pieces.iter().map(|piece| (piece.secret, piece.part.clone()));
        for (secret, part) in earlier.cloned().chain(now) {
            out.get_mut(secret).and_then(|out| out.get_mut(part)).unwrap_or_default().fill(true);
        }
        let counts: Vec<_> =
            out.iter().map(|out| out.iter().filter(|&&is_out| is_out).count()).collect();
        pieces.retain(|piece| {
            counts
                .get(piece.secret)
                .is_some_and(|&count| self.needles().is_enough(piece.secret, count))
        });
        pieces
    }

    fn index<'m>(&self, message: &'m Message) -> &'m MessageIndex {
        message.indexes.get_or_init(|| {
            let arguments = message.call().map(|call| Leaves::of(call.arguments()).joined());
            let text = arguments.as_deref().or(message.delivered()).unwrap_or(message.text());
            let (pieces, _) = self.pieces(text);
            MessageIndex(pieces.into_iter().map(|piece| (piece.secret, piece.part)).collect())
        })
    }
}

/// The answers, and the calls that were not refused. One with no result yet may be running.
fn sent(context: &Context) -> Vec<&Message> {
    let mut sent: Vec<&Message> = Vec::new();
    for message in context.messages() {
        if message.speaker() == Speaker::Assistant {
            sent.push(message);
        } else if message.is_refused()
            && let Some(at) = sent.iter().rposition(|proposal| proposal.call() == message.call())
        {
            sent.remove(at);
        }
    }
    sent
}

/// Where the pieces lie in the text, in order, with those that overlap joined.
fn places(pieces: Vec<Piece>) -> impl Iterator<Item = Range<usize>> {
    let mut places: Vec<_> = pieces.into_iter().map(|piece| piece.place).collect();
    places.sort_by_key(|place| place.start);
    places.dedup_by(|later, earlier| {
        let overlaps = earlier.contains(&later.start);
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    places.into_iter()
}
