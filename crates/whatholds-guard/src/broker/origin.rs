//! Where a guarded value comes from, judged from the transcript alone.

use super::index::MessageIndex;
use super::sought::Sought;
use super::summary::{Summary, messages_where, trusted_fields};
use crate::kinds::{Kind, Typed};
use crate::policy::guarded::GuardedArgument;
use crate::{Context, Message, Speaker, Tool};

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
        || messages_where(context, |all| all.may_vouch(sought, context)).any(vouches)
        || is_in_trusted_field(value, sought, context)
}

/// A field vouches only for what the model had not yet handed to any tool, since a tool may echo its query
/// or return what another stored. A call counts from when it is proposed, unless it is then refused.
fn is_in_trusted_field(value: &Typed, sought: &Sought<'_>, context: &Context) -> bool {
    let holds = |message: &Message, index: &MessageIndex| {
        message
            .call()
            .is_some_and(|call| index.fields_hold(trusted_fields(call, context), value, sought))
    };
    let in_fields = |all: &Summary| all.fields_may_hold(sought, context);
    if !messages_where(context, in_fields).any(|(message, index)| holds(message, index)) {
        return false;
    }
    let mut handed_over = 0_usize;
    for (message, index) in
        messages_where(context, |all| in_fields(all) || all.calls_may_yield(sought, context))
    {
        if message.call().is_some_and(|call| index.arguments(call).could_yield(sought)) {
            match message.speaker() {
                Speaker::Tool if message.is_refused() => {
                    handed_over = handed_over.saturating_sub(1)
                }
                // The call ran, and nothing takes that back.
                Speaker::Tool => return false,
                _ => handed_over += 1,
            }
        }
        if handed_over == 0 && holds(message, index) {
            return true;
        }
    }
    false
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
    let may_hold = |all: &Summary| all.may_hold_untrusted(sought, context);
    let is_in_message = messages_where(context, may_hold).any(|message| holds(&message));
    if !(is_in_message || (by_spelling && context.tools().iter().any(describes))) {
        return Origin::Unknown;
    }
    let suspects =
        messages_where(context, |all| all.has_unreadable_result(context) && may_hold(all));
    let source = suspects.filter(holds).find_map(unreadable);
    source.map_or(Origin::Untrusted, |call| Origin::Unreadable(call.name()))
}
