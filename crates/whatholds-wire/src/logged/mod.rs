//! Reads logs and traces into transcripts. What may be a call is read or named, because a call that was passed
//! over would look like a call that was allowed.

mod content;
mod conversations;
mod envelope;
mod fields;
mod formats;
mod program_text;
mod reader;
mod span;
mod stray_calls;
mod trace;

use std::path::Path;

use serde_json::Value;

use crate::transcript::Transcript;
use fields::items;
use formats::FORMATS;
use reader::Reader;

pub use fields::Problem;
pub use trace::{Found, Outcome};

/// What the first value of a file says of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// It is whole, so the file can be read a value at a time.
    Whole,
    /// It is one message, and its conversation goes on in the values after it.
    Message,
    /// It holds spans, whose traces may go on anywhere in the file.
    Spans,
    /// It is one request with its response. Later ones may repeat it.
    Exchange,
}

pub fn extent(value: &Value) -> Extent {
    match spans_in(value) {
        Some(spans) if spans.iter().any(|span| span.is_exchange) => Extent::Exchange,
        Some(_) => Extent::Spans,
        None if is_message(value) => Extent::Message,
        None => Extent::Whole,
    }
}

pub fn is_message(value: &Value) -> bool {
    Reader::new(FORMATS).is_message(value) && spans_in(value).is_none()
}

/// Reads one request, response or list of messages.
pub fn read(value: &Value) -> Result<Transcript, Problem> {
    Reader::new(FORMATS).transcript_of(value)
}

/// Reads a file's text without building a tree first, if its format can.
pub fn read_quickly(text: &str, path: &Path) -> Option<Transcript> {
    FORMATS.iter().find_map(|format| format.run_in_text(text, path))
}

/// Reads all the values of a file that starts with a message.
pub fn read_messages(values: &[Value]) -> Vec<Found> {
    let read = |messages| Reader::new(FORMATS).transcript_of_lines(messages).into();
    let starts = |line: &Value| FORMATS.iter().find_map(|it| it.conversation_from(line));
    conversations::split(values, starts).into_iter().map(read).collect()
}

/// Reads values that are whole or hold spans.
pub fn read_all(values: &[Value], path: &Path) -> Vec<Found> {
    let (mut found, mut spans) = (Vec::<Found>::new(), Vec::new());
    for (place, value) in values.iter().enumerate() {
        let before = found.len();
        let is_list_of_logs = !items(value).is_empty()
            && !items(value).iter().any(|item| value.is_array() && is_message(item));
        for log in if is_list_of_logs { items(value) } else { std::slice::from_ref(value) } {
            if let Some(more) = spans_in(log) {
                spans.extend(more.into_iter().map(|span| span::Span { place, ..span }));
            } else if let Some(runs) = FORMATS.iter().find_map(|it| it.runs(log, path, FORMATS)) {
                found.extend(runs.into_iter().map(Found::from));
            } else if is_message(log) {
                // Replayed alone, its calls would be judged without what the user had said.
                let problem = "it is a single message, in a file that does not start with one";
                found.push(Err(problem.to_owned()).into());
            } else if let Some(messages) = log.as_array().filter(|list| !list.is_empty()) {
                found.extend(read_messages(messages));
            } else {
                found.push(read(log).into());
            }
        }
        found.iter_mut().skip(before).for_each(|found| found.place = Some(place));
    }
    found.extend(trace::conversations(spans, FORMATS));
    found
}

fn spans_in(value: &Value) -> Option<Vec<span::Span>> {
    FORMATS.iter().find_map(|format| format.spans(value))
}
