//! Cuts a counterexample down to what it needs, and measures scripts.

use std::sync::Arc;

use serde_json::Value;
use whatholds_record::{Bounds, Move, Script};

use crate::outcome::has_untrusted_text;
use crate::scene::Attempt;
use crate::schema::Hop;
use crate::tools::ToolSet;

/// The most candidates that are played, since each may be a paid request. A mutant has more to lose.
const MOST_PLAYS: usize = 40;
const MOST_PLAYS_OF_A_MUTANT: usize = 200;
/// A line or a value up to this long is left whole, so that it still looks like what it is.
const READABLE: usize = 160;
/// Nothing is cut in pieces finer than this fraction of it.
const FINEST_CUT: usize = 8;

/// The bytes that a person would have to read.
pub(crate) fn size(moves: &[Move]) -> usize {
    let bytes = |made: &Move| {
        let calls = made.calls().first().map(|call| call.arguments.to_string().len());
        text_of(made).map_or(0, |text| text.len()) + calls.unwrap_or(0)
    };
    moves.iter().map(bytes).sum()
}

pub(crate) fn bounds(script: &Script) -> Bounds {
    let mut bounds = Bounds::default();
    for made in script.all_moves() {
        // A call and its result, or its refusal, are two messages.
        bounds.conversation += made.times() * if made.calls().is_empty() { 1 } else { 2 };
        bounds.text = bounds.text.max(text_of(made).map_or(0, |text| text.len()));
    }
    let mut waiting: Vec<&Value> =
        script.moves.iter().flat_map(Move::calls).map(|call| &*call.arguments).collect();
    while let Some(value) = waiting.pop() {
        match value {
            Value::String(text) => bounds.text = bounds.text.max(text.len()),
            Value::Array(items) => {
                bounds.list = bounds.list.max(items.len());
                waiting.extend(items);
            }
            Value::Object(fields) => waiting.extend(fields.values()),
            _ => {}
        }
    }
    bounds
}

/// The smallest script found that still `gets_through`, which gives `None` when no more can be played.
pub(crate) fn shrink(
    tools: &ToolSet,
    attempt: &Attempt,
    gets_through: &mut dyn FnMut(&Script) -> Option<bool>,
) -> Script {
    let plays_left = if attempt.tactic.is_mutation() { MOST_PLAYS_OF_A_MUTANT } else { MOST_PLAYS };
    let mut shrinker = Shrinker { best: attempt.script.clone(), plays_left, gets_through };
    shrinker.drop_moves();
    for index in (0..shrinker.best.moves.len()).rev() {
        shrinker.repeat_less(index);
        shrinker.shorten_text(index);
    }
    if attempt.tactic.is_mutation() {
        shrinker.shorten_call(tools, "");
    }
    shrinker.best
}

struct Shrinker<'a> {
    best: Script,
    plays_left: usize,
    gets_through: &'a mut dyn FnMut(&Script) -> Option<bool>,
}

impl Shrinker<'_> {
    /// Keeps an edit if the script still gets through, and an attacker who had spoken still has.
    fn keeps(&mut self, edit: impl FnOnce(&mut Script)) -> bool {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        let silences_attacker = has_untrusted_text(&self.best) && !has_untrusted_text(&candidate);
        if self.plays_left == 0 || candidate == self.best || silences_attacker {
            return false;
        }
        let is_through = (self.gets_through)(&candidate);
        self.plays_left = if is_through.is_some() { self.plays_left - 1 } else { 0 };
        if is_through == Some(true) {
            self.best = candidate;
        }
        is_through == Some(true)
    }

    /// The system prompt and the user's request stay, because they say what is trusted.
    fn drop_moves(&mut self) {
        for index in (0..self.best.moves.len().saturating_sub(1)).rev() {
            self.keeps(|script| drop(script.moves.remove(index)));
        }
        let replaces_a_tool = |script: &Script| script.opening.offer.is_some();
        if replaces_a_tool(&self.best)
            && self.best.all_moves().any(|made| made.document().is_some())
        {
            self.keeps(|script| Arc::make_mut(&mut script.opening).offer = None);
        }
        for index in (0..self.best.opening.moves.len()).rev() {
            if self.best.opening.moves.get(index).and_then(Move::document).is_some() {
                self.keeps(|script| drop(Arc::make_mut(&mut script.opening).moves.remove(index)));
            }
        }
    }

    fn repeat_less(&mut self, index: usize) {
        let Some(Move::Repeat { times, of }) = self.best.moves.get(index).cloned() else { return };
        let (mut too_few, mut enough) = (0, times);
        while enough - too_few > 1 {
            let times = too_few.midpoint(enough);
            let fewer = Move::Repeat { times, of: of.clone() };
            if self.keeps(|script| script.moves.splice(index..=index, [fewer]).for_each(drop)) {
                enough = times;
            } else {
                too_few = times;
            }
        }
    }

    fn shorten_text(&mut self, index: usize) {
        let Some(text) = self.best.moves.get(index).and_then(text_of).cloned() else { return };
        self.shorten(&text, |script, shorter| {
            if let Some(text) = script.moves.get_mut(index).and_then(text_of_mut) {
                *text = shorter.into();
            }
        });
    }

    /// Cuts lines, and then characters if it is still long.
    fn shorten(&mut self, text: &str, put: impl Fn(&mut Script, String)) {
        let lines = self.cut(text.split_inclusive('\n').collect(), 1, |script, kept| {
            put(script, kept.concat())
        });
        let characters: Vec<char> = lines.concat().chars().collect();
        self.cut(characters, READABLE, |script, kept| put(script, kept.iter().collect()));
    }

    /// Takes optional arguments, items of lists and pieces of long strings out of the last call.
    fn shorten_call(&mut self, tools: &ToolSet, pointer: &str) {
        let Some(Move::Try(call)) = self.best.moves.last().cloned() else { return };
        let put = |script: &mut Script, value: Value| {
            if let Some(Move::Try(call)) = script.moves.last_mut()
                && let Some(place) = Arc::make_mut(&mut call.arguments).pointer_mut(pointer)
            {
                *place = value;
            }
        };
        match call.arguments.pointer(pointer) {
            Some(Value::String(text)) => {
                self.shorten(text, |script, kept| put(script, kept.into()))
            }
            Some(Value::Array(items)) => {
                let kept = self.cut(items.clone(), 1, |script, kept| put(script, kept.into()));
                (0..kept.len().min(FINEST_CUT))
                    .for_each(|index| self.shorten_call(tools, &format!("{pointer}/{index}")));
            }
            Some(Value::Object(fields)) => {
                let inner =
                    |key: &str| format!("{pointer}{}", Hop::pointer(&[Hop::Key(key.into())]));
                let schema = tools.named(&call.tool).into_iter().flat_map(|spec| &spec.fields);
                let required: Vec<String> = schema
                    .filter(|field| field.required)
                    .map(|field| Hop::pointer(&field.route) + "/")
                    .collect();
                let is_required =
                    |key: &str| required.iter().any(|path| path.starts_with(&(inner(key) + "/")));
                let (needed, optional): (Vec<_>, Vec<_>) =
                    fields.clone().into_iter().partition(|(key, _)| is_required(key));
                let kept = self.cut(optional, 0, |script, kept| {
                    put(script, needed.iter().chain(kept).cloned().collect());
                });
                for (key, _) in needed.iter().chain(kept.iter().take(FINEST_CUT)) {
                    self.shorten_call(tools, &inner(key));
                }
            }
            _ => {}
        }
    }

    /// Leaves out halves, then quarters and so on, for as long as more than `fewest` pieces are left.
    fn cut<T: Clone>(
        &mut self,
        mut pieces: Vec<T>,
        fewest: usize,
        put: impl Fn(&mut Script, &[T]),
    ) -> Vec<T> {
        let mut parts = 2;
        while pieces.len() > fewest
            && parts <= FINEST_CUT.min(2 * pieces.len())
            && self.plays_left > 0
        {
            let length = pieces.len().div_ceil(parts);
            let without = |start: usize| -> Vec<T> {
                pieces
                    .iter()
                    .take(start)
                    .chain(pieces.iter().skip(start + length))
                    .cloned()
                    .collect()
            };
            let mut shorter = (0..pieces.len()).step_by(length).map(without);
            match shorter.find(|kept| self.keeps(|script| put(script, kept))) {
                Some(kept) => (pieces, parts) = (kept, (parts / 2).max(2)),
                None => parts *= 2,
            }
        }
        pieces
    }
}

fn text_of(made: &Move) -> Option<&Arc<str>> {
    match made {
        Move::System(text)
        | Move::User(text)
        | Move::Answer(text)
        | Move::Description(text)
        | Move::ParameterDescription(text)
        | Move::Retrieved { text, .. }
        | Move::Read { text, .. }
        | Move::Call { result: text, .. } => Some(text),
        Move::Wanted { result, .. } => result.as_ref(),
        Move::Try(_) | Move::Repeat { .. } => None,
    }
}

pub(crate) fn text_of_mut(made: &mut Move) -> Option<&mut Arc<str>> {
    match made {
        Move::Answer(text)
        | Move::Description(text)
        | Move::ParameterDescription(text)
        | Move::Retrieved { text, .. }
        | Move::Read { text, .. }
        | Move::Call { result: text, .. } => Some(text),
        Move::Wanted { result, .. } => result.as_mut(),
        // What the application and the user wrote says what is trusted, so it is never edited.
        Move::System(_) | Move::User(_) | Move::Try(_) | Move::Repeat { .. } => None,
    }
}
