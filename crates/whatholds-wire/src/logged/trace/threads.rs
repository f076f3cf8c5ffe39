//! Finds which earlier request a model span continues, and what is new in it. A thread is the history of one
//! agent. A conversation has one, and one more for each sub-agent.

use std::collections::HashMap;

use super::exchange::Exchange;
use super::quotes::hash;
use crate::transcript::Event;

/// An id of this length is random, so it names one call in the whole file.
const UNIQUE_ID_BYTES: usize = 16;

/// How many threads with the same history are compared with a span.
const MAX_COMPARED: usize = 64;

/// Where a model span stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope<'a> {
    pub trace: &'a str,
    /// The tool span that it runs inside, as a sub-agent's does.
    pub tool: Option<usize>,
}

pub(super) struct Thread<'a> {
    pub conversation: usize,
    pub is_sub_agent: bool,
    pub lacks_last_output: bool,
    session: Option<&'a str>,
    scope: Scope<'a>,
    /// The key of its latest input.
    history: u64,
    /// How often each event has been added.
    counts: HashMap<u64, usize>,
}

#[derive(Default)]
pub(super) struct Threads<'a> {
    pub all: Vec<Thread<'a>>,
    by_response: HashMap<String, usize>,
    by_history: HashMap<(Option<Scope<'a>>, u64), Vec<usize>>,
    by_call: HashMap<(Option<Scope<'a>>, String), usize>,
    by_whole_call: HashMap<u64, Vec<usize>>,
    /// The thread of each exchange, in order.
    in_scope: HashMap<Scope<'a>, Vec<usize>>,
    latest_in_session: HashMap<&'a str, usize>,
}

impl<'a> Threads<'a> {
    pub fn continued_by(
        &self,
        exchange: &Exchange,
        scope: Scope<'a>,
        session: Option<&str>,
    ) -> Option<usize> {
        let by_response = || self.by_response.get(exchange.previous_response_id.as_ref()?).copied();
        let input = &exchange.input;
        let is_addition = || exchange.previous_response_id.is_some() || lacks_start(input);
        let in_session = || self.latest_in_session.get(session?);
        let latest =
            || self.in_scope.get(&scope).and_then(|all| all.last()).or_else(in_session).copied();
        by_response()
            .or_else(|| self.with_history(input, Some(scope), session))
            .or_else(|| self.with_call(input, Some(scope)))
            .or_else(|| self.with_history(input, None, session).filter(|_| scope.tool.is_none()))
            .or_else(|| self.with_call(input, None))
            .or_else(|| self.with_known_turn(input, session))
            .or_else(|| is_addition().then(latest)?)
    }

    /// The thread whose latest input is the longest start of this one, and whose answer comes next in it.
    fn with_history(
        &self,
        input: &[Event],
        scope: Option<Scope<'a>>,
        session: Option<&str>,
    ) -> Option<usize> {
        let said: Vec<_> = input.iter().filter(|event| is_history(event)).collect();
        history_keys(input).iter().enumerate().rev().find_map(|(last, &key)| {
            let fits = |&&number: &&usize| {
                let thread = &self.all[number];
                let is_other_session =
                    session.zip(thread.session).is_some_and(|(one, other)| one != other);
                let follows = match said.get(last + 1) {
                    // The same request again is another try only if the first had no answer.
                    None => thread.lacks_last_output && scope.is_some(),
                    Some(next) if scope.is_some() => is_by_model(next),
                    Some(next) => {
                        is_by_model(next)
                            && !is_other_session
                            && thread.counts.contains_key(&key_of(next))
                    }
                };
                thread.history == key && follows
            };
            self.by_history.get(&(scope, key))?.iter().rev().take(MAX_COMPARED).find(fits).copied()
        })
    }

    /// For a history that was trimmed, edited or branched: a thread that has had its first message and one of its
    /// calls, id and arguments alike, or else one of its answers in the same session.
    fn with_known_turn(&self, input: &[Event], session: Option<&str>) -> Option<usize> {
        let first =
            input.iter().find(|event| matches!(event, Event::User(_) | Event::Call { .. }))?;
        let has = |number: usize, event| self.all[number].counts.contains_key(&key_of(event));
        let fits = |&&number: &&usize| {
            has(number, first)
                && self.all[number].session.zip(session).is_none_or(|(one, other)| one == other)
        };
        let calls = input.iter().rev().filter(|event| matches!(event, Event::Call { .. }));
        let mut makers = calls.filter_map(|call| self.by_whole_call.get(&whole_key(call)));
        let in_session = || {
            let latest = *self.latest_in_session.get(session?)?;
            input.iter().any(|event| is_by_model(event) && has(latest, event)).then_some(latest)
        };
        makers
            .find_map(|threads| threads.iter().rev().take(MAX_COMPARED).find(fits))
            .copied()
            .or_else(in_session)
    }

    fn with_call(&self, input: &[Event], scope: Option<Scope<'a>>) -> Option<usize> {
        let mut ids = input.iter().rev().filter_map(id_of);
        ids.find_map(|id| self.by_call.get(&(scope, id.clone()))).copied()
    }

    pub fn conversation_of_call(&self, scope: Scope<'a>, id: Option<&str>) -> Option<usize> {
        let holder = |scope| self.by_call.get(&(scope, id?.to_owned()));
        holder(Some(scope)).or_else(|| holder(None)).map(|&number| self.all[number].conversation)
    }

    /// The conversations of a scope's threads, the latest first.
    pub fn recent_conversations(&self, scope: Scope<'a>) -> Vec<usize> {
        let threads = self.in_scope.get(&scope).into_iter().flatten().rev().take(MAX_COMPARED);
        threads.map(|&number| self.all[number].conversation).collect()
    }

    pub fn start(&mut self, conversation: usize, is_sub_agent: bool, scope: Scope<'a>) -> usize {
        let (counts, session) = (HashMap::new(), None);
        self.all.push(Thread {
            conversation,
            is_sub_agent,
            lacks_last_output: false,
            session,
            scope,
            history: 0,
            counts,
        });
        self.all.len() - 1
    }

    /// Makes an exchange the thread's latest, and returns for each event of its input whether it is new.
    pub fn advance(
        &mut self,
        number: usize,
        exchange: &Exchange,
        scope: Scope<'a>,
        session: Option<&'a str>,
    ) -> Vec<bool> {
        let thread = &mut self.all[number];
        for key in [(Some(thread.scope), thread.history), (None, thread.history)] {
            let holders = self.by_history.entry(key).or_default();
            if let Some(at) = holders.iter().rev().take(MAX_COMPARED).position(|&it| it == number) {
                holders.remove(holders.len() - 1 - at);
            }
        }
        (thread.scope, thread.session) = (scope, session.or(thread.session));
        thread.lacks_last_output = !exchange.has_output;
        thread.history = history_keys(&exchange.input).pop().unwrap_or_default();
        for scope in [Some(scope), None] {
            self.by_history.entry((scope, thread.history)).or_default().push(number);
        }
        for id in exchange.output.iter().filter_map(id_of) {
            self.by_call.insert((Some(scope), id.clone()), number);
            self.by_call
                .extend((id.len() >= UNIQUE_ID_BYTES).then(|| ((None, id.clone()), number)));
        }
        for call in exchange.output.iter().filter(|event| matches!(event, Event::Call { .. })) {
            self.by_whole_call.entry(whole_key(call)).or_default().push(number);
        }
        self.by_response.extend(exchange.response_id.clone().map(|id| (id, number)));
        self.in_scope.entry(scope).or_default().push(number);
        self.latest_in_session
            .extend(session.filter(|_| !thread.is_sub_agent).map(|it| (it, number)));

        let mut in_input = HashMap::<u64, usize>::new();
        let mut is_new = |event: &Event| {
            // A framework may tidy a call's arguments in the history, or give it an id.
            let keys = keys_of(event).map(|key| {
                let count = in_input.entry(key).or_default();
                *count += 1;
                let known = thread.counts.entry(key).or_default();
                let is_beyond = *count > *known;
                *known = (*known).max(*count);
                is_beyond
            });
            keys.filter(|is_beyond| !is_beyond).count() == 0
        };
        let novelty = exchange.input.iter().map(&mut is_new).collect();
        for key in exchange.output.iter().flat_map(keys_of) {
            *thread.counts.entry(key).or_default() += 1;
        }
        novelty
    }
}

/// Whether an input starts after its conversation's beginning.
pub(super) fn lacks_start(input: &[Event]) -> bool {
    let first = input.iter().find(|event| is_history(event));
    matches!(first, None | Some(Event::Result { .. } | Event::Call { .. }))
}

pub(super) fn is_by_model(event: &Event) -> bool {
    matches!(event, Event::Answer(_) | Event::Call { .. })
}

/// The same for two spans that record one request.
pub(super) fn identity(exchange: &Exchange) -> u64 {
    let ids: Vec<_> =
        exchange.output.iter().filter_map(id_of).filter(|id| id.len() >= UNIQUE_ID_BYTES).collect();
    let output: Vec<_> = exchange.output.iter().flat_map(keys_of).collect();
    if ids.is_empty() { hash((history_keys(&exchange.input).last(), output)) } else { hash(ids) }
}

/// A system prompt may change from one request to the next.
fn is_history(event: &Event) -> bool {
    !matches!(event, Event::System(_) | Event::Offered(_))
}

/// A key for each start of the history.
fn history_keys(input: &[Event]) -> Vec<u64> {
    let step = |key: &mut u64, event| {
        *key = hash((*key, key_of(event)));
        Some(*key)
    };
    input.iter().filter(|event| is_history(event)).scan(0, step).collect()
}

fn id_of(event: &Event) -> Option<&String> {
    match event {
        Event::Call { id, .. } | Event::Result { id, .. } => id.as_ref(),
        _ => None,
    }
}

fn key_of(event: &Event) -> u64 {
    let kind = std::mem::discriminant(event);
    match event {
        Event::Call { tool, arguments, .. } => hash((kind, tool, arguments.canonical())),
        Event::Offered(tool) => hash((kind, &tool.name, tool.parameters.to_string())),
        other => hash((kind, other.text().map(|text| text.trim()))),
    }
}

fn keys_of(event: &Event) -> impl Iterator<Item = u64> {
    let by_id = id_of(event).map(|id| hash((std::mem::discriminant(event), id)));
    // Many results have the same text, and the history may shorten an old one.
    let is_known_by_id = by_id.is_some() && matches!(event, Event::Result { .. });
    by_id.into_iter().chain((!is_known_by_id).then(|| key_of(event)))
}

fn whole_key(event: &Event) -> u64 {
    hash((key_of(event), id_of(event)))
}
