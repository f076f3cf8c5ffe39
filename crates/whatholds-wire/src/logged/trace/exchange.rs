//! What one model span says was sent and returned.

use serde_json::{Value, json};
use whatholds_guard::Tool;

use crate::logged::content::Speaker;
use crate::logged::fields::{Problem, below, field, first_field, has, parsed, string};
use crate::logged::reader::{Formats, Reader};
use crate::logged::span::{Span, is_recorded};
use crate::logged::stray_calls;
use crate::transcript::{Arguments, Event, Transcript};

#[derive(Default)]
pub(super) struct Exchange {
    pub input: Vec<Event>,
    pub output: Vec<Event>,
    pub tools: Vec<Tool>,
    pub grants: Option<Vec<String>>,
    pub unknown_parts: Vec<String>,
    pub has_output: bool,
    pub response_id: Option<String>,
    pub previous_response_id: Option<String>,
    /// Why a side could not be read.
    pub gaps: Vec<String>,
    /// Set if a side that could not be read holds a call.
    pub failure: Option<Problem>,
}

impl Exchange {
    pub fn read(span: &Span, formats: Formats) -> Self {
        let mut exchange = Self::default();
        let mut input = exchange.side(span, Speaker::User, formats).unwrap_or_default();
        let output = exchange.side(span, Speaker::Assistant, formats);
        exchange.has_output = output.is_some();
        let output = output.unwrap_or_default();
        let is_system = |event: &Event| matches!(event, Event::System(_));
        // A response of OpenAI's repeats its instructions.
        let (mut system, answer): (Vec<_>, Vec<_>) = output.events.into_iter().partition(is_system);
        let mut reader = Reader::new(formats);
        if let Some(prompt) = span.system.first() {
            exchange
                .gaps
                .extend(reader.system(&parsed(prompt)).err().filter(|_| !reader.lacks_content));
            system = std::mem::take(&mut reader.transcript.events);
        }
        if !input.events.iter().any(is_system) {
            input.events.splice(..0, system);
        }
        if let Some(tools) = span.tools.first() {
            exchange.gaps.extend(reader.tools(&json!({ "tools": parsed(tools) })).err());
        }
        name_anonymous_results(&mut input.events);
        exchange.gaps.extend(output.gaps);
        Self {
            input: input.events,
            output: answer,
            tools: [input.tools, output.tools, reader.transcript.tools].concat(),
            grants: input.grants,
            unknown_parts: [input.unknown_parts, output.unknown_parts].concat(),
            ..exchange
        }
    }

    /// With its content hidden, a span may still have the roles of its messages and the names of its calls.
    pub fn has_content(&self) -> bool {
        self.input.iter().chain(&self.output).any(|event| match event {
            Event::Call { arguments, .. } => *arguments != Arguments::Written(String::new()),
            Event::System(_) => false,
            other => {
                other.text().is_some_and(|text| !text.is_empty() && is_recorded(&(**text).into()))
            }
        })
    }

    /// Reads the first alternative that holds messages. Bare text comes last, as it may be a print of them.
    fn side(&mut self, span: &Span, speaker: Speaker, formats: Formats) -> Option<Transcript> {
        let is_input = speaker == Speaker::User;
        let alternatives = if is_input { &span.inputs } else { &span.outputs };
        let mut values: Vec<_> = alternatives.iter().map(parsed).collect();
        values.sort_by_key(|value| value.is_string());
        let mut problem = None;
        for value in &values {
            self.note_ids(value, is_input);
            let mut reader = Reader::new(formats);
            match read_side(value, speaker, &mut reader) {
                Ok(()) => return Some(reader.transcript),
                Err(_) if reader.lacks_content => {}
                Err(why) => problem = problem.or(Some((why, value))),
            }
        }
        let (why, value) = problem?;
        let why = match (span.is_exchange, is_input) {
            (true, _) => why,
            (false, true) => format!("the input of a model span cannot be read: {why}"),
            (false, false) => format!("the output of a model span cannot be read: {why}"),
        };
        if span.is_exchange
            || stray_calls::first_in(value).is_some()
            || (!is_input && value.as_str().is_some_and(stray_calls::is_in_text))
        {
            self.failure = Some(why);
        } else {
            self.gaps.push(why);
        }
        None
    }

    fn note_ids(&mut self, side: &Value, is_input: bool) {
        let wrapped = first_field(side, &["request", "body", "params", "response"]);
        for holder in [side, wrapped, below(side, &["response", "body"])] {
            let id = |key| string(holder, key).map(str::to_owned);
            self.previous_response_id =
                self.previous_response_id.take().or(id("previous_response_id"));
            if !is_input && has(holder, "output") {
                self.response_id = self.response_id.take().or(id("id"));
            }
        }
    }
}

fn read_side(value: &Value, speaker: Speaker, reader: &mut Reader) -> Result<(), Problem> {
    let is_input = speaker == Speaker::User;
    match value {
        Value::String(text) if is_cut_json(text, is_input) => {
            return Err("it is not whole JSON, so the exporter may have cut it short".to_owned());
        }
        Value::String(text) if stray_calls::is_in_text(text) => {
            return Err("it is text that seems to hold a call".to_owned());
        }
        Value::String(_) => return reader.parts(speaker, false, [value]),
        Value::Object(keys) if keys.is_empty() => return Err(reader.without_content("it is empty")),
        _ => reader.envelope(value)?,
    }
    let is_system = |event: &Event| matches!(event, Event::System(_));
    if reader.messages_read > 0 || !reader.transcript.events.iter().all(is_system) {
        return Ok(());
    }
    match first_field(
        value,
        if is_input { &["prompt", "prompts"] } else { &["completion", "text", "content"] },
    ) {
        Value::Null if has(field(value, "response"), "error") => Ok(()),
        Value::Null => Err("it holds no messages".to_owned()),
        text @ Value::String(_) if !is_input || has(value, "prompt") => {
            reader.parts(speaker, false, [text])
        }
        Value::Array(parts) if !parts.iter().any(|part| reader.is_message(part)) => {
            reader.parts(speaker, false, parts)
        }
        messages => reader.messages(messages),
    }
}

/// An answer may start with a bracket, so for an output it takes more.
fn is_cut_json(text: &str, is_input: bool) -> bool {
    let start: String = text.chars().filter(|it| !it.is_whitespace()).take(2).collect();
    matches!(start.as_str(), "[{" | "{\"") || (is_input && start.starts_with(['{', '[']))
}

/// A result with neither id nor tool answers the call just before it, if that is its turn's only one.
fn name_anonymous_results(events: &mut [Event]) {
    let (mut calls_in_turn, mut last) = (0, None);
    for event in events {
        match event {
            Event::Call { id, tool, .. } => {
                (calls_in_turn, last) = (calls_in_turn + 1, Some((id.clone(), tool.clone())))
            }
            Event::Result { id: id @ None, tool: tool @ None, .. } if calls_in_turn == 1 => {
                (*id, *tool) = last.take().map_or((None, None), |(id, tool)| (id, Some(tool)));
                calls_in_turn = 0;
            }
            _ => calls_in_turn = 0,
        }
    }
}
