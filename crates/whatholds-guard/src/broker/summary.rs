//! What the broker works out once for many messages, so that a call in a long transcript need not look at each.
//! A summary may say that a value could be there when it is not, but never the reverse.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::grams::Grams;
use super::index::MessageIndex;
use super::prose::{KeysByKind, Prose};
use super::sought::Sought;
use super::written::WrittenInMany;
use crate::message_list::Block;
use crate::{Call, Context, Message};

/// So many blocks share a summary of their own.
const GROUP_BLOCKS: usize = 16;

#[derive(Default)]
pub(super) struct Summary {
    messages: Vec<Arc<Message>>,
    trusted: OnceLock<Grams>,
    untrusted: OnceLock<Grams>,
    field_keys: KeysByKind,
    written: OnceLock<WrittenInMany>,
    has_unreadable: OnceLock<bool>,
}

struct OfGroup(Summary);

/// The messages in order, but for those that a summary rules out.
pub(super) fn messages_where(
    context: &Context,
    may_matter: impl Fn(&Summary) -> bool + Copy,
) -> impl Iterator<Item = (&Message, &MessageIndex)> {
    let in_group = move |blocks: &&[Arc<Block>]| {
        let last = blocks.get(GROUP_BLOCKS - 1);
        last.is_none_or(|last| {
            may_matter(&last.indexes.get_or_init(|| OfGroup(Summary::of(blocks))).0)
        })
    };
    let in_block = move |block: &&Arc<Block>| {
        may_matter(block.indexes.get_or_init(|| Summary::of(std::slice::from_ref(block))))
    };
    let blocks =
        context.messages.blocks.chunks(GROUP_BLOCKS).filter(in_group).flatten().filter(in_block);
    let messages = blocks.flat_map(|block| &block.messages).chain(&context.messages.tail);
    messages.map(move |message| (&**message, index_of(message, context)))
}

fn index_of<'a>(message: &'a Message, context: &Context) -> &'a MessageIndex {
    message.indexes.get_or_init(|| MessageIndex::new(message, context))
}

pub(super) fn trusted_fields<'a>(call: &Call, context: &'a Context) -> &'a [String] {
    context.policy().tool(call.name()).map_or(&[], |rules| rules.trusted_fields())
}

impl Summary {
    fn of(blocks: &[Arc<Block>]) -> Self {
        let messages = blocks.iter().flat_map(|block| &block.messages).cloned().collect();
        Self { messages, ..Self::default() }
    }

    pub fn may_vouch(&self, sought: &Sought<'_>, context: &Context) -> bool {
        let grams = self.trusted.get_or_init(|| self.grams(context, |index| &index.trusted));
        grams.may_hold(sought.anchor.needle())
    }

    pub fn may_hold_untrusted(&self, sought: &Sought<'_>, context: &Context) -> bool {
        let grams = self.untrusted.get_or_init(|| self.grams(context, |index| &index.untrusted));
        grams.may_hold(sought.anchor.needle())
    }

    pub fn fields_may_hold(&self, sought: &Sought<'_>, context: &Context) -> bool {
        self.field_keys.contains(sought, || {
            let keys = |(call, index): (_, &MessageIndex)| {
                index.keys_in_fields(trusted_fields(call, context), sought.kind)
            };
            self.calls(context).flat_map(keys).collect::<HashSet<_>>()
        })
    }

    pub fn calls_may_yield(&self, sought: &Sought<'_>, context: &Context) -> bool {
        let each =
            || self.calls(context).map(|(call, index)| index.arguments(call)).collect::<Vec<_>>();
        self.written.get_or_init(|| WrittenInMany::new(&each())).may_yield(sought)
    }

    pub fn has_unreadable_result(&self, context: &Context) -> bool {
        *self.has_unreadable.get_or_init(|| {
            self.calls(context)
                .any(|(call, index)| index.is_unreadable(trusted_fields(call, context)))
        })
    }

    fn grams(&self, context: &Context, prose: fn(&MessageIndex) -> &Prose) -> Grams {
        Grams::of(self.messages.iter().map(|message| prose(index_of(message, context)).squeezed()))
    }

    fn calls(&self, context: &Context) -> impl Iterator<Item = (&Call, &MessageIndex)> {
        self.messages.iter().filter_map(move |it| Some((it.call()?, index_of(it, context))))
    }
}
