//! Where a guarded value comes from, judged from the transcript alone.

use super::index::MessageIndex;
use super::sought::Sought;
use crate::kinds::{Kind, Typed};
use crate::policy::guarded::GuardedArgument;
use crate::{Context, Message, Tool};

pub(super) enum Origin {
    Trusted,
    Untrusted,
    Unknown,
}

pub(super) fn trace(guard: &GuardedArgument, value: &Typed, context: &Context) -> Origin {
    let sought = Sought::new(guard.kind, value.key.as_ref().unwrap_or(&value.written));
    if value.key.is_some() && is_trusted(guard, &sought, context) {
        Origin::Trusted
    } else if is_in_untrusted_text(&sought, &value.written, context) {
        Origin::Untrusted
    } else {
        Origin::Unknown
    }
}

fn is_trusted(guard: &GuardedArgument, sought: &Sought<'_>, context: &Context) -> bool {
    guard.trusted.contains(sought.key)
        || indexed(context).any(|(_, index)| index.trusted.mentions(sought))
        || is_in_trusted_field(sought, context)
}

/// A field vouches only for what the model had not yet handed to any tool, since a tool may echo its query
/// or return what another stored. A call counts from when it is proposed, unless it is then refused.
fn is_in_trusted_field(sought: &Sought<'_>, context: &Context) -> bool {
    let mut handed_over = 0_usize;
    indexed(context).any(|(message, index)| {
        let Some(call) = message.call() else { return false };
        if index.arguments(call).could_yield(sought) {
            handed_over =
                if message.is_refused() { handed_over.saturating_sub(1) } else { handed_over + 1 };
        }
        let rules = context.policy().settings().tools.get(call.name());
        handed_over == 0
            && rules.is_some_and(|rules| index.fields_hold(&rules.trusted_fields, sought))
    })
}

/// This only names the rule, so it may be looser than the test for trust.
fn is_in_untrusted_text(sought: &Sought<'_>, written: &str, context: &Context) -> bool {
    let spelling = written.trim().to_ascii_lowercase();
    // Digits are part of many other numbers, and the empty text is part of everything.
    let by_spelling = sought.kind != Kind::Number && !spelling.is_empty();
    let describes = |tool: &Tool| tool.description.to_ascii_lowercase().contains(&spelling);
    indexed(context).any(|(_, index)| {
        (by_spelling && index.untrusted.spells(sought, &spelling))
            || index.untrusted.mentions(sought)
    }) || (by_spelling && context.tools().iter().any(describes))
}

fn indexed(context: &Context) -> impl Iterator<Item = (&Message, &MessageIndex)> {
    context.messages().map(move |message| {
        (message, message.indexes.get_or_init(|| MessageIndex::new(message, context)))
    })
}
