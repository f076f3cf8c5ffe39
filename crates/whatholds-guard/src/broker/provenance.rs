//! The offences of arguments that the schema lacks, and of guarded values with no trusted source.

use std::cell::Cell;

use super::arguments::{Arguments, MAX_VALUES};
use super::offence::{Offence, Rule};
use super::origin::{self, Origin};
use crate::egress::strange_links;
use crate::kinds::{Kind, Typed};
use crate::policy::guarded::GuardedArgument;
use crate::policy::tool_rules::{OnUntrusted, ToolRules};
use crate::{CallAction, Context};

/// `None` if there is more to check than the limits allow.
pub(super) fn offences(
    arguments: &Arguments<'_>,
    rules: &ToolRules,
    context: &Context,
) -> Option<Vec<Offence>> {
    let unknown = arguments.unknown.iter().map(|argument| Offence {
        rule: Rule::UnknownArgument,
        action: CallAction::Deny,
        argument: Some(argument.clone()),
        reason: "is not in the tool's schema".to_owned(),
        hint: "Give only the arguments that the tool's schema lists.".to_owned(),
    });
    let mut offences: Vec<Offence> = unknown.collect();
    let asks = rules.on_untrusted == OnUntrusted::Ask;
    let action = if asks { CallAction::Ask } else { CallAction::Deny };
    for found in &arguments.guarded {
        let origin = origin::trace(found.guard, &found.value, context);
        if !matches!(origin, Origin::Trusted) {
            offences.push(unvouched(
                origin,
                action,
                found.guard,
                &found.path,
                &found.value.written,
            ));
        }
    }
    let looks = Cell::new(0);
    for (path, guard, text) in &arguments.texts {
        let is_trusted = |address: &str| {
            looks.set(looks.get() + 1);
            looks.get() <= MAX_VALUES && origin::vouches_for_link(guard, address, context)
        };
        let allow = &context.policy().settings().egress.allow.value;
        let links = strange_links(text, allow, &is_trusted)?;
        if looks.get() > MAX_VALUES || offences.len() + links.len() > MAX_VALUES {
            return None;
        }
        for link in links {
            let value = Kind::Url.values(link).pop().unwrap_or_else(|| Typed::new(link, None));
            offences.push(unvouched(
                origin::trace(guard, &value, context),
                action,
                guard,
                path,
                link,
            ));
        }
    }
    Some(offences)
}

fn unvouched(
    origin: Origin<'_>,
    action: CallAction,
    guard: &GuardedArgument,
    path: &str,
    value: &str,
) -> Offence {
    let (rule, reason) = match origin {
        Origin::Untrusted => (Rule::UntrustedOrigin, "has a value from untrusted text".to_owned()),
        Origin::Unreadable(tool) => (
            Rule::UnreadableResult,
            format!(
                "has a value from a result of `{tool}` that could not be parsed as JSON, YAML or a Python literal, so its trusted fields do not count"
            ),
        ),
        // A trusted link is at fault where the text around it could lead a client elsewhere.
        Origin::Unknown | Origin::Trusted => {
            (Rule::UnknownOrigin, "has a value from no trusted source".to_owned())
        }
    };
    let subject = if guard.kind == Kind::Links { "Each link in " } else { "" };
    let waiver = guard.trusted_if.as_ref().map(|condition| format!(", or be {condition}"));
    let hint = format!(
        "{subject}`{}` must come from the user or a trusted source{}.",
        guard.path,
        waiver.unwrap_or_default()
    );
    Offence { rule, action, argument: Some((path.to_owned(), value.to_owned())), reason, hint }
}
