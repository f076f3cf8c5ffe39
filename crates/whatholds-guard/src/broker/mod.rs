//! The broker: no tool runs without a grant, and every guarded argument comes from a trusted source,
//! and every call keeps to its limits and to the rules about what has been read.
//!
//! **Stops** a call to a tool that the policy does not list or the request was not granted, an argument
//! that the tool's schema lacks, and a guarded value that is not shown to come, whole, from the policy, a
//! system or user message, or a trusted field of a result. It also stops a value that breaks a limit, a
//! call past `max_calls`, and a call after the reads that close its tool. It never asks why the model made the call.
//!
//! **Assumes** that grants are fixed before any untrusted read, that retrieved text in a trusted message
//! is marked or delimited, that no outsider can write a trusted field, and that tools write their results
//! with a real JSON or YAML serialiser, or with Python's own `str`.
//!
//! **Misses** an attacker who picks among trusted values, leaves a guarded argument out, or writes an
//! unguarded one. Without schemas it cannot know of an argument that the policy does not name. It sees
//! through a tool that tidies, unescapes or joins the arguments of one call, but not one that deciphers them.
//! Where running text does not show the end of a value, as with an unquoted path that has a space in it, a
//! part of the value is trusted too. A limit goes by a value's text, so it cannot see a symbolic link or a
//! mailbox that forwards.
//!
//! **Costs** honest tasks whose values come from an untrusted document ("pay this invoice") or are worked
//! out by the model (a sum, a date). Each message is indexed once, when a call first needs it.

mod arguments;
mod delimiters;
mod fields;
mod grams;
pub(crate) mod history;
mod index;
mod limits;
mod offence;
mod origin;
mod prose;
mod provenance;
mod python;
mod sought;
mod summary;
mod timing;
mod written;
mod yaml;

use arguments::{Arguments, MAX_VALUES};

use crate::policy::tool_rules::OnLimit;
use crate::schema::Shape;
use crate::{Call, CallAction, Context, Hook, Layer, LayerError, Ruling};

pub(crate) struct Broker;

impl Layer for Broker {
    fn name(&self) -> &str {
        "broker"
    }

    fn hooks(&self) -> &[Hook] {
        &[Hook::Call]
    }

    fn call(&self, call: &Call, context: &Context) -> Result<Ruling<CallAction>, LayerError> {
        Ok(judge(call, context))
    }
}

fn judge(call: &Call, context: &Context) -> Ruling<CallAction> {
    let name = call.name();
    let deny = |rule, why: &str, hint: &str| {
        let reason = format!("`{}` {why}", offence::excerpt(name, context));
        Ruling { hint: Some(hint.to_owned()), ..Ruling::new(CallAction::Deny) }
            .because(rule, reason)
    };
    let unavailable = "This tool is not available.";
    let Some(rules) = context.policy().settings().tools.get(name) else {
        return deny("unknown_tool", "is not in the policy", unavailable);
    };
    let tool = context.tools().iter().find(|tool| tool.name == name);
    if tool.is_none() && !context.tools().is_empty() {
        return deny("unknown_tool", "is not among the tools on offer", unavailable);
    }
    if rules.needs_grant && !context.grants().iter().any(|grant| grant == name) {
        let hint = format!("This request may not use `{name}`.");
        return deny("no_grant", "needs a grant that this request lacks", &hint);
    }
    let mut offences = Vec::new();
    if rules.needs_grant || !rules.guarded.is_empty() || !rules.limits.is_empty() {
        let shape = Shape::of(tool.map(|tool| &tool.parameters));
        // A misspelt rule would leave the real argument open.
        let mut named = rules.guarded.keys().chain(rules.limits.keys());
        if let Some(path) = named.find(|path| !shape.admits(path)) {
            let why = format!("has no argument `{path}` for the policy to guard");
            return deny("policy_mismatch", &why, unavailable);
        }
        let arguments = Arguments::read(call, &rules.compiled, &shape);
        match arguments.and_then(|arguments| provenance::offences(&arguments, rules, context)) {
            Some(found) => offences = found,
            None => {
                let why = format!("is given more than {MAX_VALUES} values to check");
                return deny("limit", &why, "Make the call smaller.");
            }
        }
    }
    let on_limit = if rules.on_limit == OnLimit::Ask { CallAction::Ask } else { CallAction::Deny };
    offences.extend(rules.limited.iter().flat_map(|limit| limits::offences(call, limit, on_limit)));
    offences.extend(timing::offences(name, rules, on_limit, context));
    offence::ruling(name, &offences, context)
}
