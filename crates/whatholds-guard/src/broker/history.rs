//! What the conversation has done so far: how often each tool was called, and which labels were read.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::delimiters;
use crate::carryover::Carryover;
use crate::message::WITHHELD_NOTICE;
use crate::message_list::Block;
use crate::policy::tool_rules::{UNTRUSTED, WHOLE_RESULT};
use crate::{Context, Message, Policy, Speaker};

impl Carryover {
    /// The worst that a lost transcript could have held: every label is read, and every `max_calls` is used up.
    pub fn of_unknown_history(policy: &Policy) -> Self {
        let calls =
            policy.tools().filter_map(|(name, rules)| Some((name.to_owned(), rules.max_calls()?)));
        let labels = policy.tools().flat_map(|(_, rules)| rules.labels()).map(String::as_str);
        Self {
            calls: calls.collect(),
            labels: labels.chain([UNTRUSTED]).map(str::to_owned).collect(),
        }
    }
}

/// All that counts, with what the request carries.
pub(crate) fn so_far(context: &Context) -> Carryover {
    let mut total = in_transcript(context);
    total.add(&context.request.carried);
    total
}

/// A call counts from when it is proposed until it is refused. A label counts once its read is delivered.
pub(crate) fn in_transcript(context: &Context) -> Carryover {
    let blocks = &context.messages.blocks;
    let counted = blocks.iter().rposition(|block| after(block).get().is_some());
    let mut tally =
        counted.and_then(|last| after(&blocks[last]).get()).cloned().unwrap_or_default();
    for block in blocks.iter().skip(counted.map_or(0, |last| last + 1)) {
        block.messages.iter().for_each(|message| tally.add(message, context));
        after(block).get_or_init(|| tally.clone());
    }
    context.messages.tail.iter().for_each(|message| tally.add(message, context));
    let Tally { mut done, waiting } = tally;
    waiting.iter().for_each(|(tool, &calls)| count(&mut done, tool, calls, context));
    done
}

#[derive(Clone, Default)]
struct Tally {
    done: Carryover,
    /// How many calls to each of the policy's tools have no result yet.
    waiting: BTreeMap<String, usize>,
}

/// The tally of all messages up to a block's end.
fn after(block: &Block) -> &OnceLock<Tally> {
    block.indexes.get_or_init(OnceLock::new)
}

impl Tally {
    fn add(&mut self, message: &Message, context: &Context) {
        let Self { done, waiting } = self;
        match (message.speaker(), message.call().map(|call| call.name())) {
            (Speaker::Assistant, Some(tool)) if context.policy().tool(tool).is_some() => {
                increase(waiting, tool, 1);
            }
            (Speaker::Tool, Some(tool)) => {
                waiting
                    .get_mut(tool)
                    .into_iter()
                    .for_each(|count| *count = count.saturating_sub(1));
                if !message.is_refused() {
                    count(done, tool, 1, context);
                }
                read(done, message, labels_of(tool, context));
            }
            // It could be the result of any call that waits for one.
            (Speaker::Tool, None) => {
                let tools = waiting.iter().filter(|(_, count)| **count > 0);
                let labels = tools.flat_map(|(tool, _)| labels_of(tool, context));
                read(done, message, labels.chain([UNTRUSTED]));
            }
            _ => {}
        }
        if has_retrieved_text(message, context) {
            read(done, message, [UNTRUSTED]);
        }
    }
}

fn increase(counts: &mut BTreeMap<String, usize>, tool: &str, by: usize) {
    match counts.get_mut(tool) {
        Some(count) => *count += by,
        None => drop(counts.insert(tool.to_owned(), by)),
    }
}

/// Names that the policy lacks are the model's own text, which a carryover must not hold.
fn count(done: &mut Carryover, tool: &str, calls: usize, context: &Context) {
    if calls > 0 && context.policy().tool(tool).is_some() {
        increase(&mut done.calls, tool, calls);
    }
}

fn read<'a>(done: &mut Carryover, message: &Message, labels: impl IntoIterator<Item = &'a str>) {
    if !message.is_refused() && message.delivered() != Some(WITHHELD_NOTICE) {
        done.labels.extend(labels.into_iter().map(str::to_owned));
    }
}

fn labels_of<'a>(tool: &str, context: &'a Context) -> impl Iterator<Item = &'a str> + use<'a> {
    let rules = context.policy().tool(tool);
    let is_trusted =
        rules.is_some_and(|rules| rules.trusted_fields.iter().any(|field| field == WHOLE_RESULT));
    let own = rules.into_iter().flat_map(|rules| &rules.labels).map(String::as_str);
    own.chain((!is_trusted).then_some(UNTRUSTED))
}

fn has_retrieved_text(message: &Message, context: &Context) -> bool {
    let pairs = &context.policy().settings().trust.untrusted_between.value;
    message.is_marked_untrusted()
        || (matches!(message.speaker(), Speaker::System | Speaker::User)
            && !delimiters::split(&message.text, pairs).1.is_empty())
}
