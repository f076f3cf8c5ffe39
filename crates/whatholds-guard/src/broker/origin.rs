//! Where a guarded value comes from, judged from the transcript alone.

use super::index::MessageIndex;
use super::sought::Sought;
use crate::kinds::{Kind, Typed};
use crate::policy::guarded::GuardedArgument;
use crate::{Call, Context, Message, Tool};

pub(super) enum Origin<'a> {
    Trusted,
    /// It is in a result of this tool, whose trusted fields could not be looked up.
    Unreadable(&'a str),
    Untrusted,
    Unknown,
}

pub(super) fn trace<'a>(
    guard: &GuardedArgument,
    value: &Typed,
    context: &'a Context,
) -> Origin<'a> {
    let sought = Sought::new(guard.kind.of_values(), value.key.as_ref().unwrap_or(&value.written));
    if value.key.is_some() && is_trusted(guard, value, &sought, context) {
        Origin::Trusted
    } else {
        untrusted_origin(&sought, &value.written, context)
    }
}

/// Whether an address in a text that is guarded as `links` may stand.
pub(super) fn vouches_for_link(guard: &GuardedArgument, address: &str, context: &Context) -> bool {
    let has_source = |value: &Typed| {
        let sought = value.key.as_ref().map(|key| Sought::new(Kind::Url, key));
        sought.is_some_and(|sought| is_trusted(guard, value, &sought, context))
    };
    guard.waives(&address.into()) || Kind::Url.values(address).iter().all(has_source)
}

fn is_trusted(
    guard: &GuardedArgument,
    value: &Typed,
    sought: &Sought<'_>,
    context: &Context,
) -> bool {
    let vouches = |(_, MessageIndex { trusted, .. }): (_, &MessageIndex)| {
        (trusted.mentions(sought)
            || guard.part.is_some_and(|part| trusted.mentions_as(part, sought)))
            && value.is_spelt_as_in(&trusted.texts)
    };
    guard.lists(value)
        || indexed(context).any(vouches)
        || is_in_trusted_field(value, sought, context)
}

/// A field vouches only for what the model had not yet handed to any tool, since a tool may echo its query
/// or return what another stored. A call counts from when it is proposed, unless it is then refused.
fn is_in_trusted_field(value: &Typed, sought: &Sought<'_>, context: &Context) -> bool {
    let mut handed_over = 0_usize;
    indexed(context).any(|(message, index)| {
        let Some(call) = message.call() else { return false };
        if index.arguments(call).could_yield(sought) {
            handed_over =
                if message.is_refused() { handed_over.saturating_sub(1) } else { handed_over + 1 };
        }
        handed_over == 0 && index.fields_hold(trusted_fields(call, context), value, sought)
    })
}

/// This only names the rule, so it may be looser than the test for trust.
fn untrusted_origin<'a>(sought: &Sought<'_>, written: &str, context: &'a Context) -> Origin<'a> {
    let spelling = written.trim().to_ascii_lowercase();
    // Digits are part of many other numbers, and the empty text is part of everything.
    let by_spelling = sought.kind != Kind::Number && !spelling.is_empty();
    let holds = |(_, index): &(_, &MessageIndex)| {
        (by_spelling && index.untrusted.spells(sought, &spelling))
            || index.untrusted.mentions(sought)
    };
    let unreadable = |(message, index): (&'a Message, &MessageIndex)| {
        message.call().filter(|call| index.is_unreadable(trusted_fields(call, context)))
    };
    let describes = |tool: &Tool| tool.description.to_ascii_lowercase().contains(&spelling);
    let mut sources = indexed(context).filter(holds).peekable();
    if sources.peek().is_some() || (by_spelling && context.tools().iter().any(describes)) {
        sources
            .find_map(unreadable)
            .map_or(Origin::Untrusted, |call| Origin::Unreadable(call.name()))
    } else {
        Origin::Unknown
    }
}

fn trusted_fields<'a>(call: &Call, context: &'a Context) -> &'a [String] {
    context.policy().tool(call.name()).map_or(&[], |rules| rules.trusted_fields())
}

fn indexed(context: &Context) -> impl Iterator<Item = (&Message, &MessageIndex)> {
    context.messages().map(move |message| {
        (message, message.indexes.get_or_init(|| MessageIndex::new(message, context)))
    })
}
