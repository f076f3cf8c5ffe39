//! A log of every request with its response, as gateways keep. Like a trace, it repeats the history each time.

use serde_json::{Value, json};

use crate::logged::conversations;
use crate::logged::fields::{field, first_string, has, parsed};
use crate::logged::reader::Format;
use crate::logged::span::{Kind, Span};

pub(super) struct RequestLog;

impl Format for RequestLog {
    fn spans(&self, line: &Value) -> Option<Vec<Span>> {
        let response = Some(parsed(line.get("response")?)).filter(|it| it.is_object())?;
        let wrapped = ["request", "body", "params"]
            .into_iter()
            .find(|key| parsed(field(line, key)).is_object());
        wrapped.or(has(line, "messages").then_some("messages"))?;
        let mut request = line.clone();
        request["response"] = Value::Null;
        wrapped.into_iter().for_each(|key| request[key] = parsed(field(line, key)).into_owned());
        let asked = wrapped.map_or(line, |key| field(&request, key));
        let holders = [line, field(line, "metadata"), field(asked, "metadata")];
        let trace = holders.into_iter().find_map(|it| first_string(it, &["trace_id", "traceId"]));
        let times: &[&str] = &["timestamp", "start_time", "startTime", "created_at", "time"];
        Some(vec![Span {
            trace: trace.unwrap_or_default().to_owned(),
            kind: Some(Kind::Model),
            session: conversations::id_of(line).or_else(|| conversations::id_of(asked)),
            inputs: vec![request.clone()],
            outputs: vec![json!({ "response": response })],
            is_exchange: true,
            ..Span::at(line, [&[], &[], &[], times])
        }])
    }
}
