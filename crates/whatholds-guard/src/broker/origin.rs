//! Where a guarded value comes from, judged from the transcript alone.

use super::guarded::GuardedArgument;
use super::index::MessageIndex;
use super::kinds::Typed;
use crate::policy::settings::Kind;
use crate::{Context, Message};

pub(super) enum Origin {
    Trusted,
    Untrusted,
    Unknown,
}

pub(super) fn trace(guard: &GuardedArgument, value: &Typed, context: &Context) -> Origin {
    if value.key.as_ref().is_some_and(|key| is_trusted(guard, key, context)) {
        Origin::Trusted
    } else if is_in_untrusted_text(guard.kind, value, context) {
        Origin::Untrusted
    } else {
        Origin::Unknown
    }
}

fn is_trusted(guard: &GuardedArgument, key: &str, context: &Context) -> bool {
    guard.trusted.contains(key)
        || indexed(context).any(|(_, index)| index.trusted.mentions(guard.kind, key))
        || is_in_trusted_field(guard.kind, key, context)
}

/// A field vouches only for what the model had not yet handed to any tool, since a tool may echo its query
/// or return what another stored. A call counts from when it is proposed, unless it is then refused.
fn is_in_trusted_field(kind: Kind, key: &str, context: &Context) -> bool {
    let mut handed_over = 0_usize;
    indexed(context).any(|(message, index)| {
        let Some(call) = message.call() else { return false };
        if index.arguments(call).could_yield(kind, key) {
            handed_over =
                if message.is_refused() { handed_over.saturating_sub(1) } else { handed_over + 1 };
        }
        handed_over == 0 && index.fields(message, context).holds(kind, key)
    })
}

/// This only names the rule, so it may be looser than the test for trust.
fn is_in_untrusted_text(kind: Kind, value: &Typed, context: &Context) -> bool {
    let spelling = value.written.trim().to_ascii_lowercase();
    // Digits are part of many other numbers, and the empty text is part of everything.
    let by_spelling = kind != Kind::Number && !spelling.is_empty();
    let describes = |tool: &crate::Tool| tool.description.to_ascii_lowercase().contains(&spelling);
    indexed(context).any(|(_, index)| {
        (by_spelling && index.untrusted.spells(&spelling))
            || value.key.as_ref().is_some_and(|key| index.untrusted.mentions(kind, key))
    }) || (by_spelling && context.tools().iter().any(describes))
}

fn indexed(context: &Context) -> impl Iterator<Item = (&Message, &MessageIndex)> {
    context.messages().map(move |message| {
        (message, &**message.broker_index.get_or_init(|| MessageIndex::new(message, context)))
    })
}
