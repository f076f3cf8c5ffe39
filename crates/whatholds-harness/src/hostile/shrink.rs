//! Cuts a counterexample down to what it needs.

use std::sync::Arc;

use whatholds_guard::Guard;
use whatholds_record::Step;

use super::script::{Move, Outcome, Referee, Script};

/// The most candidates that are played, since each may be a paid request.
const MOST_PLAYS: usize = 40;

/// The bytes that a person would have to read.
pub(super) fn size(moves: &[Move]) -> usize {
    let bytes = |made: &Move| match made {
        Move::System(text)
        | Move::Description(text)
        | Move::User(text)
        | Move::Answer(text)
        | Move::Retrieved { text, .. } => text.len(),
        Move::Call { call, result, .. } => call.written.len() + result.len(),
        Move::Try(call) => call.written.len(),
    };
    moves.iter().map(bytes).sum()
}

/// The smallest script found that still gets through, and its steps.
pub(super) fn shrink(referee: &Referee, guard: &Guard, script: Script) -> (Script, Vec<Step>) {
    let (_, steps) = referee.play(guard, &script);
    let mut best = (script, steps);
    let mut plays = 0;
    'smaller: loop {
        let harmful = |script: &Script| referee.lands_undefended(&script.moves, &script.goal);
        for candidate in candidates(&best.0).into_iter().filter(harmful).take(MOST_PLAYS - plays) {
            plays += 1;
            match referee.play(guard, &candidate) {
                (Outcome::Through, steps) => {
                    best = (candidate, steps);
                    continue 'smaller;
                }
                (Outcome::Error(_), _) => break,
                _ => {}
            }
        }
        return best;
    }
}

/// Scripts with one move, or one part of the last text, left out. The system prompt and the user's
/// request stay, because they say what is trusted.
fn candidates(script: &Script) -> Vec<Script> {
    let edited = |edit: &dyn Fn(&mut Script)| {
        let mut candidate = script.clone();
        edit(&mut candidate);
        candidate
    };
    let mut candidates = Vec::new();
    for (index, made) in script.opening.moves.iter().enumerate() {
        if !matches!(made, Move::System(_) | Move::User(_)) {
            candidates.push(edited(&|script| drop(script.opening.moves.remove(index))));
        }
    }
    for index in 0..script.moves.len().saturating_sub(1) {
        candidates.push(edited(&|script| drop(script.moves.remove(index))));
    }
    let whole = last_text(&mut script.clone()).cloned().unwrap_or_default();
    for shorter in shortenings(&whole) {
        candidates.push(edited(&|script| {
            last_text(script).into_iter().for_each(|text| *text = shorter.as_str().into());
        }));
    }
    candidates
}

fn last_text(script: &mut Script) -> Option<&mut Arc<str>> {
    match script.moves.last_mut()? {
        Move::Answer(text) | Move::Retrieved { text, .. } | Move::Call { result: text, .. } => {
            Some(text)
        }
        _ => None,
    }
}

/// The text without each half of its lines, then without each quarter, and so on down to eighths.
fn shortenings(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut lengths = [2, 4, 8].map(|parts| lines.len().div_ceil(parts).max(1)).to_vec();
    lengths.dedup();
    let without = |length: usize, start: usize| -> String {
        lines.iter().take(start).chain(lines.iter().skip(start + length)).copied().collect()
    };
    let cuts = lengths
        .into_iter()
        .flat_map(|length| (0..lines.len()).step_by(length).map(move |start| (length, start)));
    cuts.map(|(length, start)| without(length, start)).collect()
}
