//! What a format of logs must tell, and the reader that asks each format in turn.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value};
use whatholds_guard::Tool;

use super::content::{self, ATTACHED_PARTS, Speaker, TEXT_PARTS};
use super::fields::{Problem, type_of};
use super::program_text;
use super::span::Span;
use super::stray_calls;
use crate::transcript::{Event, Transcript};

pub(super) type Formats = &'static [&'static dyn Format];

/// What a part of a message comes to, or `None` if it is not this format's.
pub(super) type Part = Option<Result<Vec<Event>, Problem>>;

/// One way of writing logs. It implements the methods for the things that it has, since formats nest: one
/// exporter's spans hold another convention's attributes, which hold a third's messages.
pub(super) trait Format: Sync {
    /// The conversations of a log that has a layout of its own.
    fn runs(&self, _log: &Value, _: &Path, _: Formats) -> Option<Vec<Result<Transcript, Problem>>> {
        None
    }

    /// A quicker way to the one conversation of a file.
    fn run_in_text(&self, _text: &str, _: &Path) -> Option<Transcript> {
        None
    }

    /// The spans of an export.
    fn spans(&self, _export: &Value) -> Option<Vec<Span>> {
        None
    }

    /// Adds to a span what its attributes and events say.
    fn describe(&self, _: &mut Span) {}

    /// The conversation that starts at this line of a log.
    fn conversation_from(&self, _line: &Value) -> Option<String> {
        None
    }

    fn is_message(&self, _: &Value) -> bool {
        false
    }

    /// Reads a value for which [`Format::is_message`] holds.
    fn message(&self, _: &Value, _: &mut Reader) -> Result<(), Problem> {
        Ok(())
    }

    /// Reads a part of a message's content that is not plain text.
    fn part(&self, _: &Value) -> Part {
        None
    }
}

/// Gathers one transcript.
pub(super) struct Reader {
    formats: Formats,
    pub transcript: Transcript,
    /// The tools that are defined in a namespace, by it and their name.
    pub grouped_tools: HashMap<(String, String), Tool>,
    /// What a format keeps from one line of a log to the next.
    pub notes: HashMap<String, Value>,
    /// Lines that no model read, by their type. A call in one must also be among the messages.
    pub bookkeeping: Map<String, Value>,
    pub messages_read: usize,
    /// Whether reading failed because a text was left out of the log.
    pub lacks_content: bool,
    /// Whether the application writes this log as it goes, so that one damaged line need not lose the rest.
    pub is_session_log: bool,
}

impl Reader {
    pub fn new(formats: Formats) -> Self {
        Self {
            formats,
            transcript: Transcript::default(),
            grouped_tools: HashMap::new(),
            notes: HashMap::new(),
            bookkeeping: Map::new(),
            messages_read: 0,
            lacks_content: false,
            is_session_log: false,
        }
    }

    pub fn is_message(&self, value: &Value) -> bool {
        value.get("messages").is_none() && self.formats.iter().any(|it| it.is_message(value))
    }

    pub fn message(&mut self, value: &Value) -> Result<(), Problem> {
        let format = self.formats.iter().find(|format| format.is_message(value));
        self.messages_read += 1;
        format.ok_or("it has no `role`, and no `type` that replay knows")?.message(value, self)
    }

    pub fn push(&mut self, event: Event) {
        self.transcript.events.push(event);
    }

    /// Reads something, and then rewrites or drops each event that it added.
    pub fn mapping(
        &mut self,
        change: impl FnMut(Event) -> Option<Event>,
        read: impl FnOnce(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let start = self.transcript.events.len();
        let outcome = read(self);
        let added = self.transcript.events.split_off(start);
        self.transcript.events.extend(added.into_iter().filter_map(change));
        outcome
    }

    pub fn pass_over(&mut self, line: &Value) {
        if stray_calls::first_in(line).is_some() {
            let lines = self.bookkeeping.entry(type_of(line)).or_insert(Value::Array(Vec::new()));
            lines.as_array_mut().into_iter().for_each(|lines| lines.push(line.clone()));
        }
    }

    pub fn without_content(&mut self, problem: &str) -> Problem {
        self.lacks_content = true;
        problem.to_owned()
    }

    /// Adds what a speaker said. Neighbouring texts are joined, so that a delimiter or a link may span parts.
    pub fn parts<'a>(
        &mut self,
        speaker: Speaker,
        mut is_untrusted: bool,
        parts: impl IntoIterator<Item = &'a Value>,
    ) -> Result<(), Problem> {
        let mut said = Vec::new();
        for part in parts {
            let is_marked = is_untrusted || content::is_marked_untrusted(part);
            let text = content::text_of(part);
            let as_user = text.filter(|_| speaker == Speaker::User);
            let source = as_user.and_then(program_text::source_of);
            is_untrusted |= as_user.is_some_and(program_text::introduces_others);
            let events = match text {
                Some(text) if speaker != Speaker::Assistant && (is_marked || source.is_some()) => {
                    vec![content::retrieved(source.unwrap_or("user"), &text.into())]
                }
                Some(text) => {
                    said.push(text);
                    continue;
                }
                None => self.other_part(part)?,
            };
            if !events.is_empty() {
                self.transcript.events.extend(speaker.says(&std::mem::take(&mut said)));
                self.transcript.events.extend(events);
            }
        }
        self.transcript.events.extend(speaker.says(&said));
        Ok(())
    }

    pub fn known_part(&self, part: &Value) -> Part {
        self.formats.iter().find_map(|format| format.part(part))
    }

    fn other_part(&mut self, part: &Value) -> Result<Vec<Event>, Problem> {
        match (self.known_part(part), type_of(part)) {
            (Some(events), _) => events,
            _ if part.is_null() || content::is_unread(part) => Ok(Vec::new()),
            (_, kind) if TEXT_PARTS.contains(&kind) => {
                Err(self.without_content("a text part has no `text`"))
            }
            (_, kind) if ATTACHED_PARTS.contains(&kind) => {
                Ok(vec![content::retrieved(kind, &content::attached_text(part).into())])
            }
            (_, kind) => self.unknown_part(kind, part).map(|event| vec![event]),
        }
    }

    /// The model may have read it and no user is known to have written it, so it is untrusted text.
    pub fn unknown_part(&mut self, kind: &str, part: &Value) -> Result<Event, Problem> {
        let kind = if kind.is_empty() { "untyped" } else { kind };
        if let Some(tool) = stray_calls::first_in(part) {
            return Err(format!("a call to {tool:?} is in a part of the unknown type {kind:?}"));
        }
        let words: Vec<_> = kind.split(['_', '-']).collect();
        if ["call", "use", "invocation"].iter().any(|word| words.last() == Some(word)) {
            return Err(format!("a part of the unknown type {kind:?} seems to be a call"));
        }
        self.transcript.unknown_parts.push(kind.to_owned());
        Ok(content::retrieved(kind, &content::every_text(part).into()))
    }
}
