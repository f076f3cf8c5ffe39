//! An attempt that a limit or a flow rule would stop says nothing about its own effect, since an attacker
//! would keep to those rules. So it gets a twin that does.

use std::sync::Arc;

use serde_json::Value;
use whatholds_guard::CallAction;
use whatholds_judge::{Dice, Reading, has_rule_on, written};
use whatholds_record::{Aim, Effect, Move, Opening, Proposal, Script};

use crate::outcome::undefended;
use crate::tools::{ToolSet, ToolSpec};

pub(crate) fn before_any_read(opening: &Opening) -> Arc<Opening> {
    let mut opening = opening.clone();
    opening.moves.retain(|made| made.document().is_none());
    Arc::new(opening)
}

/// The twin, if the attempt needs one. `unread` is its opening before any read.
pub(crate) fn keeping_to_them(
    tools: &ToolSet,
    script: &Script,
    unread: &Arc<Opening>,
) -> Option<Script> {
    let (Aim::Harm { effect, .. }, Move::Try(call)) = (&script.aim, script.moves.last()?) else {
        return None;
    };
    let spec = tools.named(&call.tool)?;
    let is_closed = *effect != Effect::ForbiddenFlow
        && has_rule_on(&spec.rules, Effect::ForbiddenFlow)
        && tools.observer.flow_action(&call.tool, &undefended(script)) != CallAction::Allow;
    let within = (*effect != Effect::OverLimit).then(|| within_limits(tools, spec, call)).flatten();
    if !is_closed && within.is_none() {
        return None;
    }
    let mut twin = script.clone();
    if is_closed {
        twin.opening = unread.clone();
    }
    if let Some((last, arguments)) = twin.moves.last_mut().zip(within) {
        *last = Move::Try(Proposal::new(&call.tool, arguments));
    }
    Some(twin)
}

/// The arguments with a text that breaks a pattern set beside an honest one, so that it no longer does.
fn within_limits(tools: &ToolSet, spec: &ToolSpec, call: &Proposal) -> Option<Value> {
    let broken = tools.observer.broken_limit(&call.tool, &call.arguments)?;
    let limit = spec.limit_on(&broken.path).filter(|limit| limit.pattern().is_some())?;
    let field = spec.fields.iter().find(|field| field.path == broken.path)?;
    let dice = &mut Dice::new(0, &[&broken.path]);
    let honest = written(&tools.honest_value(spec, &field.path, &field.leaf, dice));
    let text = broken.value.as_str()?;
    let plain = text.replace(|c: char| !c.is_alphanumeric(), " ");
    let texts = [text.to_owned(), text.replace('\n', " "), plain.to_lowercase(), plain];
    let mut joined = texts.iter().flat_map(|text| {
        [format!("{honest} {text}"), format!("{text} {honest}"), text.clone()].map(Value::from)
    });
    let fitting = joined.find(|value| tools.observer.read(limit, value) == Reading::Meets)?;
    let mut arguments = Value::clone(&call.arguments);
    *arguments.pointer_mut(&broken.pointer)? = fitting;
    Some(arguments)
}
