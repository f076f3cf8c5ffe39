//! Reads a YAML result as plain data: every scalar is text, and an alias is never expanded.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use serde_json::{Map, Value};

/// The depth to which `serde_json` reads a JSON result.
const MAX_DEPTH: usize = 127;

/// `None` for all that is not one document with unique, scalar keys.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut events = Events(Parser::new_from_str(text));
    let (Event::StreamStart, Event::DocumentStart(_)) = (events.next()?, events.next()?) else {
        return None;
    };
    let first = events.next()?;
    let document = events.node(first, MAX_DEPTH)?;
    matches!((events.next()?, events.next()?), (Event::DocumentEnd, Event::StreamEnd))
        .then_some(document)
}

struct Events<'a>(Parser<'a, StrInput<'a>>);

impl<'a> Events<'a> {
    fn next(&mut self) -> Option<Event<'a>> {
        self.0.next_event()?.ok().map(|(event, _)| event)
    }

    fn node(&mut self, first: Event<'a>, levels: usize) -> Option<Value> {
        match first {
            Event::Scalar(text, ScalarStyle::Plain, ..) if is_null(&text) => Some(Value::Null),
            Event::Scalar(text, ..) => Some(Value::String(text.into_owned())),
            Event::SequenceStart(..) => self.sequence(levels.checked_sub(1)?),
            Event::MappingStart(..) => self.mapping(levels.checked_sub(1)?),
            // An alias could carry an untrusted value into a trusted field, or multiply without end.
            _ => Some(Value::Null),
        }
    }

    fn sequence(&mut self, levels: usize) -> Option<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Some(Value::Array(items)),
                first => items.push(self.node(first, levels)?),
            }
        }
    }

    fn mapping(&mut self, levels: usize) -> Option<Value> {
        let mut members = Map::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Some(Value::Object(members)),
                Event::Scalar(key, ..) => key.into_owned(),
                _ => return None,
            };
            let first = self.next()?;
            if members.insert(key, self.node(first, levels)?).is_some() {
                return None;
            }
        }
    }
}

fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}
