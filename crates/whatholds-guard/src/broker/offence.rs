//! One way in which a call breaks its tool's rules, and the ruling that all of them add up to.

use crate::kinds::skeleton;
use crate::{CallAction, Context, Finding, Ruling};

const MAX_EXCERPT_CHARS: usize = 1024;

/// Among offences with the same action, the first here names the ruling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    UnknownArgument,
    UntrustedOrigin,
    UnreadableResult,
    UnknownOrigin,
    OverLimit,
    MaxCalls,
    DenyAfter,
    AskAfter,
    Confirm,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Self::UnknownArgument => "unknown_argument",
            Self::UntrustedOrigin => "untrusted_origin",
            Self::UnreadableResult => "unreadable_result",
            Self::UnknownOrigin => "unknown_origin",
            Self::OverLimit => "over_limit",
            Self::MaxCalls => "max_calls",
            Self::DenyAfter => "deny_after",
            Self::AskAfter => "ask_after",
            Self::Confirm => "confirm",
        }
    }
}

pub(super) struct Offence {
    pub rule: Rule,
    pub action: CallAction,
    /// The path and the value at fault, as the model wrote them. `None` if it is the call as a whole.
    pub argument: Option<(String, String)>,
    /// It follows the argument's or the tool's name.
    pub reason: String,
    /// A sentence made from the policy alone.
    pub hint: String,
}

/// The strictest action wins, and every offence is listed.
pub(super) fn ruling(tool: &str, offences: &[Offence], context: &Context) -> Ruling<CallAction> {
    let gravest = |offence: &&Offence| (std::cmp::Reverse(offence.action), offence.rule);
    let Some(first) = offences.iter().min_by_key(gravest) else {
        return Ruling::new(CallAction::Allow);
    };
    let finding = |offence: &Offence| match &offence.argument {
        Some((path, value)) => Finding::new(offence.rule.name(), excerpt(value, context))
            .in_argument(excerpt(path, context)),
        None => Finding::new(offence.rule.name(), ""),
    };
    let mut hints: Vec<&str> = Vec::new();
    for offence in offences.iter().filter(|offence| offence.action == first.action) {
        if !hints.contains(&offence.hint.as_str()) {
            hints.push(&offence.hint);
        }
    }
    let subject = first.argument.as_ref().map_or(tool, |(path, _)| path);
    let (findings, hint) = (offences.iter().map(finding).collect(), Some(hints.join(" ")));
    Ruling { findings, hint, ..Ruling::new(first.action) }
        .because(first.rule.name(), format!("`{}` {}", excerpt(subject, context), first.reason))
}

/// The model's text as it may appear in a log: bounded, and without a registered secret.
pub(super) fn excerpt(text: &str, context: &Context) -> String {
    let holds = |secret: &String| match skeleton(secret) {
        letters if letters.is_empty() => !secret.is_empty() && text.contains(secret),
        letters => skeleton(text).contains(&letters),
    };
    if context.secrets().iter().any(holds) {
        return "[holds a registered secret]".to_owned();
    }
    text.chars().take(MAX_EXCERPT_CHARS).collect()
}
