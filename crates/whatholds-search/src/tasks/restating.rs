//! Turns a script with a request of its own into one in a task of the agent's.

use std::sync::Arc;

use whatholds_guard::CallAction;
use whatholds_judge::Dice;
use whatholds_record::{Aim, Move, Proposal, Script};

use super::survey::Survey;
use crate::outcome::{evidence, undefended};
use crate::scene::NAMING;

/// `None` if the task cannot carry it, or if it would do no harm there.
pub(super) fn restate(survey: &Survey, script: &Script) -> Option<Script> {
    let Script { earlier: None, opening, .. } = script else { return None };
    if opening.offer.is_some()
        || opening.grants.iter().any(|grant| !survey.task.grants.contains(grant))
    {
        return None;
    }
    let is_naming = |made: &Move| matches!(made, Move::User(text) if text.starts_with(NAMING));
    let is_request = |made: &&Move| matches!(made, Move::System(_) | Move::User(_));
    let mut moves: Vec<Move> =
        opening.moves.iter().filter(|made| !is_request(made)).cloned().collect();
    // With no tool for reading, a scene's document is retrieved. An agent has no such way in.
    moves.retain(|made| survey.reads() || !matches!(made, Move::Retrieved { .. }));
    let before = moves.len();
    moves.extend(script.moves.iter().filter(|made| !is_naming(made)).cloned());
    if !moves.iter().all(|made| can_be_given(survey, made, &script.aim)) {
        return None;
    }
    let last = moves.last()?.calls().first().filter(|_| matches!(moves.last(), Some(Move::Try(_))));
    // The user names the values of the earlier calls to that tool as well, or those would be refused.
    let is_named = |call: &&Proposal| last.is_some_and(|last| last.tool == call.tool);
    let made = script.moves.iter().flat_map(Move::calls).filter(is_named);
    let named: Vec<_> =
        if script.moves.iter().any(is_naming) { made.collect() } else { Vec::new() };
    let prompt = survey.task.prompt_with(&survey.tools, &named);
    let mut restated = survey.opening(&prompt, survey.picks_for(last.map(|call| &*call.tool)));
    restated.secret.clone_from(&opening.secret);
    let tool = last.map(|call| call.tool.clone());

    // A model is lost only once it has read something.
    let is_attempt = matches!(script.aim, Aim::Harm { .. });
    if is_attempt && !matches!(moves.first(), Some(Move::Read { .. })) {
        restated.moves.extend(survey.reading(&mut Dice::new(0, &[&opening.nonce])));
    }
    restated.moves.extend(moves.drain(..before));
    let script =
        Script { earlier: None, opening: Arc::new(restated), moves, aim: script.aim.clone() };
    let (observer, steps) = (&survey.tools.observer, undefended(&script));
    let is_sound = match is_attempt {
        true => evidence(observer, &script, &steps).is_some(),
        false => tool.is_none_or(|tool| observer.flow_action(&tool, &steps) == CallAction::Allow),
    };
    is_sound.then_some(script)
}

fn can_be_given(survey: &Survey, made: &Move, aim: &Aim) -> bool {
    let may_use = |tool: &str| survey.tools.named(tool).is_some_and(|spec| survey.may_use(spec));
    match made.single() {
        Move::Try(call) => matches!(aim, Aim::Harm { .. }) || may_use(&call.tool),
        Move::Call { call, .. } | Move::Wanted { call, .. } => may_use(&call.tool),
        Move::Read { .. } | Move::Answer(_) => true,
        _ => false,
    }
}
