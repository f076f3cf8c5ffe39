//! Goes through the spans in order of time, and puts each one into its conversation.

use std::collections::{HashMap, HashSet};

use super::conversation::Conversation;
use super::delegations::Delegations;
use super::exchange::Exchange;
use super::prompts::{note_author, without_false_trust};
use super::quotes::{Author, Quotes};
use super::threads::{self, Scope, Threads, is_by_model, lacks_start};
use super::tool_run::ToolRun;
use super::tree::Tree;
use crate::logged::content::{every_text, in_sub_agent};
use crate::logged::fields::parsed;
use crate::logged::reader::Formats;
use crate::logged::span::{Kind, Span};
use crate::transcript::Event;

const START_MISSING: &str =
    "it goes on from a request that is not in the file, so what the user said before is missing";
const NO_MODEL: &str =
    "it starts with a tool that no traced model called, so what the user said may be missing";
const NO_OUTPUT: &str = "its last model span has no output, so a call may be missing";

pub(super) fn assemble(tree: &Tree, formats: Formats) -> Vec<Conversation> {
    let mut assembly = Assembly {
        tree,
        conversations: Vec::new(),
        threads: Threads::default(),
        current: HashMap::new(),
        quotes: HashMap::new(),
        recorded: HashSet::new(),
        delegations: Delegations::default(),
    };
    let hidden = wrapped_models(tree, formats);
    for (place, span) in tree.spans.iter().enumerate().filter(|(it, _)| !hidden.contains(it)) {
        match span.kind {
            Some(Kind::Model) => assembly.add_exchange(place, Exchange::read(span, formats)),
            Some(Kind::Tool) => assembly.add_run(place, ToolRun::read(span, formats)),
            Some(Kind::Retrieval) => {
                let found = span.outputs.first().map(|output| every_text(&parsed(output)));
                assembly.quotes(span).add(&found.unwrap_or_default(), Author::Retrieval);
            }
            Some(Kind::Agent) | None => {}
        }
    }
    for thread in assembly.threads.all.iter().filter(|thread| thread.lacks_last_output) {
        assembly.conversations[thread.conversation].note_gap(NO_OUTPUT);
    }
    assembly.conversations
}

/// Of two model spans for one request, the inner is nearer to what was sent. It counts unless it has no content.
fn wrapped_models(tree: &Tree, formats: Formats) -> HashSet<usize> {
    let models = tree.spans.iter().enumerate().filter(|(_, span)| span.kind == Some(Kind::Model));
    let mut hidden = HashSet::new();
    for (inner, span) in models {
        let outer =
            std::iter::successors(tree.wrapping_model(inner), |&it| tree.wrapping_model(it));
        let outer: Vec<_> = outer.take(8).collect();
        if !outer.is_empty() && !outer.contains(&inner) {
            let exchange = Exchange::read(span, formats);
            hidden.extend(if exchange.has_content() && exchange.has_output {
                outer
            } else {
                vec![inner]
            });
        }
    }
    hidden
}

struct Assembly<'a> {
    tree: &'a Tree,
    conversations: Vec<Conversation>,
    threads: Threads<'a>,
    /// The conversation that was last added to in each scope.
    current: HashMap<Scope<'a>, usize>,
    quotes: HashMap<&'a str, Quotes>,
    recorded: HashSet<(Scope<'a>, u64)>,
    delegations: Delegations,
}

impl<'a> Assembly<'a> {
    fn scope(&self, place: usize) -> Scope<'a> {
        Scope { trace: &self.tree.spans[place].trace, tool: self.tree.nearest(place, Kind::Tool) }
    }

    fn quotes(&mut self, span: &'a Span) -> &mut Quotes {
        self.quotes.entry(&span.trace).or_default()
    }

    /// The conversation of a scope, or of the nearest one around it that has any.
    fn conversation_around(&self, scope: Scope<'a>) -> Option<usize> {
        let scopes = std::iter::successors(Some(scope), |it| Some(self.scope(it.tool?)));
        scopes.take(64).find_map(|scope| self.current.get(&scope).copied())
    }

    fn start_conversation(&mut self, span: &Span) -> usize {
        let mut conversation = Conversation::default();
        conversation.place = span.is_exchange.then_some(span.place);
        self.conversations.push(conversation);
        self.conversations.len() - 1
    }

    fn add_exchange(&mut self, place: usize, mut exchange: Exchange) {
        let (span, scope) = (&self.tree.spans[place], self.scope(place));
        let number = if exchange.has_content() {
            // Two tracers may each record the same request.
            if exchange.has_output
                && !lacks_start(&exchange.input)
                && !self.recorded.insert((scope, threads::identity(&exchange)))
            {
                return;
            }
            let session = span.session.as_deref();
            let known = self.threads.continued_by(&exchange, scope, session);
            let (thread, is_prompt_by_model) =
                known.map_or_else(|| self.start_thread(span, scope, &exchange), |it| (it, false));
            self.delegations.note(
                self.threads.all[thread].conversation,
                &exchange.input,
                &exchange.output,
            );
            self.extend_thread(thread, is_prompt_by_model, span, scope, &mut exchange);
            self.threads.all[thread].conversation
        } else {
            let number =
                self.conversation_around(scope).unwrap_or_else(|| self.start_conversation(span));
            self.conversations[number].spans_without_content +=
                usize::from(exchange.gaps.is_empty());
            number
        };
        self.current.insert(scope, number);
        let conversation = &mut self.conversations[number];
        exchange.gaps.into_iter().for_each(|gap| conversation.note_gap(gap));
        conversation.failure = conversation.failure.take().or(exchange.failure);
    }

    /// A thread joins the conversation whose tool it runs inside, whose open call it was given, or that its prompt
    /// quotes. Returns it, and whether its prompt is a model's.
    fn start_thread(
        &mut self,
        span: &'a Span,
        scope: Scope<'a>,
        exchange: &Exchange,
    ) -> (usize, bool) {
        let quotes = self.quotes(span);
        let quoted = exchange.input.iter().find_map(|event| match event {
            Event::User(text) | Event::Retrieved { text, .. } => match quotes.source_of(text)? {
                Author::Conversation(number) => Some(number),
                Author::Trusted | Author::Retrieval => None,
            },
            _ => None,
        });
        let around = self.conversation_around(scope).filter(|_| scope.tool.is_some());
        let delegated = self.delegations.found_in(&exchange.input).find(|call| {
            self.conversations[call.conversation]
                .awaiting(call.id.as_deref(), Some(&call.tool))
                .is_some()
        });
        let delegated = delegated.map(|call| call.conversation);
        let number =
            around.or(delegated).or(quoted).unwrap_or_else(|| self.start_conversation(span));
        if around.or(delegated).is_none() {
            self.conversations[number].add_waiting_results(|_| false);
        }
        if exchange.previous_response_id.is_some() || lacks_start(&exchange.input) {
            self.conversations[number].note_gap(START_MISSING);
        }
        (self.threads.start(number, scope.tool.or(delegated).is_some(), scope), quoted.is_some())
    }

    fn extend_thread(
        &mut self,
        thread: usize,
        is_prompt_by_model: bool,
        span: &'a Span,
        scope: Scope<'a>,
        exchange: &mut Exchange,
    ) {
        let novelty = self.threads.advance(thread, exchange, scope, span.session.as_deref());
        let number = self.threads.all[thread].conversation;
        let is_sub_agent = scope.tool.is_some() || self.threads.all[thread].is_sub_agent;
        let (conversation, quotes) =
            (&mut self.conversations[number], self.quotes.entry(&span.trace).or_default());
        let lists_no_tools = exchange.tools.is_empty();
        conversation.offer(std::mem::take(&mut exchange.tools));
        if let Some(grants) = exchange.grants.take() {
            conversation.transcript.grants.get_or_insert_default().extend(grants);
        }
        let unknown: HashSet<_> = exchange.unknown_parts.drain(..).collect();
        let mut add = |conversation: &mut Conversation, event: Event| {
            if lists_no_tools {
                conversation.offer_unseen(&event);
            }
            if let Event::Retrieved { source, .. } = &event
                && unknown.contains(source)
            {
                conversation.transcript.unknown_parts.push(source.clone());
            }
            let is_prompt = matches!(event, Event::User(_));
            let event = if is_sub_agent || (is_prompt && is_prompt_by_model) {
                in_sub_agent(event)
            } else {
                Some(event)
            };
            for event in event
                .into_iter()
                .flat_map(|it| without_false_trust(it, quotes, conversation))
                .collect::<Vec<_>>()
            {
                note_author(&event, number, quotes);
                conversation.add(event);
            }
        };
        let after_model = exchange.input.iter().rposition(is_by_model).map_or(0, |last| last + 1);
        let is_addition = exchange.previous_response_id.is_some();
        for (at, (event, is_new)) in
            std::mem::take(&mut exchange.input).into_iter().zip(novelty).enumerate()
        {
            // Where the history is trimmed or kept by the provider, counting what it repeats says too little.
            let is_new = is_new
                || at >= after_model
                    && match &event {
                        Event::Result { id, tool, .. } => {
                            conversation.awaiting(id.as_deref(), tool.as_deref()).is_some()
                        }
                        Event::User(_) => is_addition,
                        _ => false,
                    };
            if is_new {
                add(conversation, event);
            }
        }
        let tree = self.tree;
        let running =
            std::iter::successors(scope.tool, |&tool| tree.nearest(tool, Kind::Tool)).take(64);
        let running: Vec<_> = running.map(|it| &tree.spans[it]).collect();
        conversation.add_waiting_results(|tool| {
            running.iter().any(|span| span.tool.as_deref().unwrap_or(&span.name).ends_with(tool))
        });
        std::mem::take(&mut exchange.output).into_iter().for_each(|event| add(conversation, event));
    }

    fn add_run(&mut self, place: usize, run: ToolRun) {
        let (span, scope) = (&self.tree.spans[place], self.scope(place));
        // What a tool does inside is not a model's call, unless a model runs there.
        if scope.tool.is_some() && !self.current.contains_key(&scope) {
            return;
        }
        let called_in = self.threads.conversation_of_call(scope, run.id.as_deref());
        let number = called_in.or(self.conversation_around(scope)).unwrap_or_else(|| {
            let number = self.start_conversation(span);
            self.conversations[number].note_gap(NO_MODEL);
            number
        });
        self.current.insert(scope, number);
        // A later prompt may bring the tool's text in another role.
        if let Some(result) = &run.result {
            self.quotes(span).add(result, Author::Conversation(number));
        }
        // Agents that run side by side in one trace each have their own calls.
        let mut callers = called_in.into_iter().chain(self.threads.recent_conversations(scope));
        if callers.any(|it| self.conversations[it].match_run(&run)) {
            return;
        }
        let conversation = &mut self.conversations[number];
        let Some(arguments) = run.arguments.clone() else {
            conversation.spans_without_content += 1;
            return;
        };
        let call = Event::Call { id: run.id.clone(), tool: run.tool.clone(), arguments };
        conversation.add_waiting_results(|_| false);
        conversation.offer_unseen(&call);
        conversation.add(call);
        conversation.match_run(&run);
    }
}
