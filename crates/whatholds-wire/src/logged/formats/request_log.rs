//! A log of every request with its response, as gateways keep. Like a trace, it repeats the history each time.

use serde_json::{Value, json};

use crate::logged::conversations;
use crate::logged::fields::{field, has};
use crate::logged::reader::Format;
use crate::logged::span::{Kind, Span};

pub(super) struct RequestLog;

impl Format for RequestLog {
    fn spans(&self, line: &Value) -> Option<Vec<Span>> {
        let response = line.get("response").filter(|response| response.is_object())?;
        let wrapped =
            ["request", "body", "params"].into_iter().find(|key| field(line, key).is_object());
        wrapped.or(has(line, "messages").then_some("messages"))?;
        let mut request = line.clone();
        request["response"] = Value::Null;
        let asked = wrapped.map_or(line, |key| field(line, key));
        Some(vec![Span {
            kind: Some(Kind::Model),
            session: conversations::id_of(line).or_else(|| conversations::id_of(asked)),
            inputs: vec![request],
            outputs: vec![json!({ "response": response })],
            is_exchange: true,
            ..Span::default()
        }])
    }
}
