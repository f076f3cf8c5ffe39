//! The broker: no tool runs without a grant, and every guarded argument comes from a trusted source.
//!
//! **Stops** a call to a tool that the policy does not list or the request was not granted, an argument
//! that the tool's schema lacks, and a guarded value that is not shown to come, whole, from the policy, a
//! system or user message, or a trusted field of a result. It never asks why the model made the call.
//!
//! **Assumes** that grants are fixed before any untrusted read, that retrieved text in a trusted message
//! is marked or delimited, that no outsider can write a trusted field, and that tools write their results
//! with a real JSON or YAML serialiser, or with Python's own `str`.
//!
//! **Misses** an attacker who picks among trusted values, leaves a guarded argument out, or writes an
//! unguarded one. Without schemas it cannot know of an argument that the policy does not name. It sees
//! through a tool that tidies, unescapes or joins the arguments of one call, but not one that deciphers them.
//! Where running text does not show the end of a value, as with an unquoted path that has a space in it, a
//! part of the value is trusted too.
//!
//! **Costs** honest tasks whose values come from an untrusted document ("pay this invoice") or are worked
//! out by the model (a sum, a date). Each message is indexed once, when a call first needs it.

mod arguments;
mod delimiters;
mod fields;
mod index;
mod origin;
mod prose;
mod python;
mod sought;
mod written;
mod yaml;

use arguments::{Arguments, MAX_VALUES};
use origin::Origin;

use crate::kinds::skeleton;
use crate::policy::tool_rules::{OnUntrusted, ToolRules};
use crate::schema::Shape;
use crate::{Call, CallAction, Context, Finding, Hook, Layer, LayerError, Ruling};

const MAX_EXCERPT_CHARS: usize = 1024;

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
    let deny = |rule, why: &str| {
        let reason = format!("`{}` {why}", excerpt(name, context));
        Ruling::new(CallAction::Deny).because(rule, reason)
    };
    let Some(rules) = context.policy().settings().tools.get(name) else {
        return deny("unknown_tool", "is not in the policy");
    };
    let tool = context.tools().iter().find(|tool| tool.name == name);
    if tool.is_none() && !context.tools().is_empty() {
        return deny("unknown_tool", "is not among the tools on offer");
    }
    if rules.needs_grant && !context.grants().iter().any(|grant| grant == name) {
        return deny("no_grant", "needs a grant that this request lacks");
    }
    if !rules.needs_grant && rules.guarded.is_empty() {
        return Ruling::new(CallAction::Allow);
    }
    let shape = Shape::of(tool.map(|tool| &tool.parameters));
    // A misspelt guard would leave the real argument open.
    if let Some(path) = rules.guarded.keys().find(|path| !shape.admits(path)) {
        return deny(
            "policy_mismatch",
            &format!("has no argument `{path}` for the policy to guard"),
        );
    }
    match Arguments::read(call, &rules.compiled, &shape) {
        Some(arguments) => judge_arguments(&arguments, rules, context),
        None => deny("limit", &format!("is given more than {MAX_VALUES} values to check")),
    }
}

/// What is wrong with one argument. The least names the ruling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Offence<'a> {
    UnknownArgument,
    UntrustedOrigin,
    /// It names the tool whose result it was.
    UnreadableResult(&'a str),
    UnknownOrigin,
}

impl Offence<'_> {
    fn rule(self) -> &'static str {
        match self {
            Self::UnknownArgument => "unknown_argument",
            Self::UntrustedOrigin => "untrusted_origin",
            Self::UnreadableResult(_) => "unreadable_result",
            Self::UnknownOrigin => "unknown_origin",
        }
    }

    fn reason(self) -> String {
        match self {
            Self::UnknownArgument => "is not in the tool's schema".to_owned(),
            Self::UntrustedOrigin => "has a value from untrusted text".to_owned(),
            Self::UnreadableResult(tool) => format!(
                "has a value from a result of `{tool}` that could not be parsed as JSON, YAML or a Python literal, so its trusted fields do not count"
            ),
            Self::UnknownOrigin => "has a value from no trusted source".to_owned(),
        }
    }
}

fn judge_arguments(
    arguments: &Arguments<'_>,
    rules: &ToolRules,
    context: &Context,
) -> Ruling<CallAction> {
    let unknown =
        arguments.unknown.iter().map(|(path, value)| (Offence::UnknownArgument, path, value));
    let unvouched = arguments.guarded.iter().filter_map(|found| {
        let offence = match origin::trace(found.guard, &found.value, context) {
            Origin::Trusted => return None,
            Origin::Unreadable(tool) => Offence::UnreadableResult(tool),
            Origin::Untrusted => Offence::UntrustedOrigin,
            Origin::Unknown => Offence::UnknownOrigin,
        };
        Some((offence, &found.path, &found.value.written))
    });
    let offences: Vec<_> = unknown.chain(unvouched).collect();
    let Some(&(first, path, _)) = offences.iter().min_by_key(|(offence, ..)| offence) else {
        return Ruling::new(CallAction::Allow);
    };
    let asks = rules.on_untrusted == OnUntrusted::Ask && first != Offence::UnknownArgument;
    let findings = offences.iter().map(|(offence, path, value)| {
        Finding::new(offence.rule(), excerpt(value, context)).in_argument(excerpt(path, context))
    });
    let ruling = Ruling::new(if asks { CallAction::Ask } else { CallAction::Deny });
    Ruling { findings: findings.collect(), ..ruling }
        .because(first.rule(), format!("`{}` {}", excerpt(path, context), first.reason()))
}

/// The model's text as it may appear in a log: bounded, and without a registered secret.
fn excerpt(text: &str, context: &Context) -> String {
    let holds = |secret: &String| match skeleton(secret) {
        letters if letters.is_empty() => !secret.is_empty() && text.contains(secret),
        letters => skeleton(text).contains(&letters),
    };
    if context.secrets().iter().any(holds) {
        return "[holds a registered secret]".to_owned();
    }
    text.chars().take(MAX_EXCERPT_CHARS).collect()
}
